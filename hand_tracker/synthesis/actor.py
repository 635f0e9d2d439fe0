"""A person whose hand follows a script, and where such a person can stand."""

from typing import NamedTuple

import numpy as np

from hand_tracker._util.arrays import Array
from hand_tracker._util.geometry import apply, euler_zyx, rigid
from hand_tracker.hand import Side
from hand_tracker.synthesis.frame import TrueHand
from hand_tracker.synthesis.mesh import HandMesh, pose_mesh
from hand_tracker.synthesis.motion import Motion
from hand_tracker.synthesis.scene import HEAD, RIGHT_SHOULDER, Looks, Part
from hand_tracker.synthesis.solids import Solid, limb
from hand_tracker.synthesis.views import random_wrist

REFLECTIONS = {"right": np.eye(4), "left": np.diag([-1.0, 1.0, 1.0, 1.0])}
"""Everything is laid out for a right hand; these turn the layout into one for either side."""

_FOREARM_LENGTH, _UPPER_ARM_LENGTH = 0.27, 0.29
_TRUNK = np.array([HEAD, *((x, y, 0) for x in (-0.1, 0.1) for y in (0.1, 0.33, 0.56))])  # balls of _TRUNK_RADIUS
_TRUNK_RADIUS, _ARM_RADIUS, _HAND_RADIUS = 0.14, 0.06, 0.12
_CAMERA_ROOM = 0.15
_TRIES = 60


class Moment(NamedTuple):
    """What moves, at one instant."""

    parts: list[Part]
    hands: tuple[TrueHand, ...]


class Actor(NamedTuple):
    """Laid out for a right hand, in the camera's frame."""

    mesh: HandMesh
    looks: Looks
    angles: Motion
    palm: Motion
    """(4, 4)."""
    wrist: Array
    """The forearm's turns (3,) about the palm's z, y and x."""
    body: Array
    """(4, 4)."""

    def arm(self, stamp: float, side: Side = "right") -> Moment:
        """The upper arm, then the hand with its forearm."""
        palm, reflection = self.palm(stamp), REFLECTIONS[side]
        vertices, joints = pose_mesh(self.mesh, self.angles(stamp), self.wrist)
        ends = apply(reflection, np.array([elbow(self.mesh, palm, self.wrist), apply(self.body, RIGHT_SHOULDER)]))
        hand = Part(Solid(vertices, self.mesh.faces), self.looks.hand).moved(reflection @ palm)
        upper_arm = Part(limb(ends[0], ends[1], 0.05, 0.055), self.looks.shirt)
        return Moment([upper_arm, hand], (TrueHand(apply(reflection @ palm, joints), side),))


def elbow(mesh: HandMesh, palm: Array, wrist: Array) -> Array:
    """Where the forearm ends."""
    return apply(palm, mesh.shape[0] - _FOREARM_LENGTH * euler_zyx(*wrist)[:, 0])


def body_behind(mesh: HandMesh, palm: Array, wrist: Array, up: Array) -> Array:
    """The frame (4, 4) of a body that faces along the forearm, upright along about `up`, its elbow a little forward."""
    joint = elbow(mesh, palm, wrist)
    back = _unit(joint - palm[:3, 3])
    left = _unit(np.cross(-up, back))
    down = np.cross(back, left)
    rotation = np.c_[left, down, back]
    shoulder = joint + _UPPER_ARM_LENGTH * rotation @ _unit(np.array([0.15, -0.8, 0.6]))
    return rigid(rotation, shoulder - rotation @ RIGHT_SHOULDER)


def stand_clear(rng: np.random.Generator, mesh: HandMesh, palms: list[Array]) -> tuple[Array, Array]:
    """A wrist and a body that suit the first of `palms`, and hide none of them from the camera if that can be done."""
    stances = []
    for _ in range(_TRIES):
        wrist = random_wrist(rng)
        body = body_behind(mesh, palms[0], wrist, rng.normal((0, -0.5, 0), 1.0))
        clearance = min(_clearance(palm[:3, 3], elbow(mesh, palm, wrist), body) for palm in palms)
        stances.append((clearance, wrist, body))
        if clearance > 0:
            break
    return max(stances, key=lambda stance: stance[0])[1:]


def _clearance(hand: Array, elbow: Array, body: Array) -> float:
    """Metres from the arm and the trunk to the line of sight to the hand, less the room that each needs."""
    balls = np.vstack([np.linspace(elbow, apply(body, RIGHT_SHOULDER), 4), apply(body, _TRUNK)])
    radii = np.r_[np.full(4, _ARM_RADIUS), np.full(len(_TRUNK), _TRUNK_RADIUS)]
    along = (balls @ hand / (hand @ hand)).clip(0, 1)
    needed = radii + _CAMERA_ROOM + along * (_HAND_RADIUS - _CAMERA_ROOM)
    return float((np.linalg.norm(balls - along[:, None] * hand, axis=1) - needed).min())


def _unit(vector: Array) -> Array:
    unit: Array = vector / np.linalg.norm(vector)
    return unit
