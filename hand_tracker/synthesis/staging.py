"""What scripts are built from: unseen hands, places in view, and people who hold a hand there."""

from collections.abc import Callable, Iterable
from functools import cache

import numpy as np
from numpy.typing import ArrayLike

from hand_tracker._util.arrays import Array
from hand_tracker._util.geometry import euler_zyx, rigid
from hand_tracker.synthesis.actor import Actor, stand_clear
from hand_tracker.synthesis.film import Clip
from hand_tracker.synthesis.mesh import UNSEEN_MESHES, HandMesh, random_hand
from hand_tracker.synthesis.motion import Motion, gesturing, swaying
from hand_tracker.synthesis.poses import random_pose
from hand_tracker.synthesis.scene import KINECT, Part, person, random_looks
from hand_tracker.synthesis.solids import Solid

View = Callable[[np.random.Generator], Array]
Distances = tuple[float, float]

DISTANCES: Distances = (0.4, 1.2)
HALF_FIELD = np.array([KINECT.cx / KINECT.fx, KINECT.cy / KINECT.fy])
"""From the optical axis to the image's edges, at a depth of one metre."""
SWAY = np.array([0.06, 0.04, 0.04, 0.3, 0.3, 0.6])
"""Along the camera's x, y and z for each metre of depth, then radians about the palm's z, y and x."""

_HANDS = 64
_PALM_TO_MIDDLE = np.array([0.035, 0.0, -0.01])
_HAND_MARGIN = 0.17
_PROP_COLOR = np.array([130.0, 130, 135])


def unseen_hand(rng: np.random.Generator) -> HandMesh:
    """One of a fixed set, since building a hand costs more than drawing it."""
    return _unseen_hand(int(rng.integers(_HANDS)))


@cache
def _unseen_hand(index: int) -> HandMesh:
    return random_hand(np.random.default_rng(index), UNSEEN_MESHES)


def place_in_view(rng: np.random.Generator, distances: Distances) -> Array:
    """A point about which a swaying hand stays within the image."""
    z = rng.uniform(*distances)
    return np.append(rng.uniform(-1, 1, 2) * np.maximum((HALF_FIELD - SWAY[:2]) * z - _HAND_MARGIN, 0), z)


def palm_about(rotation: Array, middle: Array) -> Array:
    """The palm frame of a hand whose middle is at about `middle`."""
    return rigid(rotation, middle - rotation @ _PALM_TO_MIDDLE)


def hovering(rng: np.random.Generator, rotation: Array, middle: Array, amount: ArrayLike = 1.0) -> Motion:
    """A palm that sways by `amount` (one share or six) of `SWAY`."""
    sway = swaying(rng, SWAY * np.asarray(amount))
    return lambda stamp: palm_about(rotation @ euler_zyx(*sway(stamp)[3:]), middle + middle[2] * sway(stamp)[:3])


def cast(
    rng: np.random.Generator,
    palm: Motion,
    seconds: float,
    family: str | None = None,
    stance: tuple[Array, Array] | None = None,
) -> Actor:
    """Somebody to move the palm. They keep one pose of `family`, or else gesture.

    Without a `stance` (wrist and body), they stand wherever leaves the hand in view for `seconds`.
    """
    mesh, looks = unseen_hand(rng), random_looks(rng)
    pose = random_pose(rng, mesh.shape, family)
    angles = (lambda _: pose) if family or not seconds else gesturing(rng.spawn(1)[0], mesh.shape)
    palms = [palm(stamp) for stamp in np.linspace(0, seconds, 4 if seconds else 1)]
    return Actor(mesh, looks, angles, palm, *(stance or stand_clear(rng, mesh, palms)))


def props(solids: Iterable[Solid]) -> list[Part]:
    """Things, all grey."""
    return [Part(solid, _PROP_COLOR) for solid in solids]


def solo(actor: Actor, seconds: float, *furniture: Solid) -> Clip:
    """One person and one hand."""
    return Clip(seconds, actor.palm(0)[2, 3], person(actor.looks, actor.body) + props(furniture), actor.arm)
