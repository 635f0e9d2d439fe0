"""What stands in front of a camera at home or at work: hands and their owners, tables, shelves, things and robots.

A layout is in the subject's frame: its origin is the subject, and z runs along the line of sight. Lengths are in
metres.
"""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from hand_tracker._util.arrays import Array
from hand_tracker._util.geometry import euler_zyx, rigid
from hand_tracker.synthesis.bodies import Body, random_body
from hand_tracker.synthesis.frame import TrueHand
from hand_tracker.synthesis.mesh import HandMesh, random_hand
from hand_tracker.synthesis.robots import random_robot
from hand_tracker.synthesis.solids import Solid, random_rotation, sheet
from hand_tracker.synthesis.things import random_thing


class Props(NamedTuple):
    """A stock to build layouts from, since making each of these takes longer than drawing it."""

    hands: list[HandMesh]
    things: list[Solid]
    robots: list[Solid]
    bodies: list[Body]


def random_props(rng: np.random.Generator, meshes: range, layouts: int) -> Props:
    """Makes enough props for about this many layouts."""
    return Props(
        hands=[random_hand(rng, meshes) for _ in range(layouts // 30 + 1)],
        things=[random_thing(rng) for _ in range(layouts // 5 + 4)],
        robots=[random_robot(rng) for _ in range(layouts // 20 + 1)],
        bodies=[random_body(rng) for _ in range(layouts // 50 + 1)],
    )


@dataclass
class Layout:
    """Solids, grouped by how well a sensor reads them, and the hands among them."""

    surfaces: list[Solid] = field(default_factory=list)
    things: list[Solid] = field(default_factory=list)
    bodies: list[Solid] = field(default_factory=list)
    limbs: list[Solid] = field(default_factory=list)
    """Hands with their forearms."""
    hands: list[TrueHand] = field(default_factory=list)
    elbow: Array | None = None
    """(3,): that of the first hand's arm, if it has one."""


def table_rotation(rng: np.random.Generator) -> Array:
    """Draws the rotation of a table or a wall, whose z is up from it. It is seen squarely, or at up to 80 degrees."""
    slant = rng.triangular(0, 0.5, 1.4)
    roll = rng.normal(0, rng.choice((0.15, 2.0)))
    rotation: Array = euler_zyx(roll, 0.0, np.pi - slant) @ euler_zyx(rng.normal(0, 0.5), 0.0, 0.0)
    return rotation


def add_table(
    rng: np.random.Generator, props: Props, layout: Layout, rotation: Array, points: Array, gap: float
) -> Array:
    """Adds a surface `gap` below `points` (n, 3), with things on it that keep clear of them. Returns its frame."""
    in_table = points @ rotation
    floor = in_table[:, 2].min() - gap
    table = rigid(rotation, floor * rotation[:, 2])
    half_sides = np.where(rng.random(4) < 0.25, rng.uniform(0.08, 0.4, 4), 0.9)
    layout.surfaces.append(sheet(-half_sides[:2], half_sides[2:]).moved(table))
    low_points = in_table[in_table[:, 2] < floor + 0.15, :2]
    for _ in range(rng.choice((0, 0, 1, 2, 4, 7))):
        thing = props.things[rng.integers(len(props.things))]
        place = rng.normal(0, 0.2, 2).clip(-half_sides[:2], half_sides[2:])
        radius = thing.vertices[:, :2].max()
        if np.linalg.norm(low_points - place, axis=1).min(initial=np.inf) > radius:
            layout.things.append(thing.moved(table @ _standing_at(rng, place)))
    return table


def _standing_at(rng: np.random.Generator, place: Array) -> Array:
    """Draws a transform (4, 4) that stretches a thing a little, turns it about z and stands it at (x, y)."""
    return rigid(euler_zyx(rng.uniform(0, 7), 0.0, 0.0) * rng.uniform(0.8, 1.2, 3), np.append(place, 0))


def add_thing(
    rng: np.random.Generator, props: Props, layout: Layout, middle: Array, rotation: Array | None = None
) -> Array:
    """Adds a thing about `middle`, turned any way unless there is a `rotation`. Returns some of its points (n, 3)."""
    thing = props.things[rng.integers(len(props.things))]
    turn = (random_rotation(rng) if rotation is None else rotation) @ _standing_at(rng, np.zeros(2))[:3, :3]
    layout.things.append(thing.moved(rigid(turn, middle - turn @ thing.vertices.mean(axis=0))))
    return layout.things[-1].vertices[::3]
