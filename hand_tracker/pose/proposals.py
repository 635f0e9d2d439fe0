"""What pose estimation hands on."""

from dataclasses import dataclass

from hand_tracker.arrays import Array
from hand_tracker.hand import Side
from hand_tracker.segmentation.region import Region

MODES_PER_JOINT = 5


@dataclass(frozen=True, eq=False)
class Proposals:
    """Where the joints may be, supposing that `region` is a hand of this `side`.

    A region whose side is in doubt gets one of these for each side.
    """

    region: Region
    side: Side
    confidence: float
    """0 to 1: that the region is a hand at all."""
    side_evidence: float
    """Log odds, from this frame alone, of this side against the other."""
    modes: Array
    """(21, 5, 3) float32 metres in the camera frame, best first."""
    scores: Array
    """(21, 5) float32; 0 marks a mode that does not exist."""
