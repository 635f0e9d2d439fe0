"""Layouts with no hand in them, whose subject may be taken for one."""

import numpy as np

from hand_tracker._util.geometry import apply, euler_zyx, rigid
from hand_tracker.anatomy.joints import WRIST
from hand_tracker.synthesis.layout import Layout, Props, add_table, add_thing, table_rotation
from hand_tracker.synthesis.mesh import pose_mesh
from hand_tracker.synthesis.poses import random_pose
from hand_tracker.synthesis.solids import Solid, limb, random_direction, random_rotation, ripples
from hand_tracker.synthesis.subjects import cut_forearm
from hand_tracker.synthesis.surroundings import bent_arm, furniture
from hand_tracker.synthesis.things import open_box


def empty_layout(rng: np.random.Generator, props: Props) -> Layout:
    """Draws things, a robot, part of a person, or an empty glove."""
    layout = Layout()
    _SCENES[rng.integers(len(_SCENES))](rng, props, layout)
    return layout


def _things_on_a_table(rng: np.random.Generator, props: Props, layout: Layout) -> None:
    rotation = table_rotation(rng)
    points = add_thing(rng, props, layout, np.zeros(3), rotation)
    table = add_table(rng, props, layout, rotation, points, gap=0.0)
    for _ in range(rng.choice((0, 0, 1, 2, 4))):  # These touch it, or are heaped on it.
        add_thing(
            rng,
            props,
            layout,
            apply(table, rng.normal((0, 0, 0.05), (0.08, 0.08, 0.03))),
            rng.choice((rotation, random_rotation(rng))),
        )


def _things_in_a_bin(rng: np.random.Generator, props: Props, layout: Layout) -> None:
    """Adds a tote or a shelf that is open toward the camera, with things in it."""
    half_sides = rng.uniform((0.1, 0.09, 0.05), (0.3, 0.22, 0.2))
    rotation = euler_zyx(rng.normal(0, 0.3), rng.normal(0, 0.35), np.pi + rng.normal(0, 0.35))
    subject = half_sides * rng.uniform((-1, -1, 0.3), (1, 1, 2))
    frame = rigid(rotation, -rotation @ subject)
    layout.things.append(open_box(half_sides, wall=rng.uniform(0.002, 0.015)).moved(frame))
    add_thing(rng, props, layout, rng.normal(0, 0.03, 3))
    for _ in range(rng.integers(6)):
        add_thing(rng, props, layout, apply(frame, half_sides * rng.uniform((-0.8, -0.8, 0.2), (0.8, 0.8, 1.5))))


def _robot_at_work(rng: np.random.Generator, props: Props, layout: Layout) -> None:
    """Adds a robot whose tool, or another part, is the subject."""
    robot = props.robots[rng.integers(len(props.robots))]
    table = table_rotation(rng)
    is_over_table = rng.random() < 0.45
    rotation = random_rotation(rng)
    if is_over_table:
        rotation = (
            table @ euler_zyx(rng.uniform(0, 7), rng.normal(0, 0.7), np.pi) @ euler_zyx(rng.uniform(0, 7), 0.0, 0.0)
        )
    subject = np.array([0, 0, -rng.uniform(0, 0.08)])
    if rng.random() < 0.2:
        subject = robot.vertices[rng.integers(len(robot.vertices))]
    stretch = rotation * rng.uniform(0.8, 1.15)
    layout.things.append(robot.moved(rigid(stretch, -stretch @ subject)))
    if is_over_table:
        add_table(rng, props, layout, table, np.zeros((1, 3)), gap=0.04 + rng.exponential(0.08))


def _part_of_a_person(rng: np.random.Generator, props: Props, layout: Layout) -> None:
    """Adds a person whose head, shoulder, elbow, knee or foot is the subject, or just two limbs that meet there."""
    if rng.random() < 0.2:
        layout.bodies += bent_arm(rng, np.zeros(3))
    else:
        body = props.bodies[rng.integers(len(props.bodies))]
        rotation = euler_zyx(rng.normal(0, 0.4), 0.0, rng.normal(0.2, 0.5)) @ euler_zyx(0.0, rng.normal(0, 1.2), 0.0)
        rotation *= rng.uniform(0.75, 1.08)
        subject = body.landmarks[rng.integers(len(body.landmarks))]
        layout.bodies.append(body.solid.moved(rigid(rotation, (0, 0, 0.04) - rotation @ subject)))
    if rng.random() < 0.25:
        add_table(rng, props, layout, table_rotation(rng), np.zeros((1, 3)), gap=rng.uniform(0.06, 0.35))


def _things_in_the_air(rng: np.random.Generator, props: Props, layout: Layout) -> None:
    """Adds things that hang, or whose support gives no reading, or the corner of a piece of furniture."""
    if rng.random() < 0.25:
        layout.things.append(furniture(rng, np.zeros(3)))
    else:
        add_thing(rng, props, layout, np.zeros(3))
    for _ in range(rng.choice((0, 0, 1, 3))):
        add_thing(rng, props, layout, rng.normal(0, 0.1, 3))
    if rng.random() < 0.3:  # A lamp's arm, a stand or a handle.
        radius = rng.uniform(0.005, 0.03)
        layout.things.append(limb(np.zeros(3), random_direction(rng) * rng.uniform(0.2, 0.6), radius, radius))


def _empty_glove(rng: np.random.Generator, props: Props, layout: Layout) -> None:
    """Adds a glove that lies flat and creased on a table."""
    mesh = props.hands[rng.integers(len(props.hands))]
    vertices, joints = pose_mesh(mesh, random_pose(rng, mesh.shape, "spread"), np.zeros(3))
    vertices, faces = cut_forearm(rng, Solid(vertices, mesh.faces), joints[WRIST])
    creases = rng.uniform(0.0005, 0.002) * ripples(rng, vertices, wavelength=0.06)
    vertices[:, 2] = rng.uniform(0.08, 0.25) * vertices[:, 2] + creases
    table = table_rotation(rng)
    rotation = table @ euler_zyx(rng.uniform(0, 7), 0.0, rng.choice((0, np.pi)))
    glove = Solid(vertices - joints.mean(axis=0) * (1, 1, 0), faces).moved(rigid(rotation, np.zeros(3)))
    layout.things.append(glove)
    add_table(rng, props, layout, table, glove.vertices[faces[::9, 0]], gap=-0.002)


_SCENES = (
    *[_things_on_a_table] * 8,
    *[_robot_at_work] * 8,
    *[_things_in_the_air] * 5,
    *[_part_of_a_person] * 4,
    *[_things_in_a_bin] * 3,
    _empty_glove,
)
