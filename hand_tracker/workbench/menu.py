"""The floating menu: a row of balls, chosen by pointing at one and then pinching."""

import numpy as np

from hand_tracker._util.arrays import Array

ITEMS = ("reset", "style", "next")
OFFSETS = np.array([[0.16, -0.24, -0.05], [0.0, -0.24, -0.05], [-0.16, -0.24, -0.05]])
"""From the molecule's home, in the camera's frame: above it, and left to right for a user who faces the camera."""
BALL_RADIUS = 0.025

_REACH, _CONE = 0.04, 0.2  # a ray counts that passes this near, plus this for each metre of its length
_STEADY_SECONDS, _MEMORY_SECONDS = 0.2, 1.0


class Pointer:
    """One hand's. Pinching swings the finger, so an item counts once it is held, and for a moment afterwards."""

    def __init__(self, places: Array) -> None:
        self.item: str | None = None
        self._places = places
        self._aimed: str | None = None
        self._aimed_since = self._confirmed = 0.0

    def update(self, origin: Array, direction: Array, pointing: bool, stamp: float) -> None:
        """From a `HandGesture`."""
        aimed = self._aimed_at(origin, direction) if pointing else None
        if aimed != self._aimed:
            self._aimed, self._aimed_since = aimed, stamp
        if pointing and stamp - self._aimed_since >= _STEADY_SECONDS:
            self.item, self._confirmed = aimed, stamp
        elif not 0 <= stamp - self._confirmed < _MEMORY_SECONDS:
            self.item = None

    def _aimed_at(self, origin: Array, direction: Array) -> str | None:
        ahead = ((self._places - origin) @ direction).clip(0)
        misses = np.linalg.norm(origin + ahead[:, None] * direction - self._places, axis=1) / (_REACH + _CONE * ahead)
        return ITEMS[misses.argmin()] if misses.min() < 1 else None
