"""Steadies joints without making them late."""

import math

import numpy as np

from hand_tracker._util.arrays import Array
from hand_tracker._util.compiled import kernel
from hand_tracker._util.geometry import squared_distance

_SETTLING_SECONDS = 0.25  # The time constant of the average, for a joint at rest.
_LEAST_NOISE_METRES = 0.003  # A step of this size may be noise in any joint.
_NOISE_PER_ERROR = 0.25  # This share of a joint's expected error is added to its noise.


@kernel
def smoothed(last: Array, measured: Array, errors: Array, seconds: float) -> Array:
    """Returns joints (21, 3) that follow a step well above their noise at once, and average a smaller one away.

    So the lag is bounded by a distance, a few millimetres, and not by a time. `last` is the result of `seconds` ago,
    and `errors` (21,) are the expected errors of the `measured` joints, in metres.
    """
    decay = math.exp(-seconds / _SETTLING_SECONDS)
    joints = np.empty_like(measured)
    for joint in range(len(joints)):
        noise = _LEAST_NOISE_METRES + _NOISE_PER_ERROR * errors[joint]
        squared_step_to_noise = squared_distance(last[joint], measured[joint]) / noise**2
        for axis in range(3):
            back_to_last = last[joint, axis] - measured[joint, axis]
            joints[joint, axis] = measured[joint, axis] + back_to_last * decay / (1 + squared_step_to_noise**2)
    return joints
