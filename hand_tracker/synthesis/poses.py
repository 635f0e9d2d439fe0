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
_UNDER = "u"  # A thumb that is out of sight from the back of the hand.
_ALONGSIDE = "a"  # A thumb that lies along the index finger's side.
_LEVEL = "l"  # Straight, but bent at the knuckle as far as the other level fingers.
_PINCHING = "p"  # With the other pinching digits.
_FREE = "f"  # Anywhere within its limits.
_WILDCARDS = {
    "?": (_STRAIGHT, _BENT),
    "+": (_BENT, _BENT, _UNDER, _ALONGSIDE, _CURVED),
    "*": (_STRAIGHT, _BENT, _CURVED, _STRAIGHT, _BENT, _HOOKED, _FREE),
}
"""The states that each wildcard is drawn from. One that is listed twice is twice as likely."""

_FAMILY_TABLE = (  # The name, each digit's state from the thumb on, and how often the family is drawn.
    ("spread", "sssss", 3.5),
    ("grasp", "ccccc", 3.5),
    ("hold", "occcc", 1.0),
    ("one", "bsbbb", 1.0),
    ("two", "bssbb", 2.5),
    ("three", "bsssb", 1.5),
    ("four", "bssss", 1.2),
    ("point", "+sbbb", 2.0),
    ("shoot", "ssbbb", 1.0),
    ("fist", "bbbbb", 2.0),
    ("loose fist", "+bbbb", 0.8),
    ("thumbs up", "sbbbb", 2.0),
    ("horns", "?sbbs", 0.8),
    ("flat", "assss", 1.2),
    ("cupped", "+llll", 1.0),
    ("relaxed", "acccc", 1.2),
    ("claw", "chhhh", 0.5),
    ("hook", "bhbbb", 0.8),
    ("call", "sbbbs", 0.7),
    ("counting", "?????", 4.0),
    ("counting loosely", "+????", 1.0),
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
_SPREADS_APART_RAD = np.radians([19, 2, -15, -36])
_OWN_SPREAD_RAD = (0.04, 0.07, 0.13)  # Standard deviations of each finger's own spread. One is chosen for the hand.
_WIDEST_LEAN_RAD = 0.15  # The outermost straight fingers may lean this much further.
_WIDEST_V_LEAN_RAD = 0.5  # The same, if only two are straight.
_AWKWARD_CHANCE = 0.1  # That states are kept in which the ring finger is straight beside a folded middle finger.
# A finger's flexion at its MCP, PIP and DIP.
_STRAIGHT_FLEXIONS_RAD = np.radians([0, 4, 2])
_BENT_FLEXIONS_RAD = np.radians([76, 98, 55])
_FOLDS_RAD = np.radians([[76, 98, 55], [88, 105, 60], [82, 100, 20]])  # Plain, clenched, and with the pads on the palm.
_HOOKED_FLEXIONS_RAD = np.radians([8, 85, 55])
_THUMB_RANGES_RAD = {  # The lowest and highest of the `THUMB_ANGLES`.
    _STRAIGHT: np.radians([[-15, -32, -15, -15, -35], [35, 20, 10, 20, 18]]),
    _CURVED: np.radians([[0, -5, -12, 0, 0], [50, 35, 12, 35, 50]]),
    _OPPOSED: np.radians([[25, 5, -8, -5, -15], [58, 45, 18, 30, 40]]),
    _UNDER: np.radians([[5, 38, -15, 5, 0], [45, 65, 15, 65, 70]]),
    _ALONGSIDE: np.radians([[-15, 12, -15, 0, -15], [18, 36, 10, 35, 35]]),
}
_HALF_CLOSED_THUMB_RAD = np.radians([25, 25, 0, 25, 25])  # Where inverse kinematics starts from, to close the thumb.
_THUMB_CLOSING_STEPS = 6  # Of inverse kinematics.
_THUMB_ON_FINGER_M = 0.018  # From the thumb's tip to the axis of the bone that it lies on.

_TRIES_PER_STATES = 8  # The same states are tried again, so that shapes that collide easily do not become rare.
_COLLISION_PALM_BREADTHS = 0.19  # Two bones collide if their axes are nearer than this.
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
        is_awkward = states[RING] == _STRAIGHT and states[MIDDLE] == _BENT
        if is_awkward and rng.random() > _AWKWARD_CHANCE:
            continue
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
    spreads += rng.choice(_OWN_SPREAD_RAD) * noise[:, FINGER_SPREAD]
    spreads = np.sort(spreads)[::-1] + _leans(rng, states)  # Sorted, so that no two fingers cross.
    mcp_lean = np.radians(rng.normal(1, 10))
    folded_flexions = _FOLDS_RAD[rng.integers(len(_FOLDS_RAD))]
    level_flexions = np.array([rng.uniform(0.2, 1.4), rng.uniform(0.0, 0.3), 0.05])
    # Tendons tie the fingers together: beside a straight one, a finger often folds at its middle joint alone.
    held_back = [rng.random() < 0.35 and _is_beside_straight_finger(states, digit) for digit in _FINGERS]

    for row, digit in enumerate(_FINGERS):
        state = states[digit]
        finger = fingers[row]
        flexion_noise = noise[row, FINGER_FLEXIONS]
        if state == _STRAIGHT:
            finger[FINGER_FLEXIONS] = _STRAIGHT_FLEXIONS_RAD + (mcp_lean, 0, 0) + flexion_noise * (0.13, 0.09, 0.07)
        elif state == _BENT:
            finger[FINGER_FLEXIONS] = folded_flexions - (abs(mcp_lean), 0, 0) + flexion_noise * (0.15, 0.14, 0.22)
            lost_flexion = rng.uniform(0.2, 0.9)
            if held_back[row]:
                finger[_MCP_FLEXION] -= lost_flexion
        elif state == _CURVED:
            finger[FINGER_FLEXIONS] = curved_flexions + flexion_noise * 0.12
        elif state == _LEVEL:
            finger[FINGER_FLEXIONS] = level_flexions + flexion_noise * 0.08
        elif state == _HOOKED:
            finger[FINGER_FLEXIONS] = _HOOKED_FLEXIONS_RAD + flexion_noise * 0.2
        elif state == _PINCHING:
            finger[FINGER_FLEXIONS] = curved_flexions + 0.3 + flexion_noise * 0.2
        else:
            # Even in a free finger, one tendon bends both outer joints.
            finger[_DIP_FLEXION] = 0.6 * finger[_PIP_FLEXION] + 0.2 * noise[row, _DIP_FLEXION]
        spread_scale = max(0.25, 1 - finger[_MCP_FLEXION] / 1.3)  # A finger spreads less as its knuckle bends.
        finger[FINGER_SPREAD] = spreads[row] * spread_scale


def _leans(rng: np.random.Generator, states: list[str]) -> Array:
    """Draws more spread (4,) for each straight finger that has a straight neighbour on one side only: away from it."""
    is_straight = np.array([False, *(state == _STRAIGHT for state in states[INDEX:]), False], float)
    away = is_straight[2:] - is_straight[:-2]
    widest = _WIDEST_V_LEAN_RAD if is_straight.sum() == 2 else _WIDEST_LEAN_RAD
    leans: Array = is_straight[1:-1] * away * widest * rng.random(len(_FINGERS)) ** 1.5
    return leans


def _is_beside_straight_finger(states: list[str], digit: int) -> bool:
    """Tells whether this finger or one next to it is straight. The thumb does not count."""
    return _STRAIGHT in states[max(digit - 1, INDEX) : digit + 2]


def _close_thumb(rng: np.random.Generator, shape: Array, angles: Array, states: list[str]) -> Array:
    """Brings the thumb to the pinching fingertips, or lays it on the bent fingers, or folds it across the palm."""
    angles[THUMB_ANGLES] = _HALF_CLOSED_THUMB_RAD + rng.normal(0, 0.2, len(_HALF_CLOSED_THUMB_RAD))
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
        knuckle = bent_knuckles[int(len(bent_knuckles) * rng.random() ** 1.5)]  # The nearer ones more often.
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
    palm_breadth = joints[INDEX_MCP, 1] - joints[LITTLE_MCP, 1]
    least_distance = _COLLISION_PALM_BREADTHS * palm_breadth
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
