"""What reading a recording gives, whatever its format."""

from collections.abc import Iterator
from dataclasses import dataclass

from hand_tracker.arrays import Array
from hand_tracker.camera import Camera
from hand_tracker.errors import HandTrackerError

DEFAULT_RATE_HZ = 30.0


@dataclass(frozen=True, eq=False)
class Frame:
    """One depth image, and what goes with it."""

    stamp: float
    """Seconds."""
    depth: Array
    """(height, width) uint16 millimetres or float32 metres."""
    camera: Camera
    color: Array | None = None
    """(height, width, 3) uint8 RGB, registered to the depth."""

    def __post_init__(self) -> None:
        height, width = self.depth.shape
        if (width, height) != (self.camera.width, self.camera.height):
            raise HandTrackerError(
                f"the depth image is {width}x{height} but the calibration is for "
                f"{self.camera.width}x{self.camera.height}: give the depth camera's own with --calibration"
            )


@dataclass(frozen=True, eq=False)
class Recording:
    """Frames, read one at a time, in a single pass."""

    frames: Iterator[Frame]
    frame_count: int
    rate: float
    """Mean frames a second."""

    def __iter__(self) -> Iterator[Frame]:
        return self.frames

    def __len__(self) -> int:
        return self.frame_count
