"""A person whose hand follows a script, and where such a person can stand."""

from typing import NamedTuple

import numpy as np

from hand_tracker._util.arrays import Array
from hand_tracker._util.geometry import apply, euler_zyx, rigid
from hand_tracker.anatomy.joints import WRIST
from hand_tracker.hand import Side
from hand_tracker.synthesis.frame import TrueHand
from hand_tracker.synthesis.mesh import FOREARM_LENGTH_M, HandMesh, pose_mesh
from hand_tracker.synthesis.motion import Motion
from hand_tracker.synthesis.scene import HEAD, RIGHT_SHOULDER, Looks, Part
from hand_tracker.synthesis.solids import Solid, limb
from hand_tracker.synthesis.views import random_wrist

REFLECTIONS = {"right": np.eye(4), "left": np.diag([-1.0, 1.0, 1.0, 1.0])}
"""Everything is laid out for a right hand; these turn the layout into one for either side."""

_UPPER_ARM_LENGTH_M = 0.29
_ELBOW_TO_SHOULDER = np.array([0.15, -0.8, 0.6])  # A direction in the body's frame: inward, up and back.

# To test for occlusion, the upper arm and the trunk are reduced to balls.
_ARM_BALLS = 4
_ARM_BALL_RADIUS_M = 0.06
_TRUNK_BALL_RADIUS_M = 0.14
_TRUNK_BALL_CENTERS_M = np.array(  # In the body's frame: the head, then a column on each side of the trunk.
    [HEAD, (-0.1, 0.1, 0), (-0.1, 0.33, 0), (-0.1, 0.56, 0), (0.1, 0.1, 0), (0.1, 0.33, 0), (0.1, 0.56, 0)]
)
# The balls should stay out of a tapered tube about the line of sight, which has these radii at its ends.
_RADIUS_AT_CAMERA_M = 0.15
_RADIUS_AT_HAND_M = 0.12
_STANCE_TRIES = 60


class Moment(NamedTuple):
    """The moving parts of a scene at one instant, and the true hands among them."""

    parts: list[Part]
    hands: tuple[TrueHand, ...]


class Stance(NamedTuple):
    """How a person stands and holds their forearm. The fields are those of `Actor`."""

    wrist: Array
    body: Array


class Actor(NamedTuple):
    """A person who moves one hand. They are laid out for a right hand, in the camera's frame."""

    mesh: HandMesh
    looks: Looks
    angles: Motion
    """The joint angles (21,) over time, in radians."""
    palm: Motion
    """The palm-to-camera transform (4, 4) over time."""
    wrist: Array
    """The forearm's turns (3,) about the palm's z, y and x, in radians."""
    body: Array
    """The body-to-camera transform (4, 4)."""

    def arm(self, stamp: float, side: Side = "right") -> Moment:
        """Poses the arm at `stamp` seconds. The parts are the upper arm, then the hand with its forearm."""
        palm = self.palm(stamp)
        reflection = REFLECTIONS[side]
        palm_to_camera = reflection @ palm
        vertices, joints = pose_mesh(self.mesh, self.angles(stamp), self.wrist)
        hand = Part(Solid(vertices, self.mesh.faces), self.looks.hand).moved(palm_to_camera)

        upper_arm_ends = np.array([elbow_position(self.mesh, palm, self.wrist), apply(self.body, RIGHT_SHOULDER)])
        elbow, shoulder = apply(reflection, upper_arm_ends)
        upper_arm = Part(limb(elbow, shoulder, start_radius=0.05, end_radius=0.055), self.looks.shirt)

        true_hand = TrueHand(apply(palm_to_camera, joints), side)
        return Moment([upper_arm, hand], (true_hand,))


def elbow_position(mesh: HandMesh, palm: Array, wrist: Array) -> Array:
    """Returns where the forearm ends (3,), in the camera's frame."""
    elbow_to_wrist = euler_zyx(*wrist)[:, 0]
    return apply(palm, mesh.shape[WRIST] - FOREARM_LENGTH_M * elbow_to_wrist)


def body_behind(mesh: HandMesh, palm: Array, wrist: Array, up: Array) -> Array:
    """Returns the frame (4, 4) of a body that faces along the forearm, with its elbow a little forward.

    The body stands upright along `up`, as nearly as the forearm allows.
    """
    elbow = elbow_position(mesh, palm, wrist)
    back = _unit(elbow - palm[:3, 3])
    left = _unit(np.cross(-up, back))
    down = np.cross(back, left)
    rotation = np.c_[left, down, back]
    shoulder = elbow + _UPPER_ARM_LENGTH_M * rotation @ _unit(_ELBOW_TO_SHOULDER)
    return rigid(rotation, shoulder - rotation @ RIGHT_SHOULDER)


def upright_stance(chest: Array, wrist_bend_degrees: float) -> Stance:
    """Returns a stance that faces the camera from `chest` (3,), with the forearm turned about the palm's y."""
    return Stance(wrist=np.radians([0.0, wrist_bend_degrees, 0.0]), body=rigid(np.eye(3), chest))


def least_occluding_stance(rng: np.random.Generator, mesh: HandMesh, palms: list[Array]) -> Stance:
    """Draws stances that suit the first of `palms`, until one hides none of them. Failing that, it returns the best."""
    stances = []
    clearances = []
    for _ in range(_STANCE_TRIES):
        wrist = random_wrist(rng)
        up = rng.normal((0, -0.5, 0), 1.0)
        body = body_behind(mesh, palms[0], wrist, up)
        clearance = min(_clearance(palm[:3, 3], elbow_position(mesh, palm, wrist), body) for palm in palms)
        stances.append(Stance(wrist, body))
        clearances.append(clearance)
        if clearance > 0:
            break
    return stances[int(np.argmax(clearances))]


def _clearance(hand: Array, elbow: Array, body: Array) -> float:
    """Returns the metres by which the upper arm and the trunk miss the view of the hand; negative if they block it."""
    arm_centers = np.linspace(elbow, apply(body, RIGHT_SHOULDER), _ARM_BALLS)
    trunk_centers = apply(body, _TRUNK_BALL_CENTERS_M)
    centers = np.vstack([arm_centers, trunk_centers])
    radii = np.r_[np.full(len(arm_centers), _ARM_BALL_RADIUS_M), np.full(len(trunk_centers), _TRUNK_BALL_RADIUS_M)]

    # Where the line of sight comes nearest to each ball: 0 at the camera, 1 at the hand.
    along = (centers @ hand / (hand @ hand)).clip(0, 1)
    distances = np.linalg.norm(centers - along[:, None] * hand, axis=1)
    needed = radii + _RADIUS_AT_CAMERA_M + along * (_RADIUS_AT_HAND_M - _RADIUS_AT_CAMERA_M)
    return float((distances - needed).min())


def _unit(vector: Array) -> Array:
    unit: Array = vector / np.linalg.norm(vector)
    return unit
