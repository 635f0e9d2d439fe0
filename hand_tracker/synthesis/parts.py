"""Poudel's 21 hand parts (figure 1): the surface around each joint."""

import numpy as np

from hand_tracker._util.arrays import Array
from hand_tracker._util.compiled import kernel
from hand_tracker._util.geometry import along_segment
from hand_tracker.anatomy.joints import JOINT_COUNT, MIDDLE_MCP, PARENTS, WRIST
from hand_tracker.models.patch_format import BACKGROUND
from hand_tracker.pose.patch import pixel_points, sample_pixels

NOT_HAND = JOINT_COUNT
"""One more label: the forearm, and anything else in a region."""

_FINGER_RADIUS, _PALM_RADIUS, _SLACK = 0.008, 0.016, 0.022


@kernel
def part_labels(points: Array, joints: Array) -> Array:
    """For surface points (n, 3): the nearer end of the bone whose flesh is nearest, as uint8 (n,)."""
    labels = np.full(len(points), NOT_HAND, np.uint8)
    forward = joints[MIDDLE_MCP] - joints[WRIST]
    for i in range(len(points)):
        nearest = _SLACK
        for joint in range(1, JOINT_COUNT):
            parent = PARENTS[joint]
            share, distance = along_segment(points[i], joints[parent], joints[joint])
            distance -= _PALM_RADIUS if parent == WRIST or joint == 2 else _FINGER_RADIUS
            if distance < nearest:
                nearest, labels[i] = distance, joint if share > (0.65 if parent == WRIST else 0.5) else parent
        ahead = 0.0
        for k in range(3):
            ahead += (points[i, k] - joints[WRIST, k]) * forward[k]
        if labels[i] == WRIST and ahead < -0.1 * (forward * forward).sum():
            labels[i] = NOT_HAND
    return labels


@kernel
def erase_forearm(image: Array, joints: Array, kept: float) -> None:
    """Take all but `kept` metres of the forearm out of a patch, as a sleeve that gives no reading does."""
    pixels = sample_pixels(image, image.size, 0.0)
    points, forward = pixel_points(image, np.inf, pixels), joints[MIDDLE_MCP] - joints[WRIST]
    least = (joints[WRIST] * forward).sum() - kept * np.sqrt((forward * forward).sum())
    for i in range(len(pixels)):
        if points[i, 0] * forward[0] + points[i, 1] * forward[1] + points[i, 2] * forward[2] < least:
            image[pixels[i, 0], pixels[i, 1]] = BACKGROUND
