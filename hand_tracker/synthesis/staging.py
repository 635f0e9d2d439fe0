"""What scripts are built from: unseen hands, places in view, and people who hold a hand there."""

from collections.abc import Iterable
from functools import cache

import numpy as np
from numpy.typing import ArrayLike

from hand_tracker._util.arrays import Array
from hand_tracker._util.geometry import euler_zyx, rigid
from hand_tracker.synthesis.actor import Actor, Stance, least_occluding_stance
from hand_tracker.synthesis.film import Clip
from hand_tracker.synthesis.mesh import UNSEEN_MESHES, HandMesh, random_hand
from hand_tracker.synthesis.motion import Motion, constant, gesturing, swaying
from hand_tracker.synthesis.poses import random_pose
from hand_tracker.synthesis.scene import KINECT, Part, person, random_looks
from hand_tracker.synthesis.solids import Solid

Distances = tuple[float, float]
"""The nearest and the farthest depth of a hand, in metres."""

DISTANCES: Distances = (0.4, 1.2)
"""Where a script puts a hand unless it is told otherwise."""
HALF_FIELD = np.array([KINECT.cx / KINECT.fx, KINECT.cy / KINECT.fy])
"""The metres from the optical axis to the image's edges in x and y, at a depth of one metre."""

_SWAY_SHIFT_PER_DEPTH = np.array([0.06, 0.04, 0.04])  # Amplitudes along the camera's x, y and z, as shares of depth.
_SWAY_TURN_RAD = np.array([0.3, 0.3, 0.6])  # Amplitudes about the palm's z, y and x.
_UNSEEN_HAND_COUNT = 64
_HAND_MIDDLE_M = np.array([0.035, 0.0, -0.01])  # In the palm frame.
_HAND_MARGIN_M = 0.17  # The least room between a hand's middle and the image's edges.
_OCCLUSION_CHECKS = 4  # The instants of a clip at which a stance should leave the hand in view.
_GREY_RGB = np.array([130.0, 130.0, 135.0])


def unseen_hand(rng: np.random.Generator) -> HandMesh:
    """Draws one of a fixed set of hands, since building a hand costs more than rendering it."""
    return _unseen_hand(int(rng.integers(_UNSEEN_HAND_COUNT)))


@cache
def _unseen_hand(index: int) -> HandMesh:
    return random_hand(np.random.default_rng(index), UNSEEN_MESHES)


def place_in_view(rng: np.random.Generator, distances: Distances) -> Array:
    """Draws a point (3,) in the camera's frame, about which a swaying hand stays within the image."""
    z = rng.uniform(*distances)
    largest_xy = np.maximum((HALF_FIELD - _SWAY_SHIFT_PER_DEPTH[:2]) * z - _HAND_MARGIN_M, 0)
    x, y = rng.uniform(-1, 1, 2) * largest_xy
    return np.array([x, y, z])


def palm_about(rotation: Array, middle: Array) -> Array:
    """Returns the palm frame (4, 4) of a hand with this rotation, whose middle is at about `middle`."""
    return rigid(rotation, middle - rotation @ _HAND_MIDDLE_M)


def hovering(rng: np.random.Generator, rotation: Array, middle: Array, amount: ArrayLike = 1.0) -> Motion:
    """Returns a palm frame (4, 4) that sways about a rotation and a place.

    `amount` scales the sway. It is one factor, or six: along the camera's x, y and z, then about the palm's z, y and x.
    """
    amplitudes = np.r_[_SWAY_SHIFT_PER_DEPTH, _SWAY_TURN_RAD] * np.asarray(amount)
    sway = swaying(rng, amplitudes)

    def palm(stamp: float) -> Array:
        shift_per_depth, turns = sway(stamp).reshape(2, 3)
        return palm_about(rotation @ euler_zyx(*turns), middle + middle[2] * shift_per_depth)

    return palm


def random_actor(
    rng: np.random.Generator,
    palm: Motion,
    seconds: float,
    family: str | None = None,
    stance: Stance | None = None,
) -> Actor:
    """Draws a person whose palm follows `palm`.

    They keep one pose if there is a `family` or if `seconds` is 0, and otherwise they gesture.
    Without a `stance`, they stand wherever leaves the hand in view for `seconds`.
    """
    mesh = unseen_hand(rng)
    looks = random_looks(rng)
    pose = random_pose(rng, mesh.shape, family)
    is_still = seconds == 0
    keeps_pose = bool(family) or is_still
    angles = constant(pose) if keeps_pose else gesturing(rng.spawn(1)[0], mesh.shape)
    if stance is None:
        stamps = np.zeros(1) if is_still else np.linspace(0, seconds, _OCCLUSION_CHECKS)
        stance = least_occluding_stance(rng, mesh, [palm(stamp) for stamp in stamps])
    return Actor(mesh, looks, angles, palm, stance.wrist, stance.body)


def grey_parts(solids: Iterable[Solid]) -> list[Part]:
    """Gives solids the colour of furniture, robots and held objects."""
    return [Part(solid, _GREY_RGB) for solid in solids]


def one_hand_clip(actor: Actor, seconds: float, *furniture: Solid) -> Clip:
    """Returns a clip in which the actor's arm moves, while their body and the furniture stand still."""
    first_palm_depth = actor.palm(0)[2, 3]
    fixed = person(actor.looks, actor.body) + grey_parts(furniture)
    return Clip(seconds, first_palm_depth, fixed, actor.arm)
