"""Steadies joints without making them late."""

import math

import numpy as np

from hand_tracker._util.arrays import Array
from hand_tracker._util.compiled import kernel
from hand_tracker._util.geometry import squared_distance

_SETTLING_SECONDS = 0.25
_NOISE, _NOISE_SHARE = 0.003, 0.25  # metres, plus this share of its expected error: a joint's step that may be noise


@kernel
def steadied(last: Array, measured: Array, errors: Array, seconds: float) -> Array:
    """Joints (21, 3) that follow a step well above their noise at once, and average a smaller one away.

    So the lag is bounded by a distance, a few millimetres, and not by a time.
    """
    memory, joints = math.exp(-seconds / _SETTLING_SECONDS), np.empty_like(measured)
    for joint in range(len(joints)):
        surprise = squared_distance(last[joint], measured[joint]) / (_NOISE + _NOISE_SHARE * errors[joint]) ** 2
        for k in range(3):
            joints[joint, k] = measured[joint, k] + (last[joint, k] - measured[joint, k]) * memory / (1 + surprise**2)
    return joints
