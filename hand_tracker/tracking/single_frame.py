"""The solver of `method: ghand`, which remembers nothing."""

import numpy as np

from hand_tracker._util.arrays import Array
from hand_tracker.anatomy.joints import JOINT_COUNT
from hand_tracker.anatomy.posture import posture_of, shape_of
from hand_tracker.pose.proposals import Proposals
from hand_tracker.tracking.skeleton import MIRROR, Skeleton, confidence_of


class SingleFrameSolver:
    """Takes the best candidate as it is, and reads its angles."""

    def update(self, proposals: Proposals, seconds: float) -> Skeleton:
        """See `Solver`."""
        joints = proposals.candidates[0].astype(float)
        as_right = joints * MIRROR if proposals.side == "left" else joints
        _, angles = posture_of(shape_of(as_right), as_right, np.ones(JOINT_COUNT), 3)
        return Skeleton(joints, confidence_of(proposals.candidate_errors[0].astype(float)), angles)

    def carry(self, camera_motion: Array) -> None:
        """Nothing to move."""
