"""Which joints the depth image shows."""

import numpy as np

from hand_tracker._util.arrays import Array
from hand_tracker._util.compiled import kernel
from hand_tracker._util.geometry import Intrinsics

_IN_FRONT_M = 0.012  # A joint may seem this far in front of its own skin, through noise.
_THICKEST_FLESH_M = np.array([0.035, 0.03, 0.025, 0.02, 0.018, *(0.026, 0.02, 0.018, 0.018) * 4])  # Over each joint.


@kernel
def visible_joints(joints: Array, depth_mm: Array, intrinsics: Intrinsics) -> Array:
    """Returns (21,) bool: whether a reading at or beside each joint's pixel is that joint's own skin."""
    fx, fy, cx, cy = intrinsics
    height, width = depth_mm.shape
    visible = np.zeros(len(joints), np.bool_)
    for joint in range(len(joints)):
        x, y, z = joints[joint, 0], joints[joint, 1], joints[joint, 2]
        own_row = round(y / z * fy + cy)
        own_column = round(x / z * fx + cx)
        for row in range(max(own_row - 1, 0), min(own_row + 2, height)):
            for column in range(max(own_column - 1, 0), min(own_column + 2, width)):
                reading = depth_mm[row, column] * 0.001
                if reading > 0 and -_IN_FRONT_M < z - reading < _THICKEST_FLESH_M[joint]:
                    visible[joint] = True
    return visible
