"""What reading a recording gives, whatever its format."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from hand_tracker.arrays import Array
from hand_tracker.camera import Camera
from hand_tracker.color import ColorView
from hand_tracker.errors import HandTrackerError

DEFAULT_RATE_HZ = 30.0
FRAME_ID = "camera_depth_optical_frame"
"""For depth that names no frame of its own."""


@dataclass(frozen=True, eq=False)
class Frame:
    """One depth image, and what goes with it."""

    stamp: float
    """Seconds."""
    depth: Array
    """(height, width) uint16 millimetres or float32 metres."""
    camera: Camera
    color: Array | ColorView | None = None
    """An array is (height, width, 3) uint8 RGB, registered to the depth."""
    camera_to_world: Array | None = None
    """(4, 4), for a camera that moves."""
    header: Any = None
    """That of the depth message, if there was one."""
    frame_id: str = FRAME_ID

    @property
    def registered_color(self) -> Array | None:
        """The colour, if its pixels are the depth's."""
        return None if isinstance(self.color, ColorView) else self.color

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
    name: str
    """Where the depth is: a topic or a folder."""

    def __iter__(self) -> Iterator[Frame]:
        return self.frames

    def __len__(self) -> int:
        return self.frame_count
