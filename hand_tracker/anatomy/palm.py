"""The palm frame."""

import numpy as np

from hand_tracker.anatomy.joints import INDEX_MCP, LITTLE_MCP, MIDDLE_MCP, WRIST
from hand_tracker.arrays import Array
from hand_tracker.compiled import kernel


@kernel
def palm_frame(joints: Array, left: bool) -> Array:
    """The (4, 4) palm frame of joints (21, 3); NaN if the wrist and knuckles lie on one line.

    Origin midway from wrist to middle knuckle, x toward that knuckle, z out of the back of the hand.
    So y points to the thumb of a right hand, and away from the thumb of a left one.
    """
    x = joints[MIDDLE_MCP] - joints[WRIST]
    x /= np.sqrt((x * x).sum())
    z = np.cross(x, joints[INDEX_MCP] - joints[LITTLE_MCP])
    z /= np.sqrt((z * z).sum()) * (-1.0 if left else 1.0)
    y = np.cross(z, x)
    frame = np.eye(4)
    for i in range(3):
        frame[i, 0], frame[i, 1], frame[i, 2] = x[i], y[i], z[i]
        frame[i, 3] = (joints[WRIST, i] + joints[MIDDLE_MCP, i]) / 2
    return frame
