"""Clips of the number signs, of hands at rest, and of a pinch. Each public function but the first is a `Script`."""

import numpy as np

from hand_tracker._util.arrays import Array
from hand_tracker._util.geometry import euler_zyx
from hand_tracker.anatomy.chain import LOWER_LIMITS, UPPER_LIMITS, pose_chain
from hand_tracker.synthesis.film import Clip
from hand_tracker.synthesis.motion import ease
from hand_tracker.synthesis.poses import SPREADS, collides, random_pose
from hand_tracker.synthesis.staging import Distances, cast, hovering, place_in_view, solo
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
"""The poses of each number sign."""
PINCH_TIMES = (0.5, 1.3)
"""When `pinching` begins to close, and to open."""

_DISTANCES: Distances = (0.5, 1.0)
_THUMB_OUT = np.radians([[8, -18, -8, -10, -20], [35, 4, 8, 10, 8]])


def sign_pose(rng: np.random.Generator, shape: Array, number: int | None) -> Array:
    """Angles (21,) of a number sign; or, for None, of a hand at rest, whose fingers are neither straight nor bent."""
    while True:
        if number is None:
            angles = random_pose(rng, shape, "grasp")
            curve = np.radians(rng.uniform((20, 28, 10), (45, 55, 30)) + rng.normal(0, 4, (4, 3)))
            angles[5:].reshape(4, 4)[:] = np.c_[SPREADS[0] + 0.3 * rng.random() * (SPREADS[1] - SPREADS[0]), curve]
        else:
            angles = random_pose(rng, shape, str(rng.choice(SIGN_FAMILIES[number])))
            if number in (5, 6, 8):  # a signer holds the thumb well out
                angles[:5] = rng.uniform(*_THUMB_OUT)
        angles = angles.clip(LOWER_LIMITS, UPPER_LIMITS)
        joints = pose_chain(shape, angles)[0]
        in_the_palm = number == 7 and joints[[8, 12], 0].min() < joints[9, 0]  # a beak that has become a fist
        pinches = number is None and np.linalg.norm(joints[4] - joints[8]) < 0.035
        if not (collides(joints) or in_the_palm or pinches):
            return angles


def signing(rng: np.random.Generator, number: int | None, seconds: float = 0.4) -> Clip:
    """A sign is shown to the camera: tilted by up to 25 degrees, twisted by up to 45, and pointing any way."""
    tilt, twist = np.radians(rng.uniform((-25, -45), (25, 45)))
    rotation = euler_zyx(rng.uniform(-np.pi, np.pi), 0.0, 0.0) @ turned(0.0, tilt, twist)
    actor = cast(rng, hovering(rng, rotation, place_in_view(rng, _DISTANCES), 0.5), seconds, "spread")
    angles = sign_pose(rng, actor.mesh.shape, number)
    return solo(actor._replace(angles=lambda _: angles), seconds)


def pinching(rng: np.random.Generator) -> Clip:
    """An open hand brings thumb and index finger together in 0.3 s, holds them there, and opens again."""
    rotation = turned(*rng.uniform((-0.5, -0.2, -0.8), (0.5, 0.4, 0.8)))
    actor = cast(rng, hovering(rng, rotation, place_in_view(rng, _DISTANCES), 0.5), 2, "spread")
    apart, together = sign_pose(rng, actor.mesh.shape, 5), random_pose(rng, actor.mesh.shape, "pinch")

    def angles(stamp: float) -> Array:
        closed = ease((stamp - PINCH_TIMES[0]) / 0.3) - ease((stamp - PINCH_TIMES[1]) / 0.3)
        between: Array = apart + closed * (together - apart)
        return between

    return solo(actor._replace(angles=angles), 2)
