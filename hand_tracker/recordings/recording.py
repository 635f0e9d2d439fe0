"""What opening a recording gives, whatever its format."""

from collections.abc import Iterator
from dataclasses import dataclass

from hand_tracker.frame import Frame

DEFAULT_RATE_HZ = 30.0
"""The frame rate of a recording that does not tell its own."""


@dataclass(frozen=True, eq=False)
class Recording:
    """An open recording. Its frames are read one at a time, in a single pass."""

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
