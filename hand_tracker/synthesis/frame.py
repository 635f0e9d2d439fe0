"""One frame of a generated sequence."""

from dataclasses import dataclass

from hand_tracker.arrays import Array
from hand_tracker.hand import Side


@dataclass(frozen=True, eq=False)
class LabelledFrame:
    """Registered depth and colour, and the truth about the hand in them."""

    stamp: float
    depth_mm: Array
    """(height, width) uint16."""
    color: Array
    """(height, width, 3) uint8 RGB."""
    joints: Array
    """(21, 3) metres."""
    side: Side
