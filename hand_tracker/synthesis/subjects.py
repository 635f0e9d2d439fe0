"""The solids in front of the camera: a hand with what is around it, or something else."""

from typing import NamedTuple

import numpy as np

from hand_tracker._util.arrays import Array
from hand_tracker._util.geometry import apply, looking_at, rigid
from hand_tracker.synthesis.grasps import random_grasp
from hand_tracker.synthesis.mesh import HandMesh, pose_mesh
from hand_tracker.synthesis.poses import random_pose
from hand_tracker.synthesis.solids import Solid, ellipsoid, limb, random_rotation
from hand_tracker.synthesis.surroundings import (
    bent_arm,
    furniture,
    gripper,
    head_and_shoulders,
    random_solid,
    surface_behind,
)
from hand_tracker.synthesis.views import any_view, random_wrist


class PosedHand(NamedTuple):
    """In the camera frame. The first solid is the hand."""

    solids: list[Solid]
    joints: Array
    palm_to_camera: Array
    angles: Array


def posed_hand(
    rng: np.random.Generator, mesh: HandMesh, rotation: Array, middle: Array, family: str | None, crowded: bool
) -> PosedHand:
    """With its joints' mean at `middle`. A `crowded` hand holds something, is near a surface, or has a neighbour."""
    holding = crowded and family is None and rng.random() < 0.6
    angles, *held = random_grasp(rng, mesh.shape) if holding else (random_pose(rng, mesh.shape, family),)
    vertices, joints = pose_mesh(mesh, angles, random_wrist(rng))
    faces = mesh.faces
    if rng.random() < 0.2:  # a sleeve that gives no reading, or the image's border
        kept = (vertices - joints[0]) @ (1, *rng.normal(0, 0.25, 2)) > -rng.uniform(-0.01, 0.09)
        faces = faces[kept[faces[:, 0]]]
    palm = rigid(rotation, middle - rotation @ joints.mean(axis=0))
    solids = [Solid(vertices, faces), *held]
    solids = [Solid(apply(palm, solid.vertices), solid.faces) for solid in solids]
    if crowded and rng.random() < (0.35 if holding else 0.8):
        points = np.vstack([solid.vertices[::7] for solid in solids])
        solids.append(surface_behind(rng, points[np.linalg.norm(points - middle, axis=1) < 0.14]))
    elif crowded and (not holding or rng.random() < 0.2):
        away = random_rotation(rng)[0]
        beside = middle + away * rng.uniform(0.06, 0.12)
        solids += gripper(rng, beside, -away) if rng.random() < 0.6 else [random_solid(rng, beside + 0.04 * away)]
    return PosedHand(solids, apply(palm, joints), palm, angles)


def not_a_hand(rng: np.random.Generator, middle: Array) -> list[Solid]:
    """A gripper, a head, an arm, furniture or a heap of things about `middle`, sometimes on a surface."""
    kind = rng.random()
    if kind < 0.18:
        solids = gripper(rng, middle + rng.normal(0, 0.03, 3))
    elif kind < 0.33:
        return head_and_shoulders(rng, middle + rng.normal(0, 0.03, 3))
    elif kind < 0.41:
        solids = bent_arm(rng, middle + rng.normal(0, 0.04, 3))
    elif kind < 0.5:
        along, radius = 0.25 * random_rotation(rng)[0], rng.uniform(0.012, 0.03)
        solids = [limb(middle - along, middle + along, radius, radius + rng.uniform(0, 0.035))]
    elif kind < 0.68:
        return [furniture(rng, middle)]
    else:
        solids = [random_solid(rng, middle + rng.normal(0, 0.03, 3)) for _ in range(rng.choice((1, 1, 2, 2, 3, 5)))]
    if rng.random() < 0.25:
        solids.append(surface_behind(rng, middle + rng.normal(0, 0.02, (6, 3))))
    return solids


def cluttered_scene(
    rng: np.random.Generator, mesh: HandMesh | None, middle: Array
) -> tuple[list[Solid], PosedHand | None]:
    """Half a metre of a room about `middle`; and a hand there, with its own solids, if there is a `mesh`."""
    hand = posed_hand(rng, mesh, any_view(rng), middle, None, rng.random() < 0.4) if mesh else None
    solids = [] if hand else not_a_hand(rng, middle)
    for _ in range(rng.integers(3)):
        direction = random_rotation(rng)[0]
        direction[2] = abs(direction[2]) - 0.15  # seldom in front
        solids += not_a_hand(rng, middle + direction * rng.uniform(0.22, 0.35))
    if rng.random() < 0.55:  # a table or a wall
        frame = looking_at(np.array([*rng.normal(0, 1.0, 2), 1.0]))
        points = np.vstack([solid.vertices[::7] for solid in (hand.solids if hand else solids)[:2]]) - middle
        behind = (points[np.linalg.norm(points, axis=1) < 0.14] @ frame[:, 2]).max(initial=0) + rng.exponential(0.08)
        solids.append(
            ellipsoid(middle + frame @ (*rng.normal(0, 0.15, 2), behind + 0.02), (0.4, 0.4, 0.02), frame, 0.9)
        )
    return solids, hand
