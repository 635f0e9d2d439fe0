"""The shape of the hand being tracked, learned as it goes."""

import math
from typing import NamedTuple

import numpy as np

from hand_tracker._util.arrays import Array
from hand_tracker._util.compiled import kernel
from hand_tracker._util.geometry import squared_distance
from hand_tracker.anatomy.chain import AVERAGE_SHAPE
from hand_tracker.anatomy.joints import DIGITS
from hand_tracker.anatomy.posture import shape_of
from hand_tracker.tracking.fit.evidence import Evidence

_MOST_FRAMES = 60.0  # it never stops learning, in case another person's hand takes over
_SURE_ERROR = 0.006
_STRETCHES = (0.78, 1.15)
_SEARCH, _STEP = 0.018, 0.001  # to each side of a tip, for where the finger ends
_TIP_INSET = 0.004
_SHARED = 0.25  # how much one digit's end says about the others'


class UserShape(NamedTuple):
    """Proposals give the proportions, and where the digits end in the depth image corrects their lengths."""

    proposed: Array
    frames: Array
    stretches: Array
    ends_seen: Array
    """These three are for each digit."""

    @classmethod
    def unknown(cls) -> "UserShape":
        """The average hand, held lightly."""
        return cls(AVERAGE_SHAPE.copy(), *(np.full(len(DIGITS), start) for start in (0.03, 1.0, 1.5)))


@kernel
def corrected(user: UserShape, joints: Array) -> Array:
    """Proposed joints (21, 3), with each digit as much longer or shorter as this hand's has been found to be."""
    stretches = user.stretches
    stretched = joints.copy()
    for joint in range(1, len(joints)):
        digit, base = (joint - 1) // 4, joint - (joint - 1) % 4
        for k in range(3):
            stretched[joint, k] = joints[base, k] + stretches[digit] * (joints[joint, k] - joints[base, k])
    return stretched


@kernel
def learn_proportions(user: UserShape, joints: Array, errors: Array) -> None:
    """From a right hand's proposed joints (21, 3). A digit counts in the measure that its expected errors are small."""
    mean, frames, shape = user.proposed, user.frames, shape_of(joints)
    if not math.isfinite(shape.sum()):
        return
    for digit in range(len(DIGITS)):
        weight = min((_SURE_ERROR / errors[4 * digit + 1 : 4 * digit + 5].mean()) ** 4, 1.0)
        frames[digit] = min(frames[digit] + weight, _MOST_FRAMES)
        for joint in range(4 * digit + 1, 4 * digit + 5):
            for k in range(3):
                mean[joint, k] += (shape[joint, k] - mean[joint, k]) * weight / frames[digit]
    mean[0, 0] = -mean[9, 0]


@kernel
def learn_lengths(user: UserShape, joints: Array, evidence: Evidence) -> None:
    """From fitted joints."""
    stretches, ends_seen = user.stretches, user.ends_seen
    for digit in range(len(DIGITS)):
        base, tip = joints[4 * digit + 1], joints[4 * digit + 4]
        beyond = digit_end(joints[4 * digit + 3], tip, evidence)
        if math.isfinite(beyond):
            change = (beyond - _TIP_INSET) / max(math.sqrt(squared_distance(tip, base)), 0.06)
            for other in range(len(DIGITS)):
                weight = 1.0 if other == digit else _SHARED
                ends_seen[other] = min(ends_seen[other] + weight, _MOST_FRAMES / 3)
                stretch = stretches[other] + change * weight / ends_seen[other]
                stretches[other] = min(max(stretch, _STRETCHES[0]), _STRETCHES[1])


@kernel
def digit_end(last_joint: Array, tip: Array, evidence: Evidence) -> float:
    """How far beyond `tip` the digit ends against empty space, along its last bone; NaN if that cannot be seen."""
    fx, fy, cx, cy = evidence.intrinsics
    height, width = evidence.depth_mm.shape
    along = (tip - last_joint) / math.sqrt(squared_distance(tip, last_joint))
    if abs((along * tip).sum()) > 0.7 * np.sqrt((tip * tip).sum()):  # seen too nearly end on
        return math.nan
    for step in range(int(2 * _SEARCH / _STEP)):
        beyond = step * _STEP - _SEARCH
        x, y, z = tip[0] + beyond * along[0], tip[1] + beyond * along[1], tip[2] + beyond * along[2]
        row, column = y / z * fy + cy + 0.5, x / z * fx + cx + 0.5
        if not (1 <= row < height - 1 and 1 <= column < width - 1):
            break
        reading = evidence.depth_mm[int(row), int(column)] * 0.001
        if reading == 0:
            return beyond if step else math.nan
        if abs(z - 0.006 - reading) > 0.02:  # another surface
            break
    return math.nan
