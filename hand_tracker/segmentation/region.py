"""What segmentation hands on."""

from dataclasses import dataclass, field

import numpy as np

from hand_tracker._util.arrays import Array
from hand_tracker.camera import Camera
from hand_tracker.frame import ColorView
from hand_tracker.models.patch_format import BACKGROUND
from hand_tracker.segmentation.glimpse import SIDE


@dataclass(frozen=True, eq=False)
class Region:
    """A small depth crop of something that may be a hand."""

    id: int
    """A hint that this is the same thing as in the last frame. One that is out of sight for a frame gets a new id."""
    depth_mm: Array
    """(camera.height, camera.width) uint16, C-contiguous; 0 outside the region."""
    camera: Camera
    """The crop's own pinhole intrinsics, without distortion."""
    center: Array
    """(3,) float64 metres: the middle of the region's surface."""
    log_odds: float = 0.0
    """That it is a hand, by the search that found it."""
    blocked: Array = field(default_factory=lambda: np.empty((0, 0), np.uint8))
    """Like `depth_mm`, as uint8: 1 at the image's border and at whatever stands in front. Empty if there is neither."""
    surroundings: Array = field(default_factory=lambda: np.full((SIDE, SIDE), BACKGROUND, np.uint8))
    """The wide `glimpse` about `center`."""
    color: ColorView | None = None
    """An undistorted crop about `center`, for `method: fused`."""
