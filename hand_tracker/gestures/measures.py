"""What gestures are judged by: measures of a skeleton that do not depend on its side, size or orientation."""

import math
from typing import NamedTuple

import numpy as np

from hand_tracker._util.arrays import Array
from hand_tracker._util.compiled import helper, kernel
from hand_tracker._util.geometry import along_segment, squared_distance, to_frame
from hand_tracker.anatomy.joints import (
    DIGIT_BASES,
    INDEX_MCP,
    JOINT_COUNT,
    LITTLE_MCP,
    MIDDLE_MCP,
    MIDDLE_TIP,
    PARENTS,
    RING_MCP,
    THUMB_TIP,
    WRIST,
)
from hand_tracker.anatomy.palm import palm_frame

_HAND_LENGTH_MM = 182.0  # The average hand's bones from wrist to middle fingertip. Every hand is scaled to this.
_TINY_SQUARE_MM = 1e-9  # Keeps a bone of no length from dividing by zero.
_FINGER_BONE_ENDS = np.array([joint for joint in range(INDEX_MCP, JOINT_COUNT) if joint not in DIGIT_BASES])


class Measures(NamedTuple):
    """Millimetres on an average hand, and degrees. Tuples run from the index finger to the little one."""

    bends: tuple[float, float, float, float]
    """The angle at the knuckle, toward the palm."""
    curls: tuple[float, float, float, float]
    """The angle from the first bone to the line through the middle joint and the tip."""
    reaches: tuple[float, float, float, float]
    """The distance from the wrist to the tip, as a share of the bones' length."""
    gaps: tuple[float, float, float, float]
    """The distance from the thumb's tip to the finger's."""
    thumb_aside: float
    """How far the thumb's tip stands out beyond the index finger's knuckle; negative across the palm."""
    thumb_clearance: float
    """The distance from the thumb's tip to the nearest finger bone."""


class _Finger(NamedTuple):
    """One finger's entries in `Measures`."""

    bend: float
    curl: float
    reach: float
    gap: float


@kernel
def normalized(joints: Array, left: bool) -> Array:
    """Returns joints (21, 3) in their palm's frame, as a right hand of average size, in millimetres."""
    palm = palm_frame(joints, left)
    length = 0.0
    for joint in range(MIDDLE_MCP, MIDDLE_TIP + 1):
        length += _distance(joints, joint, PARENTS[joint])
    scale = _HAND_LENGTH_MM / length
    local = np.empty((JOINT_COUNT, 3))
    for joint in range(JOINT_COUNT):
        x, y, z = to_frame(palm, joints[joint, 0], joints[joint, 1], joints[joint, 2])
        if left:
            y = -y
        local[joint, 0], local[joint, 1], local[joint, 2] = scale * x, scale * y, scale * z
    return local


@kernel
def measure(hand: Array) -> Measures:
    """Takes the measures of `normalized` joints (21, 3)."""
    index = _measure_finger(hand, INDEX_MCP)
    middle = _measure_finger(hand, MIDDLE_MCP)
    ring = _measure_finger(hand, RING_MCP)
    little = _measure_finger(hand, LITTLE_MCP)
    thumb_clearance = math.inf
    for joint in _FINGER_BONE_ENDS:
        _, distance = along_segment(hand[THUMB_TIP], hand[joint - 1], hand[joint])
        thumb_clearance = min(thumb_clearance, distance)
    return Measures(
        bends=(index.bend, middle.bend, ring.bend, little.bend),
        curls=(index.curl, middle.curl, ring.curl, little.curl),
        reaches=(index.reach, middle.reach, ring.reach, little.reach),
        gaps=(index.gap, middle.gap, ring.gap, little.gap),
        thumb_aside=hand[THUMB_TIP, 1] - hand[INDEX_MCP, 1],
        thumb_clearance=thumb_clearance,
    )


@helper
def _distance(hand: Array, a: int, b: int) -> float:
    return math.sqrt(squared_distance(hand[a], hand[b]))


@kernel
def _measure_finger(hand: Array, knuckle: int) -> _Finger:
    pip = knuckle + 1
    dip = knuckle + 2
    tip = knuckle + 3
    first_bone = _distance(hand, knuckle, pip)
    pip_to_tip = _distance(hand, pip, tip)
    chord = _distance(hand, knuckle, tip)

    bend = math.atan2(hand[knuckle, 2] - hand[pip, 2], hand[pip, 0] - hand[knuckle, 0])
    # The curl is the outer angle at the middle joint, by the law of cosines.
    cosine = (chord**2 - first_bone**2 - pip_to_tip**2) / (2 * first_bone * pip_to_tip + _TINY_SQUARE_MM)
    curl = math.acos(min(max(cosine, -1.0), 1.0))

    bones_length = _distance(hand, WRIST, knuckle) + first_bone + _distance(hand, pip, dip) + _distance(hand, dip, tip)
    reach = _distance(hand, WRIST, tip) / bones_length
    gap = _distance(hand, THUMB_TIP, tip)
    return _Finger(math.degrees(bend), math.degrees(curl), reach, gap)
