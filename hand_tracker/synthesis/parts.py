"""Poudel's 21 hand parts (figure 1): the surface around each joint."""

import numpy as np

from hand_tracker._util.arrays import Array
from hand_tracker._util.compiled import kernel
from hand_tracker._util.geometry import along_segment
from hand_tracker.anatomy.joints import JOINT_COUNT, MIDDLE_MCP, PARENTS, THUMB_CMC, WRIST
from hand_tracker.models.patch_format import BACKGROUND
from hand_tracker.pose.patch import pixel_points, sample_pixels

NOT_HAND = JOINT_COUNT
"""One more label: the forearm, and anything else in a region."""

_FINGER_RADIUS_M = 0.008  # The flesh about a digit's bone.
_PALM_RADIUS_M = 0.016  # The flesh about a bone that starts at the wrist, and about the thumb's metacarpal.
_FARTHEST_FROM_FLESH_M = 0.022  # A point that is further than this from all flesh is not of the hand.
# Where the label changes from one joint to the next along a bone: 0 at its start, 1 at its end.
_DIGIT_BOUNDARY = 0.5
_PALM_BOUNDARY = 0.65
_FOREARM_START_PALM_LENGTHS = -0.1  # From the wrist, toward the middle knuckle.


@kernel
def part_labels(points: Array, joints: Array) -> Array:
    """Labels surface points (n, 3) with the nearer end of the bone whose flesh is nearest, or with `NOT_HAND`.

    The points and the joints (21, 3) are in metres, in the same frame. The labels are uint8 (n,).
    """
    labels = np.full(len(points), NOT_HAND, np.uint8)
    forward = joints[MIDDLE_MCP] - joints[WRIST]
    for i in range(len(points)):
        nearest = _FARTHEST_FROM_FLESH_M
        for joint in range(1, JOINT_COUNT):
            parent = PARENTS[joint]
            share, distance = along_segment(points[i], joints[parent], joints[joint])
            distance -= _PALM_RADIUS_M if parent in (WRIST, THUMB_CMC) else _FINGER_RADIUS_M
            if distance < nearest:
                nearest = distance
                boundary = _PALM_BOUNDARY if parent == WRIST else _DIGIT_BOUNDARY
                labels[i] = joint if share > boundary else parent

        ahead_of_wrist = 0.0  # In metres, times the length of `forward`.
        for axis in range(3):
            ahead_of_wrist += (points[i, axis] - joints[WRIST, axis]) * forward[axis]
        if labels[i] == WRIST and ahead_of_wrist < _FOREARM_START_PALM_LENGTHS * (forward * forward).sum():
            labels[i] = NOT_HAND
    return labels


@kernel
def erase_forearm(image: Array, joints: Array, kept: float) -> None:
    """Takes all but `kept` metres of the forearm out of a patch, as a sleeve that gives no reading does.

    The uint8 patch is changed in place. The joints (21, 3) are in metres, in the patch's frame.
    """
    pixels = sample_pixels(image, image.size, 0.0)
    points = pixel_points(image, np.inf, pixels)
    forward = joints[MIDDLE_MCP] - joints[WRIST]
    # Places along the arm are compared as dot products with `forward`.
    cuff = (joints[WRIST] * forward).sum() - kept * np.sqrt((forward * forward).sum())
    for i in range(len(pixels)):
        along_arm = points[i, 0] * forward[0] + points[i, 1] * forward[1] + points[i, 2] * forward[2]
        if along_arm < cuff:
            image[pixels[i, 0], pixels[i, 1]] = BACKGROUND
