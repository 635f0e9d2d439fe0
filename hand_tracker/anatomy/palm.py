"""The palm frame."""

import math

import numpy as np

from hand_tracker._util.arrays import Array
from hand_tracker._util.compiled import helper, kernel
from hand_tracker._util.geometry import Vector, cross
from hand_tracker.anatomy.joints import INDEX_MCP, LITTLE_MCP, MIDDLE_MCP, WRIST


@kernel
def palm_frame(joints: Array, left: bool) -> Array:
    """Returns the (4, 4) palm frame of joints (21, 3), which has NaN if the wrist and knuckles lie on one line.

    Its origin is midway from the wrist to the middle knuckle, x points toward that knuckle, and z out of the back
    of the hand. So y points to the thumb of a right hand, and away from the thumb of a left one.
    """
    x = _direction(joints, WRIST, MIDDLE_MCP)
    across = _direction(joints, LITTLE_MCP, INDEX_MCP)
    z = cross(across, x) if left else cross(x, across)
    y = cross(z, x)
    length = math.sqrt(z[0] ** 2 + z[1] ** 2 + z[2] ** 2)  # Of y too, since x is a unit vector normal to z.
    frame = np.eye(4)
    for i in range(3):
        frame[i, 0] = x[i]
        frame[i, 1] = y[i] / length
        frame[i, 2] = z[i] / length
        frame[i, 3] = (joints[WRIST, i] + joints[MIDDLE_MCP, i]) / 2
    return frame


@helper
def _direction(joints: Array, start: int, end: int) -> Vector:
    """Returns the unit vector from one joint to another."""
    x = joints[end, 0] - joints[start, 0]
    y = joints[end, 1] - joints[start, 1]
    z = joints[end, 2] - joints[start, 2]
    length = math.sqrt(x * x + y * y + z * z)
    return x / length, y / length, z / length
