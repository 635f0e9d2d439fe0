"""The palm frame."""

import math

import numpy as np

from hand_tracker._util.arrays import Array
from hand_tracker._util.compiled import helper, kernel
from hand_tracker._util.geometry import Vector, cross
from hand_tracker.anatomy.joints import INDEX_MCP, LITTLE_MCP, MIDDLE_MCP, WRIST


@kernel
def palm_frame(joints: Array, left: bool) -> Array:
    """The (4, 4) palm frame of joints (21, 3); NaN if the wrist and knuckles lie on one line.

    Origin midway from wrist to middle knuckle, x toward that knuckle, z out of the back of the hand.
    So y points to the thumb of a right hand, and away from the thumb of a left one.
    """
    x, across = _direction(joints, WRIST, MIDDLE_MCP), _direction(joints, LITTLE_MCP, INDEX_MCP)
    z = cross(across, x) if left else cross(x, across)
    y, length, frame = cross(z, x), math.sqrt(z[0] ** 2 + z[1] ** 2 + z[2] ** 2), np.eye(4)
    for i in range(3):
        frame[i, 0], frame[i, 1], frame[i, 2] = x[i], y[i] / length, z[i] / length
        frame[i, 3] = (joints[WRIST, i] + joints[MIDDLE_MCP, i]) / 2
    return frame


@helper
def _direction(joints: Array, start: int, end: int) -> Vector:
    x, y, z = joints[end, 0] - joints[start, 0], joints[end, 1] - joints[start, 1], joints[end, 2] - joints[start, 2]
    length = math.sqrt(x * x + y * y + z * z)
    return x / length, y / length, z / length
