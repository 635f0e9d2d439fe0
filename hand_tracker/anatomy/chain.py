"""The kinematic chain of a right hand: 6 degrees of freedom for the palm, and 21 angles on 15 joints.

A hand's *shape* is its 21 joints in the palm frame with every angle at zero, which is a flat hand.
Each bone's frame has x along the bone and z out of its back. Spread turns it about z, toward the thumb's
side; flexion then turns it about y, toward the palm.
"""

import math

import numpy as np

from hand_tracker._util.arrays import Array
from hand_tracker._util.compiled import kernel
from hand_tracker._util.geometry import rotate, squared_distance, turn_in_place, turned_zyx
from hand_tracker.anatomy.joints import JOINT_COUNT, JOINT_NAMES

FLEXION, SPREAD = 1, 2  # the axis of a bone's frame that each turns about

_ANGLES: tuple[tuple[int, int, int, int], ...] = (  # joint, axis, lowest and highest in degrees
    (1, SPREAD, -15, 50),
    (1, FLEXION, -25, 50),
    (2, SPREAD, -20, 20),
    (2, FLEXION, -20, 70),
    (3, FLEXION, -25, 85),
    *(
        angle
        for knuckle, spread in ((5, (-15, 28)), (9, (-18, 15)), (13, (-25, 12)), (17, (-45, 12)))
        for angle in (
            (knuckle, SPREAD, *spread),
            (knuckle, FLEXION, -25, 95),
            (knuckle + 1, FLEXION, -5, 110),
            (knuckle + 2, FLEXION, -10, 85),
        )
    ),
)
ANGLE_COUNT = len(_ANGLES)
ANGLE_JOINTS = np.array([angle[0] for angle in _ANGLES])
ANGLE_AXES = np.array([angle[1] for angle in _ANGLES])
ANGLE_NAMES = tuple(f"{JOINT_NAMES[a[0]]}_{'spread' if a[1] == SPREAD else 'flexion'}" for a in _ANGLES)
LOWER_LIMITS = np.radians([angle[2] for angle in _ANGLES])
UPPER_LIMITS = np.radians([angle[3] for angle in _ANGLES])

# Each digit's first bone at zero angles, as turns about the palm's z, y and x. The turns about x make the
# fingers converge as they close, and make the thumb flex across the palm.
_DIGIT_TURNS = np.radians([[42, 12, -62], [0, 0, -7], [0, 0, -2], [0, 0, 3], [0, 0, 9]])
DIGIT_FRAMES = np.array([turned_zyx(*turns) for turns in _DIGIT_TURNS])


@kernel
def pose_chain(shape: Array, angles: Array) -> tuple[Array, Array, Array]:
    """Forward kinematics in the palm frame, from a shape (21, 3) and angles (21,).

    Returns the joints (21, 3), the frame (21, 3, 3) of the bone that leaves each joint (the wrist's is the
    palm's, a tip's is its last bone's), and the axis (21, 3) that each angle turns about.
    """
    joints, frames, axes = shape.copy(), np.zeros((JOINT_COUNT, 3, 3)), np.empty((ANGLE_COUNT, 3))
    angle = 0
    for joint in range(JOINT_COUNT):
        frame = frames[joint]
        if joint == 0 or joint % 4 == 1:
            for i in range(9):
                frame[i // 3, i % 3] = DIGIT_FRAMES[joint // 4, i // 3, i % 3] if joint else i % 4 == 0
        else:
            length = math.sqrt(squared_distance(shape[joint], shape[joint - 1]))
            bone = rotate(frames[joint - 1], length, 0.0, 0.0)
            for i in range(3):
                joints[joint, i] = joints[joint - 1, i] + bone[i]
                for j in range(3):
                    frame[i, j] = frames[joint - 1, i, j]
        while angle < ANGLE_COUNT and ANGLE_JOINTS[angle] == joint:
            turn_in_place(frame, ANGLE_AXES[angle], angles[angle])
            for i in range(3):
                axes[angle, i] = frame[i, ANGLE_AXES[angle]]
            angle += 1
    return joints, frames, axes


def flat_shape(joints: Array) -> Array:
    """The shape (21, 3) that has the palm and bone lengths of these joints, given in the palm frame."""
    return pose_chain(np.ascontiguousarray(joints, np.float64), np.zeros(ANGLE_COUNT))[0]


def hand_length(shape: Array) -> float:
    """From the wrist to the tip of the middle finger."""
    return math.dist(shape[0], shape[12])


def _average_shape() -> Array:
    bases = np.array([[-22, 20, -3], [42, 23, -4], [43, 0, 0], [37, -21, 0], [29, -37, -4]])
    lengths = np.array([[41, 38, 29], [38, 23, 26], [43, 27, 26], [39, 24, 26], [30, 16, 20]])
    digits = bases[:, None] + np.c_[np.zeros(5), lengths.cumsum(axis=1)][..., None] * DIGIT_FRAMES[:, None, :, 0]
    shape: Array = np.vstack([(-43, 0, 0), digits.reshape(-1, 3)]) / 1000
    return shape


AVERAGE_SHAPE = _average_shape()
"""Of the generated hands: 182 mm long."""
