"""The hand's surface for fitting: capsules on the chain's bones."""

import math
from typing import NamedTuple

import numpy as np

from hand_tracker._util.arrays import Array
from hand_tracker._util.compiled import helper, kernel
from hand_tracker.anatomy.joints import DIGIT_BASES, JOINT_COUNT, MIDDLE_MCP, TIPS, WRIST

# These sizes were fitted to the generated hands. They are in metres, for a palm of this length.
_PALM_LENGTH = 0.087
# Three bones for each digit, from the thumb to the little finger.
_BONE_RADII = np.array([17, 10.6, 9.2, 11, 10, 8.5, 10, 10.2, 8.2, 9.5, 9.1, 8.3, 8.5, 7.9, 7.4]) / 1000
# The palm is four capsules, each from near the wrist to near a finger's knuckle.
_PALM_RADII = np.array([16.5, 17, 15.5, 15.5]) / 1000
_PALM_STARTS_FROM_WRIST = np.array([[5, 18, -4], [8, 4, 0], [8, -7, 2], [0, -17, -5]]) / 1000
_PALM_ENDS_FROM_KNUCKLES = np.array([[0, -2, -5], [1, 1, -7], [3, 0, -7], [0, 4, -6]]) / 1000

_TIP_INSET_RADII = 0.85  # A tip is on the skin, so the axis of its capsule stops this far short of it.
_KNUCKLES = np.array(DIGIT_BASES[1:])
_BONE_ENDS = [joint for joint in range(JOINT_COUNT) if joint != WRIST and joint not in DIGIT_BASES]

# Where each part of a capsule begins in its row.
_START = 0
_SPAN = 3
_RADIUS = 6
_COLUMNS = 7

CAPSULES = len(_BONE_RADII) + len(_PALM_RADII)
CAPSULE_JOINTS = np.array(_BONE_ENDS + [WRIST] * len(_PALM_RADII))
"""The joint at each capsule's far end, which tells what moves it; the wrist for the palm's."""
ENDS_AT_TIP = np.isin(CAPSULE_JOINTS, TIPS)
"""Whether each capsule is the last of its digit."""


class Capsule(NamedTuple):
    """One row of `capsules`, in metres. Its axis runs from the start to the start plus the span."""

    start_x: float
    start_y: float
    start_z: float
    span_x: float
    span_y: float
    span_z: float
    radius: float


@helper
def capsule_at(flesh: Array, i: int) -> Capsule:
    """Reads a row of `capsules` as values, which costs less than a view of it."""
    return Capsule(flesh[i, 0], flesh[i, 1], flesh[i, 2], flesh[i, 3], flesh[i, 4], flesh[i, 5], flesh[i, 6])


@kernel
def capsules(joints: Array) -> Array:
    """Returns the capsules (19, 7) float32 on joints (21, 3) in the palm frame. Each row is a `Capsule`."""
    scale = (joints[MIDDLE_MCP, 0] - joints[WRIST, 0]) / _PALM_LENGTH
    flesh = np.empty((CAPSULES, _COLUMNS), np.float32)
    for i in range(CAPSULES):
        joint = CAPSULE_JOINTS[i]
        in_palm = joint == WRIST
        finger = i - len(_BONE_RADII)  # Only for a capsule in the palm.
        radius = _PALM_RADII[finger] if in_palm else _BONE_RADII[i]
        flesh[i, _RADIUS] = math.sqrt(scale) * radius
        for axis in range(3):
            if in_palm:
                start = joints[WRIST, axis] + scale * _PALM_STARTS_FROM_WRIST[finger, axis]
                end = joints[_KNUCKLES[finger], axis] + scale * _PALM_ENDS_FROM_KNUCKLES[finger, axis]
            else:
                start = joints[joint - 1, axis]
                end = joints[joint, axis]
            flesh[i, _START + axis] = start
            flesh[i, _SPAN + axis] = end - start
        if ENDS_AT_TIP[i]:
            length = math.sqrt(flesh[i, _SPAN] ** 2 + flesh[i, _SPAN + 1] ** 2 + flesh[i, _SPAN + 2] ** 2)
            for axis in range(3):
                flesh[i, _SPAN + axis] *= 1 - _TIP_INSET_RADII * flesh[i, _RADIUS] / length
    return flesh
