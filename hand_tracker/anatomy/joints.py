"""The 21 joints in MediaPipe's order, and the bones between them."""

import numpy as np

from hand_tracker.arrays import Array

DIGITS = ("thumb", "index", "middle", "ring", "little")
JOINT_NAMES = (
    "wrist",
    *(f"thumb_{joint}" for joint in ("cmc", "mcp", "ip", "tip")),
    *(f"{finger}_{joint}" for finger in DIGITS[1:] for joint in ("mcp", "pip", "dip", "tip")),
)
JOINT_COUNT = len(JOINT_NAMES)

WRIST, INDEX_MCP, MIDDLE_MCP, LITTLE_MCP = 0, 5, 9, 17
TIPS = (4, 8, 12, 16, 20)

PARENTS = np.array([-1, *(WRIST if joint % 4 == 1 else joint - 1 for joint in range(1, JOINT_COUNT))])
"""Each joint's neighbour toward the wrist. A parent always comes before its children."""
BONES = tuple((int(PARENTS[joint]), joint) for joint in range(1, JOINT_COUNT))


def bone_lengths(joints: Array) -> Array:
    """For joints (..., 21, 3), each one's distance from its parent; 0 for the wrist."""
    lengths: Array = np.linalg.norm(joints - joints[..., np.maximum(PARENTS, 0), :], axis=-1)
    return lengths
