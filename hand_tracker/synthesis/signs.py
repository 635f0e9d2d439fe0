"""Clips of the number signs, of hands at rest, and of a pinch."""

import numpy as np

from hand_tracker._util.arrays import Array
from hand_tracker._util.geometry import euler_zyx
from hand_tracker.anatomy.chain import LOWER_LIMITS, UPPER_LIMITS, pose_chain
from hand_tracker.anatomy.joints import INDEX_TIP, MIDDLE_MCP, MIDDLE_TIP, THUMB_TIP
from hand_tracker.synthesis.film import Clip
from hand_tracker.synthesis.motion import constant, ease
from hand_tracker.synthesis.poses import (
    FINGER_FLEXIONS,
    FINGER_SPREAD,
    THUMB_ANGLES,
    collides,
    finger_angles,
    finger_spreads,
    random_pose,
)
from hand_tracker.synthesis.staging import Distances, hovering, one_hand_clip, place_in_view, random_actor
from hand_tracker.synthesis.views import turned

SIGN_FAMILIES = {
    1: ("one",),
    2: ("two",),
    3: ("three", "pinch"),
    4: ("four",),
    5: ("spread",),
    6: ("call",),
    7: ("beak",),
    8: ("shoot",),
    9: ("hook",),
    10: ("fist",),
}
"""The families of poses that show each number."""
POINTING_SIGN = 1
OPEN_HAND_SIGN = 5
FIST_SIGN = 10
_BEAK_SIGN = 7
_THUMB_OUT_SIGNS = (5, 6, 8)  # In these, a signer holds the thumb well out.

PINCH_TIMES = (0.5, 1.3)
"""The seconds at which `pinching` begins to close, and to open."""
_PINCH_MOVE_SECONDS = 0.3  # How long it takes to close, or to open.

_DISTANCE_RANGE_M: Distances = (0.5, 1.0)
_THUMB_OUT_RANGE_RAD = np.radians([[8, -18, -8, -10, -20], [35, 4, 8, 10, 8]])  # Lowest and highest angles.
_LEAST_RESTING_GAP_M = 0.035  # Between the tips of thumb and index finger. A hand with less is pinching.


def sign_pose(rng: np.random.Generator, shape: Array, number: int | None) -> Array:
    """Draws the angles (21,) of a number sign, or of a hand at rest if `number` is None."""
    if number is None:
        return _resting_pose(rng, shape)
    while True:
        family = str(rng.choice(SIGN_FAMILIES[number]))
        angles = random_pose(rng, shape, family)
        if number in _THUMB_OUT_SIGNS:
            angles[THUMB_ANGLES] = rng.uniform(*_THUMB_OUT_RANGE_RAD)
        angles = angles.clip(LOWER_LIMITS, UPPER_LIMITS)
        joints = pose_chain(shape, angles)[0]
        if number == _BEAK_SIGN and _is_closed_to_fist(joints):
            continue
        if not collides(joints):
            return angles


def _is_closed_to_fist(joints: Array) -> bool:
    """Tells whether the index or middle fingertip is nearer the wrist than the knuckles are, along the palm's x."""
    return bool(min(joints[INDEX_TIP, 0], joints[MIDDLE_TIP, 0]) < joints[MIDDLE_MCP, 0])


def _resting_pose(rng: np.random.Generator, shape: Array) -> Array:
    """Draws the angles (21,) of a hand whose fingers are neither straight nor bent, and that does not pinch."""
    while True:
        angles = random_pose(rng, shape, "grasp")
        fingers = finger_angles(angles)
        flexions_degrees = rng.uniform((20, 28, 10), (45, 55, 30)) + rng.normal(0, 4, (4, 3))
        fingers[:, FINGER_FLEXIONS] = np.radians(flexions_degrees)
        fingers[:, FINGER_SPREAD] = finger_spreads(0.3 * rng.random())
        angles = angles.clip(LOWER_LIMITS, UPPER_LIMITS)
        joints = pose_chain(shape, angles)[0]
        pinches = np.linalg.norm(joints[THUMB_TIP] - joints[INDEX_TIP]) < _LEAST_RESTING_GAP_M
        if not collides(joints) and not pinches:
            return angles


def signing(rng: np.random.Generator, number: int | None, seconds: float = 0.4) -> Clip:
    """A sign is shown to the camera: tilted by up to 25 degrees, twisted by up to 45, and pointing any way."""
    tilt, twist = np.radians(rng.uniform((-25, -45), (25, 45)))
    roll = rng.uniform(-np.pi, np.pi)
    rotation = euler_zyx(roll, 0.0, 0.0) @ turned(0.0, tilt, twist)
    middle = place_in_view(rng, _DISTANCE_RANGE_M)
    actor = random_actor(rng, hovering(rng, rotation, middle, amount=0.5), seconds, "spread")
    angles = sign_pose(rng, actor.mesh.shape, number)
    return one_hand_clip(actor._replace(angles=constant(angles)), seconds)


def pinching(rng: np.random.Generator) -> Clip:
    """An open hand brings thumb and index finger together in 0.3 s, holds them there, and opens again."""
    seconds = 2
    roll, tilt, twist = rng.uniform((-0.5, -0.2, -0.8), (0.5, 0.4, 0.8))
    middle = place_in_view(rng, _DISTANCE_RANGE_M)
    palm = hovering(rng, turned(roll, tilt, twist), middle, amount=0.5)
    actor = random_actor(rng, palm, seconds, "spread")
    apart = sign_pose(rng, actor.mesh.shape, OPEN_HAND_SIGN)
    together = random_pose(rng, actor.mesh.shape, "pinch")
    closing_start, opening_start = PINCH_TIMES

    def angles(stamp: float) -> Array:
        closed = ease((stamp - closing_start) / _PINCH_MOVE_SECONDS)
        reopened = ease((stamp - opening_start) / _PINCH_MOVE_SECONDS)
        between: Array = apart + (closed - reopened) * (together - apart)
        return between

    return one_hand_clip(actor._replace(angles=angles), seconds)
