"""Household and workshop things, made up at random.

Each stands on z = 0 with z up, about the z axis. Lengths are in metres.
"""

import numpy as np

from hand_tracker._util.arrays import Array
from hand_tracker._util.geometry import euler_zyx, rigid
from hand_tracker.synthesis.solids import (
    Solid,
    box,
    ellipsoid,
    lathe,
    limb,
    merged,
    random_direction,
    random_rotation,
    ripples,
    tube,
)

_TOPPLED_CHANCE = 0.3  # That a thing lies on its side, or is upside down.


def random_thing(rng: np.random.Generator) -> Solid:
    """Draws a thing of any kind, standing or toppled."""
    thing = _KINDS[rng.integers(len(_KINDS))](rng)
    if rng.random() < _TOPPLED_CHANCE:
        tilt = rng.choice((np.pi / 2, np.pi / 2, np.pi, rng.uniform(0, np.pi)))
        thing = thing.moved(rigid(euler_zyx(0.0, tilt, 0.0) @ euler_zyx(rng.uniform(0, 7), 0.0, 0.0), np.zeros(3)))
    low = thing.vertices.min(axis=0)
    high = thing.vertices.max(axis=0)
    middle_x, middle_y, _ = (low + high) / 2
    return Solid(thing.vertices - (middle_x, middle_y, low[2]), thing.faces)


def _log_uniform(rng: np.random.Generator, low: float, high: float) -> float:
    return float(low * (high / low) ** rng.random())


def _vessel(rng: np.random.Generator) -> Solid:
    """Draws a cup, mug, jug, bowl or pot, open at the top."""
    is_bowl = rng.random() < 0.35
    radius = rng.uniform(0.045, 0.12) if is_bowl else rng.uniform(0.025, 0.06)
    height = radius * (rng.uniform(0.25, 0.9) if is_bowl else rng.uniform(1.3, 3.5))
    foot = rng.uniform(0.3, 0.6) if is_bowl else rng.uniform(0.6, 1.1)
    shares = np.linspace(0, 1, 5)
    radii = radius * (foot + (1 - foot) * shares ** rng.uniform(0.4, 1) + rng.normal(0, 0.07) * np.sin(np.pi * shares))
    wall = rng.uniform(0.002, 0.007)
    outside = np.c_[radii, height * shares]
    inside = np.c_[radii - wall, wall + (height - wall) * shares][::-1]
    parts = [lathe(np.vstack([(0, 0), outside, inside, (0, wall)]))]
    if rng.random() < (0.15 if is_bowl else 0.6):
        turns = np.linspace(-np.pi / 2, np.pi / 2, 7)
        reach = rng.uniform(0.02, 0.045)
        path = np.c_[radii[2] + reach * np.cos(turns), np.zeros(7), height * (0.52 + 0.33 * np.sin(turns))]
        parts.append(tube(path, rng.uniform(0.004, 0.009)))
    if rng.random() < 0.2:  # Pens, brushes or cutlery stand in it.
        for _ in range(rng.integers(1, 7)):
            top = np.append(rng.normal(0, 0.7 * radius, 2), height + rng.uniform(0.03, 0.1))
            parts.append(tube(np.linspace((0, 0, 0.01), top, 2), rng.uniform(0.003, 0.009)))
    return merged(parts)


def _bottle(rng: np.random.Generator) -> Solid:
    """Draws a bottle, can, jar or spray, which may be flattened or have a head."""
    radius = rng.uniform(0.016, 0.052)
    height = radius * rng.uniform(1.5, 7)
    neck = radius * rng.uniform(0.25, 1)
    shoulder = rng.uniform(0.5, 0.85)
    waist = radius * rng.uniform(0.8, 1.05)
    radii = (0, radius, radius, waist, radius, (radius + neck) / 1.8, neck, neck, 0)
    heights = height * np.array([0, 0, 0.15, shoulder / 2, shoulder, shoulder + 0.06, shoulder + 0.12, 1, 1])
    vertices, faces = lathe(np.c_[radii, heights])
    flattening = rng.choice((1, rng.uniform(0.45, 1)))
    parts = [Solid(vertices * (rng.uniform(1, 1.3), flattening, 1), faces)]
    if rng.random() < 0.25:
        parts.append(ellipsoid((0.015, 0, height), rng.uniform((0.02, 0.01, 0.008), (0.05, 0.018, 0.025)), None, 0.5))
        parts.append(tube(np.linspace((0.03, 0, height), (0.045, 0, height - 0.05), 2), 0.005))
    return merged(parts)


def _carton(rng: np.random.Generator) -> Solid:
    """Draws a box, a book or a device, with sharp or rounded edges."""
    half_sides = np.array(
        [_log_uniform(rng, 0.02, 0.14), _log_uniform(rng, 0.008, 0.07), _log_uniform(rng, 0.01, 0.14)]
    )
    if rng.random() < 0.65:
        return box((0, 0, 0), half_sides)
    return ellipsoid((0, 0, 0), half_sides, squareness=rng.uniform(0.4, 0.9))


def open_box(half_sides: Array, wall: float) -> Solid:
    """Builds a tote, or one compartment of a shelf, that stands on z = 0 and is open toward +z."""
    x, y, z = half_sides
    walls = [box((0, 0, -wall), (x, y, wall))]
    for side in (-1, 1):
        walls.append(box((side * x, 0, z), (wall, y, z)))
        walls.append(box((0, side * y, z), (x, wall, z)))
    return merged(walls)


def _tray(rng: np.random.Generator) -> Solid:
    return open_box(rng.uniform((0.03, 0.03, 0.01), (0.14, 0.1, 0.07)), wall=rng.uniform(0.001, 0.004))


def _tool(rng: np.random.Generator) -> Solid:
    """Draws a handle or two, with a head across the end: a hammer, drill, brush, ladle or pair of pliers."""
    length = rng.uniform(0.07, 0.26)
    radius = rng.uniform(0.006, 0.022)
    head = np.array([0.0, 0.0, length])
    parts = [limb(np.zeros(3), head, radius, radius * rng.uniform(0.4, 1.2))]
    if rng.random() < 0.25:
        parts.append(limb(np.array([rng.uniform(0.03, 0.08), 0, 0]), head, radius, radius / 2))
    head_radii = rng.uniform((0.015, 0.004, 0.01), (0.1, 0.032, 0.045))
    rotation = euler_zyx(0.0, rng.normal(0, 0.3), 0.0)
    parts.append(ellipsoid(head + rng.normal(0, (0.015, 0, 0)), head_radii, rotation, rng.random()))
    if rng.random() < 0.4:
        parts.append(box((0.01, 0, 0), rng.uniform((0.02, 0.015, 0.01), (0.055, 0.04, 0.03))))
    return merged(parts)


def _toy(rng: np.random.Generator) -> Solid:
    """Draws a lump with a few others that stick out of it: a soft toy, a fruit, a teapot, a shoe or a casting."""
    radii = rng.uniform(0.02, (0.1, 0.06, 0.055))
    parts = [ellipsoid((0, 0, 0), radii, squareness=0.6 * rng.random() ** 2)]
    for _ in range(rng.integers(6)):
        root = radii * random_direction(rng) * 0.8
        if rng.random() < 0.5:
            parts.append(ellipsoid(root, rng.uniform(0.01, 0.045, 3), random_rotation(rng), rng.random()))
        else:
            end = root * rng.uniform(1.3, 2.3) + rng.normal(0, 0.015, 3)
            parts.append(limb(root, end, rng.uniform(0.008, 0.025), rng.uniform(0.005, 0.02)))
    return merged(parts)


def _crumpled(rng: np.random.Generator) -> Solid:
    """Draws a bag, a rag or a ball of paper."""
    turns = np.linspace(0, np.pi, 14)
    sphere = lathe(np.c_[np.sin(turns), -np.cos(turns)], sides=24)
    points = sphere.vertices * rng.uniform((0.035, 0.03, 0.01), (0.14, 0.1, 0.07))
    folds = ripples(rng, points, rng.uniform(0.08, 0.2)) + 0.5 * abs(ripples(rng, points, 0.05))
    return Solid(points * (1 + rng.uniform(0.06, 0.22) * folds[:, None]).clip(0.3, None), sphere.faces)


def cable(rng: np.random.Generator, start: Array, length: float, radius: float) -> Solid:
    """Draws a cable, a hose or a stalk that curves away from `start` (3,)."""
    steps = random_direction(rng) + rng.normal(0, rng.uniform(0.1, 0.5), (12, 3)).cumsum(axis=0)
    steps *= length / len(steps) / np.linalg.norm(steps, axis=1, keepdims=True)
    return tube(start + steps.cumsum(axis=0), radius)


def _tangle(rng: np.random.Generator) -> Solid:
    """Draws a few cables, or fruit in a bunch."""
    radius = _log_uniform(rng, 0.003, 0.018)
    return merged([cable(rng, np.zeros(3), rng.uniform(0.1, 0.35), radius) for _ in range(rng.integers(1, 5))])


def _plant(rng: np.random.Generator) -> Solid:
    """Draws leaves that fan out from a pot."""
    parts = [lathe([(0, -0.07), (0.03, -0.07), (0.045, 0), (0, 0)])]
    leaf_radii = rng.uniform((0.025, 0.006, 0.001), (0.09, 0.03, 0.005))
    for _ in range(rng.integers(3, 11)):
        rotation = euler_zyx(rng.uniform(0, 7), rng.uniform(-1.5, 0), rng.normal(0, 0.5))
        parts.append(ellipsoid(rotation[:, 0] * leaf_radii[0] * rng.uniform(1, 2), leaf_radii, rotation))
    return merged(parts)


def _fixture(rng: np.random.Generator) -> Solid:
    """Draws a plate with pegs, prongs or blocks on it: a rack, a clamp, a connector or a stack of parts."""
    half_sides = rng.uniform((0.02, 0.008, 0.004), (0.1, 0.06, 0.03))
    peg_half_sides = rng.uniform((0.003, 0.003, 0.01), (0.015, 0.02, 0.055))
    parts = [box((0, 0, 0), half_sides)]
    for x in np.linspace(-1, 1, rng.integers(1, 8)) * half_sides[0]:
        half_peg = peg_half_sides * rng.uniform(0.8, 1.2, 3)
        parts.append(box((x, rng.normal(0, 0.2) * half_sides[1], half_peg[2]), half_peg))
    return merged(parts)


_KINDS = (
    *[_vessel, _carton] * 3,
    *[_bottle, _tool, _toy, _crumpled] * 2,
    *[_tray, _tangle, _plant, _fixture],
)
