"""The solids in front of the camera: a hand with what is around it, or something else.

Lengths are in metres, in the camera's frame.
"""

from typing import NamedTuple

import numpy as np

from hand_tracker._util.arrays import Array
from hand_tracker._util.geometry import apply, rigid
from hand_tracker.anatomy.joints import WRIST
from hand_tracker.synthesis.grasps import random_grasp
from hand_tracker.synthesis.mesh import HandMesh, pose_mesh
from hand_tracker.synthesis.poses import random_pose
from hand_tracker.synthesis.solids import Solid, limb, random_direction
from hand_tracker.synthesis.surroundings import (
    bent_arm,
    furniture,
    gripper,
    head_and_shoulders,
    random_solid,
    surface_behind,
)
from hand_tracker.synthesis.views import random_wrist

_HOLDING_CHANCE = 0.6  # That a crowded hand holds something, if its pose is not prescribed.
_CUT_FOREARM_CHANCE = 0.2
_SUBJECT_RADIUS_M = 0.14  # A surface behind a subject is placed by the vertices this near to the subject's middle.
_VERTEX_STRIDE = 7  # It looks at only one vertex in this many.


class PosedHand(NamedTuple):
    """A right hand with what is close around it, and the truth about that hand."""

    solids: list[Solid]
    """The first is the hand."""
    joints: Array
    """(21, 3)."""
    palm_to_camera: Array
    """(4, 4)."""
    angles: Array
    """(21,) radians."""


def posed_hand(
    rng: np.random.Generator, mesh: HandMesh, rotation: Array, middle: Array, family: str | None, crowded: bool
) -> PosedHand:
    """Poses a hand at random, with the mean of its joints at `middle`.

    A `crowded` hand holds something, is near a surface, or has a neighbour.
    """
    holding = crowded and family is None and rng.random() < _HOLDING_CHANCE
    held_solids = []
    if holding:
        angles, held = random_grasp(rng, mesh.shape)
        held_solids.append(held)
    else:
        angles = random_pose(rng, mesh.shape, family)
    vertices, joints = pose_mesh(mesh, angles, random_wrist(rng))
    hand = Solid(vertices, mesh.faces)
    if rng.random() < _CUT_FOREARM_CHANCE:
        hand = cut_forearm(rng, hand, joints[WRIST])

    palm_to_camera = rigid(rotation, middle - rotation @ joints.mean(axis=0))
    solids = [Solid(apply(palm_to_camera, solid.vertices), solid.faces) for solid in (hand, *held_solids)]
    if crowded:
        solids += _neighbours(rng, solids, middle, holding)
    return PosedHand(solids, apply(palm_to_camera, joints), palm_to_camera, angles)


def cut_forearm(rng: np.random.Generator, hand: Solid, wrist: Array) -> Solid:
    """Cuts off the forearm of a hand in the palm frame, as the image's border or a sleeve without readings does."""
    slant_y, slant_z = rng.normal(0, 0.25, 2)
    kept_length = rng.triangular(-0.025, 0.0, 0.09)
    ahead_of_wrist = (hand.vertices - wrist) @ (1, slant_y, slant_z)
    is_vertex_kept = ahead_of_wrist > -kept_length
    is_face_kept = is_vertex_kept[hand.faces[:, 0]]
    return Solid(hand.vertices, hand.faces[is_face_kept])


def _neighbours(rng: np.random.Generator, solids: list[Solid], middle: Array, holding: bool) -> list[Solid]:
    """Draws a surface behind a hand's solids, or a gripper or an object beside them. A holding hand may get none."""
    surface_chance = 0.35 if holding else 0.8
    if rng.random() < surface_chance:
        return [surface_behind(rng, _vertices_near(solids, middle))]
    if holding and rng.random() >= 0.2:
        return []
    away = random_direction(rng)
    beside = middle + away * rng.uniform(0.06, 0.12)
    if rng.random() < 0.6:
        return gripper(rng, beside, -away)
    return [random_solid(rng, beside + 0.04 * away)]


def _vertices_near(solids: list[Solid], middle: Array) -> Array:
    """Returns a sample (n, 3) of the solids' vertices that lie within `_SUBJECT_RADIUS_M` of `middle`."""
    points = np.vstack([solid.vertices[::_VERTEX_STRIDE] for solid in solids])
    near: Array = points[np.linalg.norm(points - middle, axis=1) < _SUBJECT_RADIUS_M]
    return near


def not_a_hand(rng: np.random.Generator, middle: Array) -> list[Solid]:
    """Draws a gripper, a head, an arm, furniture or a heap of things about `middle`, sometimes on a surface."""
    kind = rng.random()
    if kind < 0.18:
        solids = gripper(rng, middle + rng.normal(0, 0.03, 3))
    elif kind < 0.33:
        return head_and_shoulders(rng, middle + rng.normal(0, 0.03, 3))
    elif kind < 0.41:
        solids = bent_arm(rng, middle + rng.normal(0, 0.04, 3))
    elif kind < 0.5:
        solids = [_straight_arm(rng, middle)]
    elif kind < 0.68:
        return [furniture(rng, middle)]
    else:
        count = rng.choice((1, 1, 2, 2, 3, 5))
        solids = [random_solid(rng, middle + rng.normal(0, 0.03, 3)) for _ in range(count)]
    if rng.random() < 0.25:
        contact_points = middle + rng.normal(0, 0.02, (6, 3))
        solids.append(surface_behind(rng, contact_points))
    return solids


def _straight_arm(rng: np.random.Generator, middle: Array) -> Solid:
    """Draws half a metre of a tapering limb that runs through `middle`."""
    middle_to_end = 0.25 * random_direction(rng)
    thin_radius = rng.uniform(0.012, 0.03)
    thick_radius = thin_radius + rng.uniform(0, 0.035)
    return limb(middle - middle_to_end, middle + middle_to_end, thin_radius, thick_radius)
