"""Where a region may go on unseen: beyond the image's border, or behind something nearer."""

import cv2
import numpy as np

from hand_tracker._util.arrays import Array
from hand_tracker._util.compiled import kernel
from hand_tracker.camera import Camera
from hand_tracker.segmentation.frame import DepthFrame

_BORDER_SHARE = 0.015  # Of the image's width. Cameras leave a margin without readings, 8 of a Kinect's 640 pixels.
_IN_FRONT_MM = 100  # Nearer than a hand's middle by more than its palm can be.
_FEWEST_OCCLUDER_PIXELS = 150  # About 12 square cm. Less may be the hand's own finger, pointing at the camera.
_SAME_SURFACE_MM = 25  # Between neighbouring readings.
_EDGE_PIXELS = 2  # Of the crop. Readings go missing along a step in depth.
_SHADOW_PIXELS = 12  # About 3 cm. A projector or a second lens leaves a shadow to one side of what is nearer.
_NOTHING_BLOCKED = np.empty((0, 0), np.uint8)


def blocked_pixels(frame: DepthFrame, window_mm: Array, region_mm: Array, camera: Camera, center_z: float) -> Array:
    """Returns `Region.blocked` for a window of the frame, of which `region_mm` is the region's own part."""
    blocked = frame.near_border(camera, _BORDER_SHARE)
    is_in_front = (window_mm > 0) & (window_mm < max(round(1000 * center_z) - _IN_FRONT_MM, 0)) & (region_mm == 0)
    if np.count_nonzero(is_in_front) >= _FEWEST_OCCLUDER_PIXELS:
        count, pieces = cv2.connectedComponents(is_in_front.view(np.uint8))
        is_own = _joins_region(pieces, count, window_mm, region_mm)
        _mark_occluders(blocked, is_in_front & ~is_own[pieces], window_mm)
    return blocked if blocked.any() else _NOTHING_BLOCKED


@kernel
def _joins_region(pieces: Array, count: int, window_mm: Array, region_mm: Array) -> Array:
    """Returns (count,) bool: which labelled pieces go on smoothly from the region, as the hand's own arm does."""
    height, width = pieces.shape
    joins = np.zeros(count, np.bool_)
    for row in range(1, height - 1):
        for column in range(1, width - 1):
            reading = np.int32(window_mm[row, column])
            for down, across in ((-1, 0), (1, 0), (0, -1), (0, 1)):
                neighbour = np.int32(region_mm[row + down, column + across])
                if neighbour and abs(neighbour - reading) < _SAME_SURFACE_MM:
                    joins[pieces[row, column]] = True
    return joins


@kernel
def _mark_occluders(blocked: Array, is_in_front: Array, window_mm: Array) -> None:
    """Sets `blocked` to 1 on and around each pixel that is in front, and across its shadow."""
    height, width = window_mm.shape
    for row in range(height):
        for column in range(width):
            if not is_in_front[row, column]:
                continue
            left = column
            while left > max(column - _SHADOW_PIXELS, 0) and window_mm[row, left - 1] == 0:
                left -= 1
            right = column
            while right < min(column + _SHADOW_PIXELS, width - 1) and window_mm[row, right + 1] == 0:
                right += 1
            for near_row in range(max(row - _EDGE_PIXELS, 0), min(row + _EDGE_PIXELS + 1, height)):
                for near_column in range(max(left - _EDGE_PIXELS, 0), min(right + _EDGE_PIXELS + 1, width)):
                    blocked[near_row, near_column] = 1
