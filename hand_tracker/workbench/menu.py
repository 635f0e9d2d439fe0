"""The floating menu: a row of balls, chosen by pointing at one and then pinching."""

import numpy as np

from hand_tracker._util.arrays import Array

ITEMS = ("reset", "style", "next")
OFFSETS = np.array([[0.16, -0.24, -0.05], [0.0, -0.24, -0.05], [-0.16, -0.24, -0.05]])
"""Each item's offset in metres from the molecule's home, in the camera's frame.

The items are above the molecule, and run left to right for a user who faces the camera.
"""
BALL_RADIUS_METRES = 0.025

_AIM_TOLERANCE_METRES = 0.04  # A ray hits an item if it passes this near,
_AIM_TOLERANCE_PER_METRE = 0.2  # plus this for each metre of its length.
_DWELL_SECONDS = 0.2  # How long the finger must stay on an item to select it.
_MEMORY_SECONDS = 1.0  # How long the item stays selected afterwards.


class Pointer:
    """Follows which menu item one hand points at.

    Pinching swings the finger, so an item counts once it is held, and for a moment afterwards.
    """

    def __init__(self, places: Array) -> None:
        self.item: str | None = None
        self._places = places
        self._aimed: str | None = None
        self._aimed_since = 0.0
        self._confirmed_at = 0.0

    def update(self, origin: Array, direction: Array, pointing: bool, stamp: float) -> None:
        """Updates `item` from the index finger's ray in a `HandGesture`. `stamp` is in seconds."""
        aimed = self._aimed_at(origin, direction) if pointing else None
        if aimed != self._aimed:
            self._aimed = aimed
            self._aimed_since = stamp
        if pointing and stamp - self._aimed_since >= _DWELL_SECONDS:
            self.item = aimed
            self._confirmed_at = stamp
        elif not 0 <= stamp - self._confirmed_at < _MEMORY_SECONDS:
            self.item = None

    def _aimed_at(self, origin: Array, direction: Array) -> str | None:
        """Returns the item that the ray hits best, or None if it misses them all."""
        along_ray = ((self._places - origin) @ direction).clip(0)
        nearest_on_ray = origin + along_ray[:, None] * direction
        misses = np.linalg.norm(nearest_on_ray - self._places, axis=1)
        tolerances = _AIM_TOLERANCE_METRES + _AIM_TOLERANCE_PER_METRE * along_ray
        relative_misses = misses / tolerances
        return ITEMS[relative_misses.argmin()] if relative_misses.min() < 1 else None
