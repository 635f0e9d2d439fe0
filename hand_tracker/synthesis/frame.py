"""Generated frames, and the truth about them."""

from dataclasses import dataclass
from typing import NamedTuple

from hand_tracker._util.arrays import Array
from hand_tracker.hand import Side


@dataclass(frozen=True, eq=False)
class LabelledFrame:
    """Registered depth and colour, and the truth about the hand in them."""

    stamp: float
    """Seconds."""
    depth_mm: Array
    """(height, width) uint16."""
    color: Array
    """(height, width, 3) uint8 RGB."""
    joints: Array
    """(21, 3) metres, in the camera's frame."""
    side: Side


class TrueHand(NamedTuple):
    """The ground truth for one rendered hand."""

    joints: Array
    """(21, 3) metres, in the camera's frame."""
    side: Side


class FilmedFrame(NamedTuple):
    """A frame like `LabelledFrame`, with any number of hands in view, and colour only if it was asked for."""

    stamp: float
    depth_mm: Array
    color: Array | None
    hands: tuple[TrueHand, ...]
