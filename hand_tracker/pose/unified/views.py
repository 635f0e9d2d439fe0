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
from hand_tracker.pose.patch import Patch, aligned_patch, principal_axis_patch
from hand_tracker.pose.unified.network import Network, Reading
from hand_tracker.pose.unified.tuning import TUNING
from hand_tracker.segmentation.region import Region

_PALM_TO_MIDDLE_M = 0.03  # From the palm's origin toward the fingers.
_TYPICAL_ERROR_M = 0.012
_SATURATED_LOGIT = 6  # A higher one says nothing more about which of two views is better.


def _turn_about_middle(cos: int, sin: int) -> Array:
    rotation = np.array([[cos, -sin, 0], [sin, cos, 0], [0, 0, 1]])
    return rigid(rotation, _PALM_TO_MIDDLE_M * np.array([1 - cos, -sin, 0]))


_OTHER_DIRECTIONS = (_turn_about_middle(-1, 0), _turn_about_middle(0, 1), _turn_about_middle(0, -1))
"""Other ways for a palm to point. End for end comes first, as it is the coarse forest's usual mistake."""


class View(NamedTuple):
    """The network's reading of a region, for one side and one alignment."""

    side: Side
    patch: Patch
    reading: Reading

    @property
    def palm(self) -> Array:
        """The (4, 4) frame to align by. Only its origin and x axis are used, and those do not depend on the side."""
        return palm_frame(self.reading.joints.astype(float), False)

    @property
    def sharpness(self) -> float:
        """A score for the error that the network expects of itself, which is small only on real fingers."""
        return -3 * math.log(self.reading.mean_error / _TYPICAL_ERROR_M)

    @property
    def score(self) -> float:
        """Roughly the log odds that this is the right reading."""
        hand = min(self.reading.hand_logit, _SATURATED_LOGIT)
        side = min(self.reading.side_logit, _SATURATED_LOGIT)
        return hand + side / 2 + self.sharpness


class Viewer:
    """The network, and the base forests that align a region for it."""

    def __init__(self, folder: Path) -> None:
        self._coarse, self._fine = load_base_forests(folder)
        self._network = Network(folder)

    def read(self, region: Region, side: Side, palm: Array) -> View:
        """Reads the region as a hand of this side, aligned to `palm` (4, 4)."""
        patch = aligned_patch(region, palm, side)
        return View(side, patch, self._network.read(patch))

    def afresh(self, region: Region, attempt: int = 0) -> View:
        """Aligns by the base forests. If that reads poorly, it tries another direction, which `attempt` chooses."""
        direction = self._coarse.find(principal_axis_patch(region))[0].palm_to_camera
        view = self._refined(region, direction)
        if view.reading.hand_logit > TUNING.no_retry_logit:
            return view
        turned = self._refined(region, direction @ _OTHER_DIRECTIONS[attempt % len(_OTHER_DIRECTIONS)])
        return max(view, turned, key=lambda each: each.score)

    def both_sides(self, region: Region, view: View, again: bool) -> list[View]:
        """Returns a view for each side at `view`'s palm, the better first. It reuses `view` itself unless `again`."""
        palm = view.palm
        views = [view if side == view.side and not again else self.read(region, side, palm) for side in SIDES]
        return sorted(views, key=lambda each: -each.score)

    def _refined(self, region: Region, direction: Array) -> View:
        base = self._fine.find(aligned_patch(region, direction))[0]
        return self.read(region, base.side, base.palm_to_camera)
