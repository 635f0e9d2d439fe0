"""What pose estimation hands on. None of it is smoothed."""

import math
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from hand_tracker._util.arrays import Array
from hand_tracker.anatomy.joints import JOINT_COUNT
from hand_tracker.hand import Side
from hand_tracker.segmentation.region import Region

MODES_PER_JOINT = 5


class SidedRegion(NamedTuple):
    """A region that is to be read as a hand of this side."""

    region: Region
    side: Side


@dataclass(frozen=True, eq=False)
class Hypothesis:
    """Where the joints may be, supposing that the region is a hand of this `side`. Metres, in the camera's frame."""

    side: Side
    modes: Array = field(default_factory=lambda: np.empty((JOINT_COUNT, 0, 3), np.float32))
    """(21, 5, 3) float32: places for each joint, best first; (21, 0, 3) if no forest has voted."""
    scores: Array = field(default_factory=lambda: np.empty((JOINT_COUNT, 0), np.float32))
    """(21, 5) float32; 0 marks a mode that does not exist."""
    candidates: Array = field(default_factory=lambda: np.empty((0, JOINT_COUNT, 3), np.float32))
    """(k, 21, 3) float32: whole hands, best first."""
    candidate_errors: Array = field(default_factory=lambda: np.empty((0, JOINT_COUNT), np.float32))
    """(k, 21) float32: how far off each of their joints is expected to be."""


class Landmarks(NamedTuple):
    """What a region's colour shows. Metres, in the depth camera's frame."""

    joints: Array
    """(21, 3) float32. Each lies on its ray from `viewpoint`, at a depth that is only a rough guess."""
    viewpoint: Array
    """(3,) float32: where the colour camera is."""
    hand_log_odds: float
    right_log_odds: float

    @property
    def side(self) -> Side:
        return "right" if self.right_log_odds >= 0 else "left"


@dataclass(frozen=True, eq=False)
class Proposals:
    """What one region shows."""

    region: Region
    method: str
    """The `method` setting that made it, which tells tracking how to read the hypotheses."""
    hand_log_odds: float
    """That the region is a hand."""
    right_log_odds: float = 0.0
    """That it is a right hand and not a left one."""
    hypotheses: tuple[Hypothesis, ...] = ()
    """One for each side that was read. None if the region is plainly no hand."""
    is_judged: bool = True
    """False if the log odds only repeat an earlier frame's, and so are no further evidence."""
    landmarks: Landmarks | None = None
    """From `method: fused`, if there is colour. The log odds above are the depth's alone."""


def probability(log_odds: float) -> float:
    """The logistic function."""
    return (1 + math.tanh(log_odds / 2)) / 2
