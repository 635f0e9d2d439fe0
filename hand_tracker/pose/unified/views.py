"""Reads a region with the network, as a hand of either side, and finds the alignment that it reads best."""

import math
from pathlib import Path
from typing import NamedTuple

import numpy as np

from hand_tracker._util.arrays import Array
from hand_tracker._util.geometry import rigid
from hand_tracker.anatomy.palm import palm_frame
from hand_tracker.hand import SIDES, Side
from hand_tracker.pose.ghand.base import load_base_forests
from hand_tracker.pose.patch import Patch, aligned_patch, upended_patch
from hand_tracker.pose.unified.network import Network, Reading
from hand_tracker.segmentation.region import Region

SURE_HAND = 3.5
"""The network's log odds. They run high, since it learned from more hands than clutter."""

_TURNS = tuple(
    rigid(np.array([[cos, -sin, 0], [sin, cos, 0], [0, 0, 1]]), 0.03 * np.array([1 - cos, -sin, 0]))
    for cos, sin in ((-1, 0), (0, 1), (0, -1))
)
"""Other ways for a palm to point, about the hand's middle. End for end is the coarse forest's usual mistake."""


class View(NamedTuple):
    """One reading."""

    side: Side
    patch: Patch
    reading: Reading

    @property
    def palm(self) -> Array:
        """Good for alignment, which uses only the origin and the x axis; those do not depend on the side."""
        return palm_frame(self.reading.joints.astype(float), False)

    @property
    def clarity(self) -> float:
        """Log odds to add for the error that the network expects of itself, which is small only on real fingers."""
        return -3 * math.log(self.reading.mean_error / 0.012)

    @property
    def merit(self) -> float:
        """Log odds, roughly, that it is the right reading."""
        reading = self.reading
        return min(reading.hand_odds, 6) + min(reading.right_odds, 6) / 2 + self.clarity


class Viewer:
    """The network, and the base forests that align a region for it."""

    def __init__(self, folder: Path) -> None:
        (self._coarse, self._fine), self._network = load_base_forests(folder), Network(folder)

    def read(self, region: Region, side: Side, palm: Array) -> View:
        """Aligned to `palm`."""
        patch = aligned_patch(region, palm, side)
        return View(side, patch, self._network.read(patch))

    def afresh(self, region: Region, attempt: int = 0) -> View:
        """Aligned by the base forests. If that reads poorly it tries a turn, and another one on the next `attempt`."""
        direction = self._coarse.find(upended_patch(region))[0].palm_to_camera
        views = []
        for palm in (direction, direction @ _TURNS[attempt % len(_TURNS)]):
            base = self._fine.find(aligned_patch(region, palm))[0]
            views.append(self.read(region, base.side, base.palm_to_camera))
            if views[0].reading.hand_odds > SURE_HAND + 2:
                break
        return max(views, key=lambda view: view.merit)

    def both_sides(self, region: Region, view: View, again: bool) -> list[View]:
        """`view` and the other side's, aligned to its palm; the better first. With `again`, both are read anew."""
        palm = view.palm
        views = [view if side == view.side and not again else self.read(region, side, palm) for side in SIDES]
        return sorted(views, key=lambda each: -each.merit)
