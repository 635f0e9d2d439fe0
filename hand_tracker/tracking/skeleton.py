"""What each method's solver makes of one frame's proposals."""

from typing import NamedTuple, Protocol

import numpy as np

from hand_tracker._util.arrays import Array
from hand_tracker.pose.proposals import Hypothesis, Proposals

MIRROR = np.array([-1.0, 1.0, 1.0])
"""Times this, a left hand's joints are a right hand's, and back."""

_HALF_CONFIDENCE_ERROR_M = 0.015


class Skeleton(NamedTuple):
    """One hand's pose, in the camera's frame."""

    joints: Array
    joint_confidence: Array
    angles: Array
    """Empty from a method that has no kinematic hand."""
    support: float = 1.0
    """0 to 1: how well the depth bears it out, where the solver can tell."""
    has_steady_palm: bool = True
    """False if the palm is guessed anew in each frame. The last pose may then not fit it, though the hand is there."""


class Solver(Protocol):
    """Turns the proposals for one hand, of one side, into skeletons. It may learn that hand's shape."""

    def update(
        self, proposals: Proposals, hypothesis: Hypothesis, last_joints: Array | None, seconds: float
    ) -> Skeleton:
        """Solves one frame. `last_joints` (21, 3) are from `seconds` ago, or None if that frame had no skeleton."""

    def move_camera(self, camera_motion: Array) -> None:
        """Moves what it remembers into the frame of a camera that has moved."""


def confidence_of(errors: Array) -> Array:
    """Turns expected errors in metres into confidences from 0 to 1."""
    confidence: Array = 1 / (1 + (errors / _HALF_CONFIDENCE_ERROR_M) ** 2)
    return confidence
