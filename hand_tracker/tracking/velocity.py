"""The palm's velocity."""

import math

import numpy as np

from hand_tracker._util.arrays import Array
from hand_tracker._util.compiled import kernel
from hand_tracker._util.geometry import cross


@kernel
def updated_twist(twist: Array, before: Array, after: Array, seconds: float, memory_seconds: float) -> Array:
    """Blends the motion between two palm frames (4, 4) into a linear and an angular velocity (2, 3)."""
    sine = np.zeros(3)  # Of the angle turned, times the axis.
    cosine = -0.5
    for column in range(3):
        product = cross(before[:, column], after[:, column])
        for axis in range(3):
            sine[axis] += product[axis] / 2
            cosine += before[axis, column] * after[axis, column] / 2
    sine_length = math.sqrt((sine * sine).sum()) + 1e-12
    angle = math.atan2(sine_length, cosine)

    memory = math.exp(-seconds / memory_seconds)
    updated = np.empty((2, 3))
    for axis in range(3):
        linear = (after[axis, 3] - before[axis, 3]) / seconds
        angular = sine[axis] / sine_length * angle / seconds
        updated[0, axis] = linear + (twist[0, axis] - linear) * memory
        updated[1, axis] = angular + (twist[1, axis] - angular) * memory
    return updated
