"""Layouts whose subject is a right hand, with its owner and whatever is about it."""

import numpy as np

from hand_tracker._util.arrays import Array
from hand_tracker._util.geometry import apply, euler_zyx, looking_at, rigid
from hand_tracker.anatomy.joints import WRIST
from hand_tracker.hand import Side
from hand_tracker.synthesis.actor import REFLECTIONS, elbow_position
from hand_tracker.synthesis.frame import TrueHand
from hand_tracker.synthesis.grasps import random_grasp
from hand_tracker.synthesis.layout import Layout, Props, add_table, add_thing, table_rotation
from hand_tracker.synthesis.mesh import HandMesh, pose_mesh
from hand_tracker.synthesis.poses import random_pose
from hand_tracker.synthesis.scene import RIGHT_SHOULDER
from hand_tracker.synthesis.solids import Solid, limb, random_direction
from hand_tracker.synthesis.subjects import cut_forearm
from hand_tracker.synthesis.views import everyday_view, random_wrist

_AT_WORK_CHANCE = 0.3  # That a hand is at a table, and not in the air.
_ARMLESS_CHANCE = 0.18  # That an empty hand shows no arm, as in a sleeve that gives no reading.
_SECOND_HAND_CHANCE = 0.13
_UPPER_ARM_M = 0.29
_SHOULDER_TRIES = 5
_FLAT_FAMILIES = ("spread", "spread", "flat", "flat", "relaxed")
_TABLE_FAMILIES = (*_FLAT_FAMILIES, "grasp", "point", "pinch", None, None)


def hand_layout(rng: np.random.Generator, props: Props, distance: float) -> Layout:
    """Draws a layout for a camera that is `distance` metres away."""
    layout = Layout()
    if rng.random() < _AT_WORK_CHANCE:
        _hand_at_work(rng, props, layout, distance)
    else:
        _hand_in_the_air(rng, props, layout, distance)
    return layout


def _hand_in_the_air(rng: np.random.Generator, props: Props, layout: Layout, distance: float) -> None:
    is_holding = rng.random() < 0.17
    points = _add_person(rng, props, layout, distance, everyday_view(rng), random_wrist(rng), None, is_holding)
    if rng.random() < 0.45:
        gap = rng.exponential(rng.choice((0.03, 0.15)))
        add_table(rng, props, layout, table_rotation(rng), points, gap)
    if rng.random() < 0.1:
        add_thing(rng, props, layout, random_direction(rng) * rng.uniform(0.1, 0.22))
    if rng.random() < 0.08:
        away = random_direction(rng)
        robot = props.robots[rng.integers(len(props.robots))]
        layout.things.append(robot.moved(rigid(looking_at(-away), away * rng.uniform(0.07, 0.18))))


def _hand_at_work(rng: np.random.Generator, props: Props, layout: Layout, distance: float) -> None:
    """Adds a hand that lies on a table, presses on it, or reaches for or holds something just above it."""
    table = table_rotation(rng)
    is_holding = rng.random() < 0.4
    is_flat = not is_holding and rng.random() < 0.45
    family: str | None
    if is_flat:
        pitch, roll = rng.normal(0, (0.07, 0.1))
        wrist = rng.normal((0, 0.2, 0), (0.2, 0.15, 0.05))
        family = _FLAT_FAMILIES[rng.integers(len(_FLAT_FAMILIES))]
    else:
        pitch = rng.triangular(-0.4, 0.2, 1.3)
        roll = rng.normal(0.4, 0.75)
        wrist = random_wrist(rng)
        family = _TABLE_FAMILIES[rng.integers(len(_TABLE_FAMILIES))]
    rotation = table @ euler_zyx(rng.uniform(-np.pi, np.pi), pitch, roll)
    if (rotation @ euler_zyx(*wrist))[:, 0] @ table[:, 2] > 0.1:  # The arm would come up through the table.
        wrist[1] = 0.3 - pitch
    points = _add_person(rng, props, layout, distance, rotation, wrist, family, is_holding)
    is_touching = is_flat or rng.random() < 0.6
    gap = rng.uniform(-0.012, 0.004) if is_touching else rng.exponential(0.03)
    add_table(rng, props, layout, table, points, gap)


def _add_person(
    rng: np.random.Generator,
    props: Props,
    layout: Layout,
    distance: float,
    rotation: Array,
    wrist: Array,
    family: str | None,
    is_holding: bool,
) -> Array:
    """Adds a right hand about the origin, with its arm and body. Returns points (n, 3) that a table must clear."""
    mesh = props.hands[rng.integers(len(props.hands))]
    held = None
    if is_holding:
        angles, held = random_grasp(rng, mesh.shape)
    else:
        angles = random_pose(rng, mesh.shape, family)
    vertices, joints = pose_mesh(mesh, angles, wrist)
    palm = rigid(rotation, -rotation @ joints.mean(axis=0))
    hand = Solid(vertices, mesh.faces)
    is_armless = not is_holding and rng.random() < _ARMLESS_CHANCE
    if is_armless:
        hand = cut_forearm(rng, hand, joints[WRIST])
    hand = hand.moved(palm)
    layout.limbs.append(hand)
    layout.hands.append(TrueHand(apply(palm, joints), "right"))

    points = hand.vertices[hand.faces[::9, 0]]
    if held:
        layout.things.append(held.moved(palm))
        points = np.vstack([points, layout.things[-1].vertices[::5]])
    if not is_armless:
        layout.elbow = elbow_position(mesh, palm, wrist)
        _add_body(rng, props, layout, distance, layout.elbow)
    if rng.random() < _SECOND_HAND_CHANCE:
        _add_second_hand(rng, mesh, layout, rotation, is_armless)
    return points


def _add_body(rng: np.random.Generator, props: Props, layout: Layout, distance: float, elbow: Array) -> None:
    """Adds an upper arm and a body: one that faces the camera from behind the hand, or one out of the way."""
    if elbow[2] > -0.08 and rng.random() < 0.45:
        heading = np.arctan2(elbow[1], elbow[0]) - np.pi / 2 + rng.normal(0, 0.5)
        rotation = euler_zyx(heading, rng.normal(0, 0.35), rng.normal(0, 0.2))
        shoulder = rotation @ rng.normal((0.05, -0.02, 0), (0.14, 0.12, 0))
        shoulder[2] = max(elbow[2], 0.1) + rng.uniform(0.06, 0.28)
    else:
        directions = elbow / np.linalg.norm(elbow) + rng.normal(0, 0.9, (_SHOULDER_TRIES, 3))
        shoulders = elbow + _UPPER_ARM_M * directions / np.linalg.norm(directions, axis=1, keepdims=True)
        clearances = np.hypot(shoulders[:, 0], shoulders[:, 1]) + shoulders[:, 2].clip(0, None)
        shoulder = shoulders[clearances.argmax()]
        rotation = looking_at(shoulder + rng.normal(0, 0.1, 3)) @ euler_zyx(rng.uniform(-np.pi, np.pi), 0.0, 0.0)
    radius = rng.uniform(0.03, 0.056)
    layout.bodies.append(limb(elbow, shoulder, radius, radius + 0.008))
    is_clear_of_camera = shoulder[2] > 0.1 or (np.hypot(*shoulder[:2]) > 0.3 and shoulder[2] > 0.25 - distance)
    if is_clear_of_camera:
        body = props.bodies[rng.integers(len(props.bodies))]
        layout.bodies.append(body.solid.moved(rigid(rotation, shoulder - rotation @ RIGHT_SHOULDER)))


def _add_second_hand(
    rng: np.random.Generator, mesh: HandMesh, layout: Layout, first_rotation: Array, is_armless: bool
) -> None:
    """Adds a hand that touches or overlaps the first, or is near it. It is often turned as the first's mirror image."""
    side: Side = "left" if rng.random() < 0.85 else "right"
    rotation = everyday_view(rng)
    if rng.random() < 0.5:
        rotation = euler_zyx(*rng.normal(0, (1.0, 0.25, 0.25))) @ first_rotation
    vertices, joints = pose_mesh(mesh, random_pose(rng, mesh.shape), random_wrist(rng))
    hand = Solid(vertices, mesh.faces)
    if is_armless:
        hand = cut_forearm(rng, hand, joints[WRIST])
    palm = REFLECTIONS[side] @ rigid(rotation, -rotation @ joints.mean(axis=0))
    hand = hand.moved(palm)
    joints = apply(palm, joints)

    away = random_direction(rng) * (1, 1, 0.5)
    away /= np.linalg.norm(away)
    first_joints = layout.hands[0].joints
    for shift in np.outer(np.arange(rng.uniform(0.07, 0.16), 0.3, 0.015), away):
        if np.linalg.norm((joints + shift)[:, None] - first_joints, axis=2).min() > 0.016:
            layout.limbs.append(Solid(hand.vertices + shift, hand.faces))
            layout.hands.append(TrueHand(joints + shift, side))
            return
