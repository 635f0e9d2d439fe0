"""Where a region may go on unseen: beyond the image's border, or behind something nearer."""

import numpy as np

from hand_tracker._util.arrays import Array
from hand_tracker._util.compiled import kernel
from hand_tracker.camera import Camera
from hand_tracker.segmentation.frame import DepthFrame

_BORDER_SHARE = 0.015  # Of the image's width. Cameras leave a margin without readings, 8 of a Kinect's 640 pixels.
_IN_FRONT_MM = 100  # Nearer than a hand's middle by more than its own fingers can be.
_EDGE_PIXELS = 2  # Of the crop. Readings go missing along a step in depth.
_SHADOW_PIXELS = 12  # About 3 cm. A projector or a second lens leaves a shadow to one side of what is nearer.
_NOTHING_BLOCKED = np.empty((0, 0), np.uint8)


def blocked_pixels(frame: DepthFrame, window_mm: Array, region_mm: Array, camera: Camera, center_z: float) -> Array:
    """Returns `Region.blocked` for a window of the frame, of which `region_mm` is the region's own part."""
    blocked = frame.near_border(camera, _BORDER_SHARE)
    _mark_occluders(blocked, window_mm, region_mm, round(1000 * center_z) - _IN_FRONT_MM)
    return blocked if blocked.any() else _NOTHING_BLOCKED


@kernel
def _mark_occluders(blocked: Array, window_mm: Array, region_mm: Array, nearer_than_mm: int) -> None:
    """Sets `blocked` to 1 on and around each reading that is nearer and not the region's, and across its shadow."""
    height, width = window_mm.shape
    for row in range(height):
        for column in range(width):
            if region_mm[row, column] or not 0 < window_mm[row, column] < nearer_than_mm:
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
