"""The shape of the hand being tracked, learned as it goes."""

import math
from typing import NamedTuple

import numpy as np

from hand_tracker._util.arrays import Array
from hand_tracker._util.compiled import kernel
from hand_tracker._util.geometry import squared_distance
from hand_tracker.anatomy.chain import AVERAGE_SHAPE
from hand_tracker.anatomy.joints import DIGIT_BASES, DIGITS, JOINTS_PER_DIGIT, MIDDLE_MCP, TIPS, WRIST
from hand_tracker.anatomy.posture import shape_of
from hand_tracker.tracking.fit.evidence import Evidence

# The running means count no more than this, so they never stop learning, in case another person's hand takes over.
_MOST_FRAMES = 60.0
_MOST_ENDS_SEEN = _MOST_FRAMES / 3
# What the average hand counts for in each mean, at the start.
_INITIAL_FRAMES = 0.03
_INITIAL_ENDS_SEEN = 1.5

_FULL_WEIGHT_ERROR_METRES = 0.006  # A digit whose mean expected error is no larger counts as a whole frame.
_OTHER_DIGITS_WEIGHT = 0.25  # How much one digit's end says about the others'.
_LEAST_STRETCH = 0.78
_MOST_STRETCH = 1.15
_TIP_INSET_METRES = 0.004  # A digit of the right length ends this far beyond its tip joint in the image.
_SHORTEST_DIGIT_METRES = 0.06  # From base to tip. A digit that is curled up shorter counts as this long.

_SEARCH_METRES = 0.018  # To each side of a tip, for where the digit ends.
_SEARCH_STEP_METRES = 0.001
_END_ON_COSINE = 0.7  # Between a bone and the line of sight. Above it, the digit is seen too nearly end on.
_SKIN_DEPTH_METRES = 0.006  # A digit's visible skin is expected this far in front of its bone.
_OTHER_SURFACE_METRES = 0.02  # A reading farther than this from that skin is not of the digit.


class UserShape(NamedTuple):
    """Proposals give the proportions, and where the digits end in the depth image corrects their lengths."""

    proposed: Array
    """(21, 3) metres: the running mean of the proposals' shapes."""
    frames: Array
    """(5,): the weight of that mean so far, for each digit."""
    stretches: Array
    """(5,): the running mean of each digit's true length divided by its proposed length."""
    ends_seen: Array
    """(5,): the weight of that mean so far, for each digit."""

    @classmethod
    def unknown(cls) -> "UserShape":
        """Returns the average hand, with so little weight that the first frames replace it."""
        return cls(
            proposed=AVERAGE_SHAPE.copy(),
            frames=np.full(len(DIGITS), _INITIAL_FRAMES),
            stretches=np.ones(len(DIGITS)),
            ends_seen=np.full(len(DIGITS), _INITIAL_ENDS_SEEN),
        )


@kernel
def corrected(user: UserShape, joints: Array) -> Array:
    """Returns proposed joints (21, 3) with each digit scaled about its base by the stretch learned for it."""
    stretches = user.stretches
    stretched = joints.copy()
    for digit in range(len(DIGITS)):
        base = DIGIT_BASES[digit]
        for joint in range(base, base + JOINTS_PER_DIGIT):
            for axis in range(3):
                from_base = joints[joint, axis] - joints[base, axis]
                stretched[joint, axis] = joints[base, axis] + stretches[digit] * from_base
    return stretched


@kernel
def learn_proportions(user: UserShape, joints: Array, errors: Array) -> None:
    """Adds the shape of a right hand's proposed joints (21, 3) to `user.proposed`.

    A digit counts for less the larger its expected `errors` (21,) are, in metres.
    """
    mean = user.proposed
    frames = user.frames
    shape = shape_of(joints)
    if not math.isfinite(shape.sum()):
        return
    for digit in range(len(DIGITS)):
        base = DIGIT_BASES[digit]
        mean_error = errors[base : base + JOINTS_PER_DIGIT].mean()
        weight = min((_FULL_WEIGHT_ERROR_METRES / mean_error) ** 4, 1.0)
        frames[digit] = min(frames[digit] + weight, _MOST_FRAMES)
        for joint in range(base, base + JOINTS_PER_DIGIT):
            for axis in range(3):
                mean[joint, axis] += (shape[joint, axis] - mean[joint, axis]) * weight / frames[digit]
    mean[WRIST, 0] = -mean[MIDDLE_MCP, 0]  # The palm frame's origin is midway between these two.


@kernel
def learn_lengths(user: UserShape, joints: Array, evidence: Evidence) -> None:
    """Updates `user.stretches` by how far from the tips of the fitted joints (21, 3) the digits end in the image."""
    stretches = user.stretches
    ends_seen = user.ends_seen
    for digit in range(len(DIGITS)):
        base = joints[DIGIT_BASES[digit]]
        last_joint = joints[TIPS[digit] - 1]
        tip = joints[TIPS[digit]]
        beyond = digit_end(last_joint, tip, evidence)
        if not math.isfinite(beyond):
            continue
        length = max(math.sqrt(squared_distance(tip, base)), _SHORTEST_DIGIT_METRES)
        change = (beyond - _TIP_INSET_METRES) / length
        for other in range(len(DIGITS)):
            weight = 1.0 if other == digit else _OTHER_DIGITS_WEIGHT
            ends_seen[other] = min(ends_seen[other] + weight, _MOST_ENDS_SEEN)
            stretch = stretches[other] + change * weight / ends_seen[other]
            stretches[other] = min(max(stretch, _LEAST_STRETCH), _MOST_STRETCH)


@kernel
def digit_end(last_joint: Array, tip: Array, evidence: Evidence) -> float:
    """Returns how many metres beyond `tip` (3,) the digit ends against free space, along its last bone.

    The answer is NaN if the end cannot be seen.
    """
    fx, fy, cx, cy = evidence.intrinsics
    height, width = evidence.depth_mm.shape
    along = (tip - last_joint) / math.sqrt(squared_distance(tip, last_joint))
    tip_distance = np.sqrt((tip * tip).sum())
    if abs((along * tip).sum()) > _END_ON_COSINE * tip_distance:
        return math.nan
    for step in range(int(2 * _SEARCH_METRES / _SEARCH_STEP_METRES)):
        beyond = step * _SEARCH_STEP_METRES - _SEARCH_METRES
        x = tip[0] + beyond * along[0]
        y = tip[1] + beyond * along[1]
        z = tip[2] + beyond * along[2]
        row = y / z * fy + cy + 0.5  # The half makes `int` round to the nearest pixel.
        column = x / z * fx + cx + 0.5
        if not (1 <= row < height - 1 and 1 <= column < width - 1):
            break
        reading = evidence.depth_mm[int(row), int(column)] * 0.001
        if reading == 0:
            began_on_digit = step > 0
            return beyond if began_on_digit else math.nan
        if abs(z - _SKIN_DEPTH_METRES - reading) > _OTHER_SURFACE_METRES:
            break
    return math.nan
