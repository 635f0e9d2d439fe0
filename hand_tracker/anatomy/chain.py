"""The kinematic chain of a right hand: 6 degrees of freedom for the palm, and 21 angles on 15 joints.

A hand's *shape* is its 21 joints in the palm frame with every angle at zero, which is a flat hand.
Each bone's frame has x along the bone and z out of its back. Spread turns it about z, toward the thumb's
side; flexion then turns it about y, toward the palm.
"""

import math
from typing import NamedTuple

import numpy as np

from hand_tracker._util.arrays import Array
from hand_tracker._util.compiled import helper, kernel
from hand_tracker._util.geometry import euler_zyx_uncompiled, rotate, squared_distance, turn_in_place
from hand_tracker.anatomy.joints import (
    DIGITS,
    INDEX_MCP,
    JOINT_COUNT,
    JOINT_NAMES,
    JOINTS_PER_DIGIT,
    LITTLE_MCP,
    MIDDLE_MCP,
    MIDDLE_TIP,
    RING_MCP,
    THUMB_CMC,
    THUMB_IP,
    THUMB_MCP,
    WRIST,
)

FLEXION = 1
"""Flexion turns a bone's frame about this axis, y."""
SPREAD = 2
"""Spread turns a bone's frame about this axis, z."""

_AXIS_NAMES = {FLEXION: "flexion", SPREAD: "spread"}


class _Angle(NamedTuple):
    joint: int
    axis: int
    lowest_deg: int
    highest_deg: int


def _finger_angles(knuckle: int, lowest_spread_deg: int, highest_spread_deg: int) -> tuple[_Angle, ...]:
    """Returns the four angles of a finger. The fingers' limits differ only in spread."""
    pip = knuckle + 1
    dip = knuckle + 2
    return (
        _Angle(knuckle, SPREAD, lowest_spread_deg, highest_spread_deg),
        _Angle(knuckle, FLEXION, -35, 100),
        _Angle(pip, FLEXION, -10, 115),
        _Angle(dip, FLEXION, -15, 90),
    )


_ANGLES = (
    _Angle(THUMB_CMC, SPREAD, -25, 60),
    _Angle(THUMB_CMC, FLEXION, -35, 65),
    _Angle(THUMB_MCP, SPREAD, -25, 25),
    _Angle(THUMB_MCP, FLEXION, -25, 75),
    _Angle(THUMB_IP, FLEXION, -40, 90),
    *_finger_angles(INDEX_MCP, -22, 36),
    *_finger_angles(MIDDLE_MCP, -34, 22),
    *_finger_angles(RING_MCP, -34, 16),
    *_finger_angles(LITTLE_MCP, -55, 16),
)
ANGLE_COUNT = len(_ANGLES)
ANGLE_JOINTS = np.array([angle.joint for angle in _ANGLES])
ANGLE_AXES = np.array([angle.axis for angle in _ANGLES])
ANGLE_NAMES = tuple(f"{JOINT_NAMES[angle.joint]}_{_AXIS_NAMES[angle.axis]}" for angle in _ANGLES)
LOWER_LIMITS = np.radians([angle.lowest_deg for angle in _ANGLES])
UPPER_LIMITS = np.radians([angle.highest_deg for angle in _ANGLES])

# Each digit's first bone at zero angles, as turns about the palm's z, y and x. The turns about x make the
# fingers converge as they close, and make the thumb flex across the palm.
_DIGIT_TURNS = np.radians([[42, 12, -62], [0, 0, -7], [0, 0, -2], [0, 0, 3], [0, 0, 9]])
DIGIT_FRAMES = np.array([euler_zyx_uncompiled(*turns) for turns in _DIGIT_TURNS])


@helper
def digit_of(joint: int) -> int:
    """Returns the digit that a joint other than the wrist belongs to, from 0 for the thumb."""
    return (joint - THUMB_CMC) // JOINTS_PER_DIGIT


@helper
def is_digit_base(joint: int) -> bool:
    """Tells whether a joint is one of `DIGIT_BASES`, which the palm carries."""
    return joint % JOINTS_PER_DIGIT == THUMB_CMC


@kernel
def pose_chain(shape: Array, angles: Array) -> tuple[Array, Array, Array]:
    """Computes forward kinematics in the palm frame, from a shape (21, 3) in metres and angles (21,) in radians.

    Returns the joints (21, 3), the frame (21, 3, 3) of the bone that leaves each joint (the wrist's is the
    palm's, a tip's is its last bone's), and the axis (21, 3) that each angle turns about.
    """
    joints = shape.copy()
    frames = np.zeros((JOINT_COUNT, 3, 3))
    axes = np.empty((ANGLE_COUNT, 3))
    angle = 0
    for joint in range(JOINT_COUNT):
        frame = frames[joint]
        if joint == WRIST:
            for i in range(3):
                frame[i, i] = 1.0
        elif is_digit_base(joint):
            digit = digit_of(joint)
            for i in range(3):
                for j in range(3):
                    frame[i, j] = DIGIT_FRAMES[digit, i, j]
        else:
            parent = joint - 1
            length = math.sqrt(squared_distance(shape[joint], shape[parent]))
            bone = rotate(frames[parent], length, 0.0, 0.0)
            for i in range(3):
                joints[joint, i] = joints[parent, i] + bone[i]
                for j in range(3):
                    frame[i, j] = frames[parent, i, j]
        while angle < ANGLE_COUNT and ANGLE_JOINTS[angle] == joint:
            turn_in_place(frame, ANGLE_AXES[angle], angles[angle])
            for i in range(3):
                axes[angle, i] = frame[i, ANGLE_AXES[angle]]
            angle += 1
    return joints, frames, axes


def flat_shape(joints: Array) -> Array:
    """Returns the shape (21, 3) that has the palm and bone lengths of these joints, given in the palm frame."""
    shape, _, _ = pose_chain(np.ascontiguousarray(joints, np.float64), np.zeros(ANGLE_COUNT))
    return shape


def hand_length(shape: Array) -> float:
    """Returns the distance from a shape's wrist to the tip of its middle finger."""
    return math.dist(shape[WRIST], shape[MIDDLE_TIP])


def _average_shape() -> Array:
    wrist_mm = (-43, 0, 0)
    bases_mm = np.array([[-22, 20, -3], [42, 23, -4], [43, 0, 0], [37, -21, 0], [29, -37, -4]])
    bone_lengths_mm = np.array([[41, 38, 29], [38, 23, 26], [43, 27, 26], [39, 24, 26], [30, 16, 20]])
    from_base_mm = np.column_stack([np.zeros(len(DIGITS)), bone_lengths_mm.cumsum(axis=1)])
    directions = DIGIT_FRAMES[:, :, 0]
    digits_mm = bases_mm[:, None] + from_base_mm[..., None] * directions[:, None]
    shape: Array = np.vstack([wrist_mm, digits_mm.reshape(-1, 3)]) / 1000
    return shape


AVERAGE_SHAPE = _average_shape()
"""The average shape of the generated hands, in metres. It is 182 mm long."""
