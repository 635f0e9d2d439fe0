"""What each method's solver makes of one frame's proposals."""

from typing import NamedTuple, Protocol

import numpy as np

from hand_tracker._util.arrays import Array
from hand_tracker.pose.proposals import Proposals

MIRROR = np.array([-1.0, 1.0, 1.0])
"""Times this, a left hand's joints are a right hand's, and back."""


class Skeleton(NamedTuple):
    """In the camera frame."""

    joints: Array
    joint_confidence: Array
    angles: Array
    support: float = 1.0
    """0 to 1: how well the depth bears it out, where the solver can tell."""


class Solver(Protocol):
    """For one hand of one side."""

    def update(self, proposals: Proposals, seconds: float) -> Skeleton:
        """`seconds` after the last update."""

    def carry(self, camera_motion: Array) -> None:
        """Move what is remembered into the frame of a camera that has moved."""


def confidence_of(errors: Array) -> Array:
    """From expected errors in metres: a half at 15 mm."""
    confidence: Array = 1 / (1 + (errors / 0.015) ** 2)
    return confidence
