"""Layouts whose subject is a right hand, with its owner and whatever is about it."""

import numpy as np

from hand_tracker._util.arrays import Array
from hand_tracker._util.geometry import apply, euler_zyx, looking_at, rigid
from hand_tracker.anatomy.joints import INDEX_MCP, WRIST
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

_AT_WORK_CHANCE = 0.23  # That a hand reaches for, presses on or holds something at a table.
_FLAT_CHANCE = 0.11  # That it lies flat on a table, or against a wall. The others are in the air.
_PALM_UP_CHANCE = 0.35  # Among the flat ones.
_ARMLESS_CHANCE = 0.18  # That an empty hand shows no arm, as in a sleeve that gives no reading.
_FLAT_ARMLESS_CHANCE = 0.45  # The same, for a flat one. These are the hardest to tell from things.
_ANY_SECOND_HAND_CHANCE = 0.1
_PARTNER_CHANCE = 0.09  # That the other hand works beside it, nearly as its mirror image.
_UPPER_ARM_M = 0.29
_SHOULDER_TRIES = 5
_FLAT_FAMILIES = ("spread", "spread", "flat", "flat", "flat", "four", "relaxed")
_TABLE_FAMILIES = ("spread", "spread", "flat", "flat", "relaxed", "grasp", "point", "pinch", None, None)


def hand_layout(rng: np.random.Generator, props: Props, distance: float) -> Layout:
    """Draws a layout for a camera that is `distance` metres away."""
    layout = Layout()
    kind = rng.random()
    if kind < _AT_WORK_CHANCE:
        _hand_at_work(rng, props, layout, distance)
    elif kind < _AT_WORK_CHANCE + _FLAT_CHANCE:
        _flat_hand(rng, props, layout, distance)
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
    """Adds a hand that presses on a table, or reaches for or holds something just above it."""
    table = table_rotation(rng)
    is_holding = rng.random() < 0.55
    pitch = rng.triangular(-0.4, 0.2, 1.3)
    wrist = random_wrist(rng)
    family = _TABLE_FAMILIES[rng.integers(len(_TABLE_FAMILIES))]
    rotation = table @ euler_zyx(rng.uniform(-np.pi, np.pi), pitch, rng.normal(0.4, 0.75))
    if (rotation @ euler_zyx(*wrist))[:, 0] @ table[:, 2] > 0.1:  # The arm would come up through the table.
        wrist[1] = 0.3 - pitch
    points = _add_person(rng, props, layout, distance, rotation, wrist, family, is_holding)
    is_touching = rng.random() < 0.6
    gap = rng.uniform(-0.012, 0.004) if is_touching else rng.exponential(0.03)
    add_table(rng, props, layout, table, points, gap)


def _flat_hand(rng: np.random.Generator, props: Props, layout: Layout, distance: float) -> None:
    """Adds a hand whose fingers lie on a surface. The thumb may sink into it, since a real one would give way."""
    table = table_rotation(rng)
    pitch, roll = rng.normal(0, (0.07, 0.1))
    wrist = rng.normal((0, 0.15, 0), (0.2, 0.15, 0.05))
    if rng.random() < _PALM_UP_CHANCE:
        roll += np.pi
        wrist[1] = -wrist[1]
    rotation = table @ euler_zyx(rng.uniform(-np.pi, np.pi), pitch, roll)
    family = _FLAT_FAMILIES[rng.integers(len(_FLAT_FAMILIES))]
    points = _add_person(rng, props, layout, distance, rotation, wrist, family, False, _FLAT_ARMLESS_CHANCE)
    up = table[:, 2]
    floor = (layout.hands[0].joints[INDEX_MCP:] @ up).min() - rng.uniform(0.002, 0.02)
    add_table(rng, props, layout, table, points, gap=(points @ up).min() - floor)


def _add_person(
    rng: np.random.Generator,
    props: Props,
    layout: Layout,
    distance: float,
    rotation: Array,
    wrist: Array,
    family: str | None,
    is_holding: bool,
    armless_chance: float = _ARMLESS_CHANCE,
) -> Array:
    """Adds a right hand about the origin, with its arm and body. Returns points (n, 3) that a table must clear."""
    mesh = props.hands[rng.integers(len(props.hands))]
    held = None
    if is_holding:
        angles, held = random_grasp(rng, mesh.shape)
    else:
        angles = random_pose(rng, mesh.shape, family)
    is_armless = not is_holding and rng.random() < armless_chance
    hand, joints = _posed(rng, mesh, angles, wrist, is_armless)
    palm = rigid(rotation, -rotation @ joints.mean(axis=0))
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
    company = rng.random()
    if company < _ANY_SECOND_HAND_CHANCE:
        _add_any_second_hand(rng, mesh, layout, rotation, is_armless)
    elif company < _ANY_SECOND_HAND_CHANCE + _PARTNER_CHANCE:
        _add_partner(rng, mesh, layout, rotation, angles, is_armless)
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


def _posed(
    rng: np.random.Generator, mesh: HandMesh, angles: Array, wrist: Array, is_armless: bool
) -> tuple[Solid, Array]:
    """Returns a right hand and its joints (21, 3), in the palm frame."""
    vertices, joints = pose_mesh(mesh, angles, wrist)
    hand = Solid(vertices, mesh.faces)
    return cut_forearm(rng, hand, joints[WRIST]) if is_armless else hand, joints


def _add_any_second_hand(
    rng: np.random.Generator, mesh: HandMesh, layout: Layout, first_rotation: Array, is_armless: bool
) -> None:
    """Adds a hand that touches or overlaps the first, or is near it."""
    side: Side = "left" if rng.random() < 0.85 else "right"
    rotation = everyday_view(rng)
    if rng.random() < 0.5:
        rotation = euler_zyx(*rng.normal(0, (1.0, 0.25, 0.25))) @ first_rotation
    hand, joints = _posed(rng, mesh, random_pose(rng, mesh.shape), random_wrist(rng), is_armless)
    away = random_direction(rng) * (1, 1, 0.5)
    turn = REFLECTIONS[side][:3, :3] @ rotation
    _add_beside(layout, hand, TrueHand(joints, side), turn, away, nearest_m=rng.uniform(0.07, 0.16))


def _add_partner(
    rng: np.random.Generator, mesh: HandMesh, layout: Layout, first_rotation: Array, angles: Array, is_armless: bool
) -> None:
    """Adds a left hand next to the first, thumb to thumb or edge to edge. Half of the time it has the same pose."""
    if rng.random() < 0.5:
        angles = random_pose(rng, mesh.shape)
    hand, joints = _posed(rng, mesh, angles, 0.6 * random_wrist(rng), is_armless)
    away = first_rotation @ rng.normal((0, rng.choice((1, 1, -1)), 0), 0.2)
    away /= np.linalg.norm(away)
    mirror = np.eye(3) - 2 * np.outer(away, away)
    turn = euler_zyx(*rng.normal(0, 0.12, 3)) @ mirror @ first_rotation
    direction = away + rng.normal(0, 0.12, 3)
    _add_beside(layout, hand, TrueHand(joints, "left"), turn, direction, nearest_m=rng.uniform(0.05, 0.13))


def _add_beside(layout: Layout, hand: Solid, truth: TrueHand, turn: Array, direction: Array, nearest_m: float) -> None:
    """Turns a hand about its middle by `turn` (3, 3), and slides it along `direction` until it clears the first."""
    first_joints = layout.hands[0].joints
    for shift in np.outer(np.arange(nearest_m, 0.3, 0.01), direction / np.linalg.norm(direction)):
        palm = rigid(turn, shift - turn @ truth.joints.mean(axis=0))
        joints = apply(palm, truth.joints)
        if np.linalg.norm(joints[:, None] - first_joints, axis=2).min() > 0.012:
            layout.limbs.append(hand.moved(palm))
            layout.hands.append(TrueHand(joints, truth.side))
            return
