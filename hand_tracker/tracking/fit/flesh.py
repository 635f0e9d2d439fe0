"""The hand's surface for fitting: capsules on the chain's bones."""

import math

import numpy as np

from hand_tracker._util.arrays import Array
from hand_tracker._util.compiled import kernel
from hand_tracker.anatomy.joints import JOINT_COUNT

# Fitted to the generated hands, in millimetres for a palm 87 mm long.
_PALM_LENGTH = 0.087
_BONE_RADII = np.array([17, 10.6, 9.2, 11, 10, 8.5, 10, 10.2, 8.2, 9.5, 9.1, 8.3, 8.5, 7.9, 7.4]) / 1000
_PALM_RADII = np.array([16.5, 17, 15.5, 15.5]) / 1000
_PALM_ROOTS = np.array([[5, 18, -4], [8, 4, 0], [8, -7, 2], [0, -17, -5]]) / 1000  # from the wrist
_KNUCKLE_SHIFTS = np.array([[0, -2, -5], [1, 1, -7], [3, 0, -7], [0, 4, -6]]) / 1000

CAPSULES = len(_BONE_RADII) + len(_PALM_RADII)
CAPSULE_JOINTS = np.array([*(joint for joint in range(JOINT_COUNT) if joint and joint % 4 != 1), 0, 0, 0, 0])
"""The joint at each capsule's far end, which tells what moves it; the wrist for the palm's."""


@kernel
def capsules(joints: Array) -> Array:
    """(19, 7) float32: each capsule's start, its span to its end, and its radius, from joints in the palm frame."""
    size, result = (joints[9, 0] - joints[0, 0]) / _PALM_LENGTH, np.empty((CAPSULES, 7), np.float32)
    for i in range(CAPSULES):
        joint, finger = CAPSULE_JOINTS[i], i - len(_BONE_RADII)
        result[i, 6] = math.sqrt(size) * (_BONE_RADII[i] if joint else _PALM_RADII[finger])
        for k in range(3):
            if joint:
                start, end = joints[joint - 1, k], joints[joint, k]
            else:
                start = joints[0, k] + size * _PALM_ROOTS[finger, k]
                end = joints[5 + 4 * finger, k] + size * _KNUCKLE_SHIFTS[finger, k]
            result[i, k], result[i, 3 + k] = start, end - start
        if joint and joint % 4 == 0:  # a tip is on the skin, so its capsule stops short of it
            length = math.sqrt(result[i, 3] ** 2 + result[i, 4] ** 2 + result[i, 5] ** 2)
            for k in range(3, 6):
                result[i, k] *= 1 - 0.85 * result[i, 6] / length
    return result
