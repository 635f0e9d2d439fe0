"""The 21 joints in MediaPipe's order, and the bones between them."""

import numpy as np

from hand_tracker._util.arrays import Array

DIGITS = ("thumb", "index", "middle", "ring", "little")
JOINT_NAMES = (
    "wrist",
    *(f"thumb_{joint}" for joint in ("cmc", "mcp", "ip", "tip")),
    *(f"{finger}_{joint}" for finger in DIGITS[1:] for joint in ("mcp", "pip", "dip", "tip")),
)
JOINT_COUNT = len(JOINT_NAMES)
JOINTS_PER_DIGIT = 4

WRIST = 0
THUMB_CMC = 1
THUMB_MCP = 2
THUMB_IP = 3
THUMB_TIP = 4
INDEX_MCP = 5
INDEX_TIP = 8
MIDDLE_MCP = 9
MIDDLE_TIP = 12
RING_MCP = 13
RING_TIP = 16
LITTLE_MCP = 17
LITTLE_TIP = 20
DIGIT_BASES = (THUMB_CMC, INDEX_MCP, MIDDLE_MCP, RING_MCP, LITTLE_MCP)
TIPS = (THUMB_TIP, INDEX_TIP, MIDDLE_TIP, RING_TIP, LITTLE_TIP)
WRIST_AND_TIPS = np.array([WRIST, *TIPS])

PARENTS = np.array([-1, *(WRIST if joint in DIGIT_BASES else joint - 1 for joint in range(1, JOINT_COUNT))])
"""Each joint's neighbour toward the wrist. A parent always comes before its children."""
BONES = tuple((int(PARENTS[joint]), joint) for joint in range(1, JOINT_COUNT))


def bone_lengths(joints: Array) -> Array:
    """Returns each joint's distance (..., 21) from its parent, for joints (..., 21, 3). The wrist's is 0."""
    parents = joints[..., np.maximum(PARENTS, WRIST), :]  # The wrist stands in for its own parent.
    lengths: Array = np.linalg.norm(joints - parents, axis=-1)
    return lengths
