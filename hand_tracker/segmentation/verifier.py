"""A tiny network that sees a place with its surroundings, and says whether a hand is there and where its middle is.

The detection forest takes any small blob for a hand. This is what keeps those from costing the later stages time.
"""

from pathlib import Path

import numpy as np

from hand_tracker._util.arrays import Array
from hand_tracker._util.compiled import helper, kernel
from hand_tracker._util.geometry import Intrinsics, Vector
from hand_tracker.models.patch_format import BACKGROUND, MIDDLE_DEPTH
from hand_tracker.models.runtime import StoredNetwork
from hand_tracker.segmentation.frame import DepthFrame

FILE_NAME = "verifier.npz"
KIND = "hand verifier"
SIDE = 64
"""Pixels across a glimpse, which is the image that the network reads."""
OUTPUTS = 4
"""The network gives the offset (x, y, z) to the hand's middle, and the log odds that there is a hand."""
UNIT = 0.03
"""Metres for each unit of that offset."""

_PIXEL_METRES = 0.005  # The width of a glimpse's pixel at the place looked at.
_GREY_LEVEL_METRES = 0.002  # The depth that each of a glimpse's grey levels stands for.
_OVERSAMPLING = 1.5  # The window that a glimpse is taken from has about this many pixels for each of its own.
_LEAST_DEPTH_RATIO = 0.5  # An offset may at most halve the distance from the camera.


class Verifier:
    """Runs the network in a folder of models on one place at a time."""

    def __init__(self, folder: Path) -> None:
        self._network = StoredNetwork(folder / FILE_NAME, KIND, SIDE, OUTPUTS)

    def look(self, frame: DepthFrame, place: Vector) -> tuple[Vector, float]:
        """Returns the middle of the hand at `place`, in metres, and the log odds that there is one."""
        depth_mm, camera = frame.around(place, _PIXEL_METRES * SIDE / 2, _PIXEL_METRES / _OVERSAMPLING)
        image = glimpse(depth_mm, camera.intrinsics, place)
        right, down, ahead, log_odds = self._network(image).tolist()
        x, y, z = place
        # The middle moves sideways at the place's depth, and then along the camera's ray.
        depth_ratio = max(1 + UNIT * ahead / z, _LEAST_DEPTH_RATIO)
        middle = ((x + UNIT * right) * depth_ratio, (y + UNIT * down) * depth_ratio, z * depth_ratio)
        return middle, log_odds


@kernel
def glimpse(depth_mm: Array, intrinsics: Intrinsics, place: Vector) -> Array:
    """Returns the image (64, 64) about `place` at 5 mm a pixel, uint8 like a patch. The depth image's edges repeat."""
    fx, fy, cx, cy = intrinsics
    x, y, z = place
    height, width = depth_mm.shape
    image = np.empty((SIDE, SIDE), np.uint8)
    source_columns = np.empty(SIDE, np.uint32)
    for column in range(SIDE):
        source_columns[column] = _nearest_index((x + _metres_from_middle(column)) / z * fx + cx, width)
    for row in range(SIDE):
        source_row = depth_mm[_nearest_index((y + _metres_from_middle(row)) / z * fy + cy, height)]
        for column in range(SIDE):
            reading_mm = source_row[source_columns[column]]
            level = (reading_mm * 0.001 - z) / _GREY_LEVEL_METRES + MIDDLE_DEPTH + 0.5
            level = min(max(level, 0), BACKGROUND)
            image[row, column] = int(level) if reading_mm else BACKGROUND
    return image


@helper
def _metres_from_middle(glimpse_index: int) -> float:
    return (glimpse_index - (SIDE - 1) / 2) * _PIXEL_METRES


@helper
def _nearest_index(coordinate: float, size: int) -> int:
    return min(max(round(coordinate), 0), size - 1)
