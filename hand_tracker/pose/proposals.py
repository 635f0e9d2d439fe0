"""What pose estimation hands on."""

import math
from dataclasses import dataclass, field

import numpy as np

from hand_tracker._util.arrays import Array
from hand_tracker.anatomy.joints import JOINT_COUNT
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
    modes: Array = field(default_factory=lambda: np.empty((JOINT_COUNT, 0, 3), np.float32))
    """(21, 5, 3) float32 metres in the camera frame, best first; (21, 0, 3) from a method without joint votes."""
    scores: Array = field(default_factory=lambda: np.empty((JOINT_COUNT, 0), np.float32))
    """(21, 5) float32; 0 marks a mode that does not exist."""
    candidates: Array = field(default_factory=lambda: np.empty((0, JOINT_COUNT, 3), np.float32))
    """(k, 21, 3) float32: whole hands, best first; none from `paper`."""
    candidate_errors: Array = field(default_factory=lambda: np.empty((0, JOINT_COUNT), np.float32))
    """(k, 21) float32: how far off each of their joints is expected to be, in metres."""


def probability(log_odds: float) -> float:
    """The logistic function."""
    return (1 + math.tanh(log_odds / 2)) / 2
