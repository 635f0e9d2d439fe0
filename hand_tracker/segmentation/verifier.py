"""A tiny network that glimpses a place with all that surrounds it: is a hand there, and where is its middle?

The detection forest takes any small blob for a hand. This is what keeps those from costing the later stages time.
"""

from pathlib import Path

import numpy as np

from hand_tracker._util.arrays import Array
from hand_tracker._util.compiled import kernel
from hand_tracker._util.geometry import Intrinsics, Vector
from hand_tracker.models.patch_format import BACKGROUND, MIDDLE_DEPTH
from hand_tracker.models.runtime import StoredNetwork
from hand_tracker.segmentation.frame import DepthFrame

FILE_NAME, KIND = "verifier.npz", "hand verifier"
SIDE, OUTPUTS, UNIT = 64, 4, 0.03
"""Pixels across a glimpse. The outputs are the offset to the middle, in `UNIT` metres, and the log odds."""

_PIXEL, _STEP = 0.005, 0.002


class Verifier:
    """Loads the network."""

    def __init__(self, folder: Path) -> None:
        self._network = StoredNetwork(folder / FILE_NAME, KIND, SIDE, OUTPUTS)

    def look(self, frame: DepthFrame, place: Vector) -> tuple[Vector, float]:
        """The middle of the hand at `place`, and the log odds that there is one."""
        depth_mm, camera = frame.around(place, _PIXEL * SIDE / 2, _PIXEL / 1.5)
        right, down, ahead, odds = self._network(glimpse(depth_mm, camera.intrinsics, place)).tolist()
        x, y, z = place
        farther = max(1 + UNIT * ahead / z, 0.5)
        return ((x + UNIT * right) * farther, (y + UNIT * down) * farther, z * farther), odds


@kernel
def glimpse(depth_mm: Array, intrinsics: Intrinsics, place: Vector) -> Array:
    """The image about `place` at 5 mm a pixel, as uint8 like a patch. The depth image's edges are repeated."""
    fx, fy, cx, cy = intrinsics
    x, y, z = place
    image, columns = np.empty((SIDE, SIDE), np.uint8), np.empty(SIDE, np.uint32)
    for i in range(SIDE):
        columns[i] = min(max(round((x + (i - (SIDE - 1) / 2) * _PIXEL) / z * fx + cx), 0), depth_mm.shape[1] - 1)
    for row in range(SIDE):
        source = depth_mm[min(max(round((y + (row - (SIDE - 1) / 2) * _PIXEL) / z * fy + cy), 0), len(depth_mm) - 1)]
        for column in range(SIDE):
            reading = source[columns[column]]
            level = min(max((reading * 0.001 - z) / _STEP + MIDDLE_DEPTH + 0.5, 0), BACKGROUND)
            image[row, column] = int(level) if reading else BACKGROUND
    return image
