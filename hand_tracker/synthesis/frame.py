"""Generated frames, and the truth about them."""

from dataclasses import dataclass
from typing import NamedTuple

from hand_tracker._util.arrays import Array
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


class TrueHand(NamedTuple):
    """A hand as it was drawn."""

    joints: Array
    side: Side


class FilmedFrame(NamedTuple):
    """Like `LabelledFrame`, with any number of hands in view, and colour only if it was asked for."""

    stamp: float
    depth_mm: Array
    color: Array | None
    hands: tuple[TrueHand, ...]
