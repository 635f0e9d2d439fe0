"""Conversions between 21 unconstrained joints and a shape and pose of the kinematic chain."""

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
    digit_of,
    pose_chain,
)
from hand_tracker.anatomy.inverse import reach
from hand_tracker.anatomy.joints import JOINT_COUNT
from hand_tracker.anatomy.palm import palm_frame

_SPREAD_FADE = 0.3  # Spread means little for a bone that points out of the palm. This is how fast it fades there.


@kernel
def shape_of(joints: Array) -> Array:
    """Returns the shape (21, 3) with the palm and the bone lengths of a right hand's joints (21, 3)."""
    palm = palm_frame(joints, False)
    in_palm = np.empty((JOINT_COUNT, 3))
    for joint in range(JOINT_COUNT):
        point = to_frame(palm, joints[joint, 0], joints[joint, 1], joints[joint, 2])
        in_palm[joint, 0], in_palm[joint, 1], in_palm[joint, 2] = point
    shape, _, _ = pose_chain(in_palm, np.zeros(ANGLE_COUNT))
    return shape


@kernel
def posture_of(shape: Array, joints: Array, weights: Array, steps: int) -> tuple[Array, Array]:
    """Returns the palm (4, 4) and angles (21,) that bring `shape` nearest to a right hand's joints (21, 3).

    In a first guess, each angle in turn points its bone the right way. `reach` refines that, with `weights` (21,)
    and `steps`.
    """
    palm = palm_frame(joints, False)
    angles = np.zeros(ANGLE_COUNT)
    frames = DIGIT_FRAMES.copy()
    for angle in range(ANGLE_COUNT):
        pivot = ANGLE_JOINTS[angle]
        start = to_frame(palm, joints[pivot, 0], joints[pivot, 1], joints[pivot, 2])
        end = to_frame(palm, joints[pivot + 1, 0], joints[pivot + 1, 1], joints[pivot + 1, 2])
        frame = frames[digit_of(pivot)]
        x, y, z = rotate(frame.T, end[0] - start[0], end[1] - start[1], end[2] - start[2])
        is_flexion = ANGLE_AXES[angle] == FLEXION
        wanted = math.atan2(-z, x) if is_flexion else math.atan2(y, abs(x) + _SPREAD_FADE * abs(z))
        angles[angle] = min(max(wanted, LOWER_LIMITS[angle]), UPPER_LIMITS[angle])
        turn_in_place(frame, ANGLE_AXES[angle], angles[angle])
    return reach(shape, palm, angles, joints, weights, steps)


@kernel
def joints_of(shape: Array, palm: Array, angles: Array) -> Array:
    """Returns the chain's joints (21, 3) in the frame that `palm` is given in."""
    joints, _, _ = pose_chain(shape, angles)
    for joint in range(JOINT_COUNT):
        turned = rotate(palm, joints[joint, 0], joints[joint, 1], joints[joint, 2])
        for k in range(3):
            joints[joint, k] = turned[k] + palm[k, 3]
    return joints
