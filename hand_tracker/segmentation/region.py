"""What segmentation hands on."""

from dataclasses import dataclass

from hand_tracker._util.arrays import Array
from hand_tracker.camera import Camera

DOUBTFUL = 1.5
"""Below these `odds`, far more regions are clutter than hands."""


@dataclass(frozen=True, eq=False)
class Region:
    """A small depth crop of something that may be a hand."""

    id: int
    """Stays the same while the region is followed."""
    reset_count: int
    """Changes when later stages must forget what they know."""
    depth_mm: Array
    """(camera.height, camera.width) uint16, C-contiguous; 0 outside the region."""
    camera: Camera
    """The crop's own pinhole intrinsics, without distortion."""
    center: Array
    """(3,) float64 metres: the middle of the region's surface."""
    odds: float = 0.0
    """The log odds that it is a hand, by a search that can tell."""

    @property
    def key(self) -> tuple[int, int]:
        """What later stages remember it by."""
        return self.reset_count, self.id
