"""The solver of `method: ghand`, which remembers nothing."""

import numpy as np

from hand_tracker._util.arrays import Array
from hand_tracker.anatomy.joints import JOINT_COUNT
from hand_tracker.anatomy.posture import posture_of, shape_of
from hand_tracker.pose.proposals import Hypothesis, Proposals
from hand_tracker.tracking.skeleton import MIRROR, Skeleton, confidence_of

_INVERSE_KINEMATICS_STEPS = 3


class SingleFrameSolver:
    """Takes the best candidate as it is, and reads its angles."""

    def update(
        self, proposals: Proposals, hypothesis: Hypothesis, last_joints: Array | None, seconds: float
    ) -> Skeleton:
        joints = hypothesis.candidates[0].astype(float)
        as_right = joints * MIRROR if hypothesis.side == "left" else joints
        _, angles = posture_of(shape_of(as_right), as_right, np.ones(JOINT_COUNT), _INVERSE_KINEMATICS_STEPS)
        confidence = confidence_of(hypothesis.candidate_errors[0].astype(float))
        return Skeleton(joints, confidence, angles, has_steady_palm=False)

    def move_camera(self, camera_motion: Array) -> None:
        pass
