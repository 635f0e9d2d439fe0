"""From loose joints to a pose of the chain."""

import math

import numpy as np

from hand_tracker._util.arrays import Array
from hand_tracker._util.compiled import kernel
from hand_tracker._util.geometry import rotate, to_frame, turn_in_place
from hand_tracker.anatomy.chain import (
    ANGLE_AXES,
    ANGLE_COUNT,
    ANGLE_JOINTS,
    DIGIT_FRAMES,
    FLEXION,
    LOWER_LIMITS,
    UPPER_LIMITS,
    pose_chain,
)
from hand_tracker.anatomy.inverse import reach
from hand_tracker.anatomy.joints import JOINT_COUNT
from hand_tracker.anatomy.palm import palm_frame


@kernel
def shape_of(joints: Array) -> Array:
    """The shape (21, 3) with the palm and the bone lengths of a right hand's joints."""
    palm, local = palm_frame(joints, False), np.empty((JOINT_COUNT, 3))
    for joint in range(JOINT_COUNT):
        local[joint, 0], local[joint, 1], local[joint, 2] = to_frame(
            palm, joints[joint, 0], joints[joint, 1], joints[joint, 2]
        )
    return pose_chain(local, np.zeros(ANGLE_COUNT))[0]


@kernel
def posture_of(shape: Array, joints: Array, weights: Array, steps: int) -> tuple[Array, Array]:
    """The palm (4, 4) and angles (21,) of `shape` nearest to a right hand's joints, which `weights` (21,) weigh."""
    palm, angles = palm_frame(joints, False), np.zeros(ANGLE_COUNT)
    frames = DIGIT_FRAMES.copy()
    for angle in range(ANGLE_COUNT):  # a start for `reach`: each angle in turn points its bone the right way
        pivot = ANGLE_JOINTS[angle]
        start = to_frame(palm, joints[pivot, 0], joints[pivot, 1], joints[pivot, 2])
        end = to_frame(palm, joints[pivot + 1, 0], joints[pivot + 1, 1], joints[pivot + 1, 2])
        frame = frames[(pivot - 1) // 4]
        x, y, z = rotate(frame.T, end[0] - start[0], end[1] - start[1], end[2] - start[2])
        # Spread means little for a bone that points out of the palm, so it fades there.
        wanted = math.atan2(-z, x) if ANGLE_AXES[angle] == FLEXION else math.atan2(y, abs(x) + 0.3 * abs(z))
        angles[angle] = min(max(wanted, LOWER_LIMITS[angle]), UPPER_LIMITS[angle])
        turn_in_place(frame, ANGLE_AXES[angle], angles[angle])
    return reach(shape, palm, angles, joints, weights, steps)


@kernel
def joints_of(shape: Array, palm: Array, angles: Array) -> Array:
    """The chain's joints (21, 3) in the frame that `palm` is given in."""
    joints = pose_chain(shape, angles)[0]
    for joint in range(JOINT_COUNT):
        turned = rotate(palm, joints[joint, 0], joints[joint, 1], joints[joint, 2])
        for k in range(3):
            joints[joint, k] = turned[k] + palm[k, 3]
    return joints
