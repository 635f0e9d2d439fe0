"""Which joints the depth image shows."""

import numpy as np

from hand_tracker._util.arrays import Array
from hand_tracker._util.compiled import kernel
from hand_tracker._util.geometry import Intrinsics

_IN_FRONT = 0.012
_FLESH = np.array([0.035, 0.03, 0.025, 0.02, 0.018, *(0.026, 0.02, 0.018, 0.018) * 4])  # most that covers each joint


@kernel
def visible_joints(joints: Array, depth_mm: Array, intrinsics: Intrinsics) -> Array:
    """(21,) bool: whether a reading at or beside each joint's pixel is that joint's own skin."""
    fx, fy, cx, cy = intrinsics
    height, width = depth_mm.shape
    visible = np.zeros(len(joints), np.bool_)
    for joint in range(len(joints)):
        x, y, z = joints[joint, 0], joints[joint, 1], joints[joint, 2]
        row, column = round(y / z * fy + cy), round(x / z * fx + cx)
        for r in range(max(row - 1, 0), min(row + 2, height)):
            for c in range(max(column - 1, 0), min(column + 2, width)):
                visible[joint] |= depth_mm[r, c] > 0 and -_IN_FRONT < z - depth_mm[r, c] * 0.001 < _FLESH[joint]
    return visible
