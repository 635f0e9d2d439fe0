"""Hand poses: Poudel's families (section 4), everyday shapes and free poses, all without self-collision.

Lengths are in metres and angles in radians, in the palm frame.
"""

import numpy as np

from hand_tracker._util.arrays import Array
from hand_tracker._util.compiled import kernel
from hand_tracker._util.geometry import along_segment
from hand_tracker.anatomy.chain import LOWER_LIMITS, UPPER_LIMITS, digit_of, pose_chain
from hand_tracker.anatomy.inverse import reach
from hand_tracker.anatomy.joints import (
    DIGIT_BASES,
    INDEX_MCP,
    JOINT_COUNT,
    LITTLE_MCP,
    MIDDLE_MCP,
    PARENTS,
    RING_MCP,
    THUMB_TIP,
    TIPS,
    WRIST,
)

# The digits, as indices of `DIGIT_BASES` and `TIPS`.
THUMB = 0
INDEX = 1
MIDDLE = 2
RING = 3
LITTLE = 4
_FINGERS = (INDEX, MIDDLE, RING, LITTLE)

THUMB_ANGLES = slice(0, 5)
"""Among the chain's 21 angles: spread and flexion at the thumb's CMC, the same at its MCP, and flexion at its IP."""
# The columns of `finger_angles`.
FINGER_SPREAD = 0
_MCP_FLEXION = 1
_PIP_FLEXION = 2
_DIP_FLEXION = 3
FINGER_FLEXIONS = slice(_MCP_FLEXION, _DIP_FLEXION + 1)

# The states that a digit can be in.
_STRAIGHT = "s"
_BENT = "b"  # Into the palm.
_CURVED = "c"  # As far as the other curved digits.
_HOOKED = "h"
_OPPOSED = "o"
_PINCHING = "p"  # With the other pinching digits.
_FREE = "f"  # Anywhere within its limits.
_WILDCARDS = {
    "?": (_STRAIGHT, _BENT),
    "*": (_STRAIGHT, _BENT, _CURVED, _STRAIGHT, _BENT, _HOOKED, _FREE),
}
"""The states that each wildcard is drawn from. One that is listed twice is twice as likely."""

_FAMILY_TABLE = (  # The name, each digit's state from the thumb on, and how often the family is drawn.
    ("spread", "sssss", 3.5),
    ("grasp", "ccccc", 3.5),
    ("hold", "occcc", 1.0),
    ("one", "bsbbb", 1.0),
    ("two", "bssbb", 1.2),
    ("three", "bsssb", 1.5),
    ("four", "bssss", 1.2),
    ("point", "csbbb", 1.0),
    ("shoot", "ssbbb", 1.0),
    ("fist", "bbbbb", 1.5),
    ("hook", "bhbbb", 0.8),
    ("call", "sbbbs", 0.7),
    ("counting", "?????", 4.0),
    ("pinch", "ppsss", 2.0),
    ("closed pinch", "ppccc", 1.0),
    ("three-finger pinch", "ppp??", 0.5),
    ("beak", "pppbb", 0.8),
    ("middle pinch", "pspss", 1.0),
    ("ring pinch", "pssps", 1.0),
    ("little pinch", "psssp", 1.0),
    ("mixed", "*****", 3.5),
    ("free", "fffff", 1.7),
)
FAMILIES = {name: states for name, states, _weight in _FAMILY_TABLE}
"""The state of each digit, thumb first, in each family of poses."""
_FAMILY_NAMES = tuple(FAMILIES)
_FAMILY_WEIGHTS = np.array([weight for _name, _states, weight in _FAMILY_TABLE])
_FAMILY_CHANCES = _FAMILY_WEIGHTS / _FAMILY_WEIGHTS.sum()

# The spread of each finger, from the index to the little one.
_SPREADS_TOGETHER_RAD = np.radians([-3, 1, 1, 2])
_SPREADS_APART_RAD = np.radians([17, 2, -13, -32])
# A finger's flexion at its MCP, PIP and DIP.
_STRAIGHT_FLEXIONS_RAD = np.radians([0, 4, 2])
_BENT_FLEXIONS_RAD = np.radians([76, 98, 55])
_HOOKED_FLEXIONS_RAD = np.radians([8, 85, 55])
_THUMB_RANGES_RAD = {  # The lowest and highest of the `THUMB_ANGLES`.
    _STRAIGHT: np.radians([[-10, -18, -12, -10, -20], [35, 22, 8, 22, 20]]),
    _CURVED: np.radians([[0, -5, -12, 0, 0], [50, 35, 12, 35, 50]]),
    _OPPOSED: np.radians([[25, 5, -8, -5, -15], [50, 38, 18, 30, 40]]),
}
_HALF_CLOSED_THUMB_RAD = np.radians([25, 25, 0, 25, 25])  # Where inverse kinematics starts from, to close the thumb.
_THUMB_CLOSING_STEPS = 6  # Of inverse kinematics.
_THUMB_ON_FINGER_M = 0.018  # From the thumb's tip to the axis of the bone that it lies on.

_TRIES_PER_STATES = 8  # The same states are tried again, so that shapes that collide easily do not become rare.
_COLLISION_PALM_LENGTHS = 0.145  # Two bones collide if their axes are nearer than this.
_COLLISION_SAMPLES = (0.0, 0.4, 0.8)  # Where a bone is tested: 0 at its start, 1 at its end.


def finger_angles(angles: Array) -> Array:
    """Returns a view (4, 4) of the chain's angles (21,), with a row for each finger from the index on.

    The columns are the spread, and the flexion at the MCP, the PIP and the DIP.
    """
    return angles[THUMB_ANGLES.stop :].reshape(4, 4)


def finger_spreads(apart: float) -> Array:
    """Returns the fingers' spread angles (4,), from together where `apart` is 0 to wide apart where it is 1."""
    spreads: Array = _SPREADS_TOGETHER_RAD + apart * (_SPREADS_APART_RAD - _SPREADS_TOGETHER_RAD)
    return spreads


def random_pose(rng: np.random.Generator, shape: Array, family: str | None = None) -> Array:
    """Draws the angles (21,) of a pose from one of `FAMILIES`, or from any."""
    if not family:
        family = _FAMILY_NAMES[rng.choice(len(_FAMILY_NAMES), p=_FAMILY_CHANCES)]
    while True:
        states = [_resolve_wildcard(rng, state) for state in FAMILIES[family]]
        for _ in range(_TRIES_PER_STATES):
            angles = _draw_angles(rng, shape, states)
            if not collides(pose_chain(shape, angles)[0]):
                return angles


def _resolve_wildcard(rng: np.random.Generator, state: str) -> str:
    if state not in _WILDCARDS:
        return state
    choices = _WILDCARDS[state]
    return choices[rng.integers(len(choices))]


def _draw_angles(rng: np.random.Generator, shape: Array, states: list[str]) -> Array:
    """Draws angles (21,) that put each digit in its state. The digits may collide."""
    angles = rng.uniform(LOWER_LIMITS, UPPER_LIMITS)  # Free digits keep these.
    _pose_fingers(rng, finger_angles(angles), states)
    thumb_state = states[THUMB]
    if thumb_state in _THUMB_RANGES_RAD:
        angles[THUMB_ANGLES] = rng.uniform(*_THUMB_RANGES_RAD[thumb_state])
    angles = angles.clip(LOWER_LIMITS, UPPER_LIMITS)
    if thumb_state in (_BENT, _PINCHING):
        return _close_thumb(rng, shape, angles, states)
    return angles


def _pose_fingers(rng: np.random.Generator, fingers: Array, states: list[str]) -> None:
    """Puts each finger in its state, by changing `fingers` (4, 4), a view from `finger_angles`."""
    noise = rng.normal(size=fingers.shape)
    curved_flexions = rng.uniform((0.0, 0.1, 0.1), (0.9, 0.85, 0.8)) * rng.uniform(0.4, 1.0) * _BENT_FLEXIONS_RAD
    spreads = finger_spreads(rng.random())
    mcp_lean = rng.normal(2, 8) * np.pi / 180
    # Tendons tie the fingers together: beside a straight one, a finger often folds at its middle joint alone.
    held_back = [rng.random() < 0.5 and _is_beside_straight_finger(states, digit) for digit in _FINGERS]

    for row, digit in enumerate(_FINGERS):
        state = states[digit]
        finger = fingers[row]
        flexion_noise = noise[row, FINGER_FLEXIONS]
        if state == _STRAIGHT:
            finger[FINGER_FLEXIONS] = _STRAIGHT_FLEXIONS_RAD + (mcp_lean, 0, 0) + flexion_noise * (0.13, 0.09, 0.07)
        elif state == _BENT:
            finger[FINGER_FLEXIONS] = _BENT_FLEXIONS_RAD - (2 * abs(mcp_lean), 0, 0) + flexion_noise * (0.2, 0.17, 0.27)
            lost_flexion = rng.uniform(0.2, 0.9)
            if held_back[row]:
                finger[_MCP_FLEXION] -= lost_flexion
        elif state == _CURVED:
            finger[FINGER_FLEXIONS] = curved_flexions + flexion_noise * 0.12
        elif state == _HOOKED:
            finger[FINGER_FLEXIONS] = _HOOKED_FLEXIONS_RAD + flexion_noise * 0.2
        elif state == _PINCHING:
            finger[FINGER_FLEXIONS] = curved_flexions + 0.3 + flexion_noise * 0.2
        else:
            # Even in a free finger, one tendon bends both outer joints.
            finger[_DIP_FLEXION] = 0.6 * finger[_PIP_FLEXION] + 0.2 * noise[row, _DIP_FLEXION]
        spread_scale = max(0.25, 1 - finger[_MCP_FLEXION] / 1.3)  # A finger spreads less as its knuckle bends.
        finger[FINGER_SPREAD] = (spreads[row] + 0.05 * noise[row, FINGER_SPREAD]) * spread_scale


def _is_beside_straight_finger(states: list[str], digit: int) -> bool:
    """Tells whether this finger or one next to it is straight. The thumb does not count."""
    return _STRAIGHT in states[max(digit - 1, INDEX) : digit + 2]


def _close_thumb(rng: np.random.Generator, shape: Array, angles: Array, states: list[str]) -> Array:
    """Brings the thumb to the pinching fingertips, or lays it on the bent fingers, or folds it across the palm."""
    angles[THUMB_ANGLES] = _HALF_CLOSED_THUMB_RAD + rng.normal(0, 0.15, len(_HALF_CLOSED_THUMB_RAD))
    targets, frames, _ = pose_chain(shape, angles)
    pinching_tips = [TIPS[digit] for digit in _FINGERS if states[digit] == _PINCHING]
    bent_knuckles = [DIGIT_BASES[digit] for digit in (INDEX, MIDDLE, RING) if states[digit] == _BENT]
    moving_tips = [THUMB_TIP, *pinching_tips]

    if pinching_tips:
        meeting_point = 0.3 * targets[THUMB_TIP] + 0.7 * targets[pinching_tips].mean(axis=0)
        for tip in moving_tips:
            away = targets[tip] - meeting_point
            targets[tip] = meeting_point + away / np.linalg.norm(away) * rng.uniform(0.003, 0.012)
    elif bent_knuckles:
        nearest_two = bent_knuckles[:2]
        knuckle = nearest_two[rng.integers(len(nearest_two))]
        targets[THUMB_TIP] = _place_on_finger(rng, targets, frames, knuckle)
    else:
        knuckle = rng.choice((MIDDLE_MCP, RING_MCP, LITTLE_MCP))
        targets[THUMB_TIP] = shape[knuckle] + rng.uniform((-0.02, 0, -0.04), (0.005, 0.01, -0.018))

    weights = np.ones(JOINT_COUNT)
    for tip in moving_tips:
        weights[tip - 2 : tip] = 0  # The two joints before a moving tip have no target.
    _palm, closed_angles = reach(shape, np.eye(4), angles, targets, weights, _THUMB_CLOSING_STEPS)
    return closed_angles


def _place_on_finger(rng: np.random.Generator, joints: Array, frames: Array, knuckle: int) -> Array:
    """Draws a place (3,) for the thumb's tip on the back of a finger's middle bone, or beside that of the index."""
    pip = knuckle + 1
    dip = knuckle + 2
    _along_bone, toward_thumb, out_of_back = frames[pip].T
    is_beside = knuckle == INDEX_MCP and rng.random() < 0.5
    outward = toward_thumb if is_beside else out_of_back
    on_axis = joints[pip] + rng.random() * (joints[dip] - joints[pip])
    place: Array = on_axis + _THUMB_ON_FINGER_M * outward
    return place


@kernel
def collides(joints: Array) -> bool:
    """Tells whether a digit's two outer bones pass through another digit or the palm.

    The joints (21, 3) are in the palm frame.
    """
    palm_length = joints[MIDDLE_MCP, 0] - joints[WRIST, 0]
    least_distance = _COLLISION_PALM_LENGTHS * palm_length
    for tip in TIPS:
        for end in (tip - 1, tip):
            start = PARENTS[end]
            for share in _COLLISION_SAMPLES:
                point = joints[start] + share * (joints[end] - joints[start])
                for other in range(1, JOINT_COUNT):
                    if digit_of(other) == digit_of(tip):
                        continue
                    _, distance = along_segment(point, joints[PARENTS[other]], joints[other])
                    if distance < least_distance:
                        return True
    return False
