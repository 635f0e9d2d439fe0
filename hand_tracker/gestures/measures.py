"""What gestures are judged by: measures of a skeleton that do not depend on its side, size or orientation."""

import math
from typing import NamedTuple

import numpy as np

from hand_tracker._util.arrays import Array
from hand_tracker._util.compiled import helper, kernel
from hand_tracker._util.geometry import along_segment, squared_distance, to_frame
from hand_tracker.anatomy.joints import JOINT_COUNT
from hand_tracker.anatomy.palm import palm_frame

_PALM_AND_FINGER = 182.0  # millimetres: the average hand, to which every hand is scaled


class Measures(NamedTuple):
    """Millimetres on an average hand, and degrees. Tuples run from the index finger to the little one."""

    bends: tuple[float, float, float, float]
    """At the knuckle."""
    curls: tuple[float, float, float, float]
    """From the first bone to the line through the middle joint and the tip."""
    reaches: tuple[float, float, float, float]
    """From the wrist to the tip, as a share of the bones' length."""
    gaps: tuple[float, float, float, float]
    """From the thumb's tip to the finger's."""
    thumb_aside: float
    """How far the thumb's tip stands out beyond the index finger's knuckle; negative across the palm."""
    thumb_free: float
    """From the thumb's tip to the nearest finger bone."""


@kernel
def normalized(joints: Array, left: bool) -> Array:
    """Joints (21, 3) in their palm's frame, as a right hand of average size, in millimetres."""
    palm, local, length = palm_frame(joints, left), np.empty((JOINT_COUNT, 3)), 0.0
    for joint in range(9, 13):
        length += math.sqrt(squared_distance(joints[joint], joints[0 if joint == 9 else joint - 1]))
    scale = _PALM_AND_FINGER / length
    for joint in range(JOINT_COUNT):
        x, y, z = to_frame(palm, joints[joint, 0], joints[joint, 1], joints[joint, 2])
        local[joint, 0], local[joint, 1], local[joint, 2] = scale * x, scale * (-y if left else y), scale * z
    return local


@kernel
def measure(hand: Array) -> Measures:
    """From `normalized` joints."""
    a, b, c, d, free = _finger(hand, 5), _finger(hand, 9), _finger(hand, 13), _finger(hand, 17), math.inf
    for joint in range(6, JOINT_COUNT):
        if joint % 4 != 1:
            free = min(free, along_segment(hand[4], hand[joint - 1], hand[joint])[1])
    bends, curls = (a[0], b[0], c[0], d[0]), (a[1], b[1], c[1], d[1])
    return Measures(bends, curls, (a[2], b[2], c[2], d[2]), (a[3], b[3], c[3], d[3]), hand[4, 1] - hand[5, 1], free)


@helper
def _distance(hand: Array, a: int, b: int) -> float:
    return math.sqrt(squared_distance(hand[a], hand[b]))


@kernel
def _finger(hand: Array, knuckle: int) -> tuple[float, float, float, float]:
    middle, tip = knuckle + 1, knuckle + 3
    first, rest, chord = _distance(hand, knuckle, middle), _distance(hand, middle, tip), _distance(hand, knuckle, tip)
    bend = math.atan2(hand[knuckle, 2] - hand[middle, 2], hand[middle, 0] - hand[knuckle, 0])
    curl = math.acos(min(max((chord**2 - first**2 - rest**2) / (2 * first * rest + 1e-9), -1.0), 1.0))
    length = _distance(hand, 0, knuckle) + first + _distance(hand, middle, tip - 1) + _distance(hand, tip - 1, tip)
    return math.degrees(bend), math.degrees(curl), _distance(hand, 0, tip) / length, _distance(hand, 4, tip)
