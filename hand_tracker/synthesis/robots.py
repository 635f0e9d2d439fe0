"""Robot arms, made up at random. The tool's tip is at the origin and points along +z. Lengths are in metres."""

import numpy as np

from hand_tracker._util.arrays import Array
from hand_tracker._util.geometry import euler_zyx, rigid
from hand_tracker.synthesis.solids import Solid, box, cylinder, ellipsoid, lathe, limb, merged, random_rotation, tube
from hand_tracker.synthesis.things import cable, random_thing

_HOLDING_CHANCE = 0.4
_LINKS = 4
_QUARTER_TURN = euler_zyx(0.0, np.pi / 2, 0.0)


def random_robot(rng: np.random.Generator) -> Solid:
    """Draws an arm with a tool, which may hold something."""
    tool, length = _TOOLS[rng.integers(len(_TOOLS))](rng)
    parts = [*tool, *_arm(rng, np.array([0, 0, -length]))]
    if rng.random() < _HOLDING_CHANCE:
        thing = random_thing(rng)
        centred = Solid(thing.vertices - thing.vertices.mean(axis=0), thing.faces)
        parts.append(centred.moved(rigid(random_rotation(rng), rng.normal((0, 0, 0.015), 0.012))))
    return merged(parts)


def _jaws(rng: np.random.Generator) -> tuple[list[Solid], float]:
    """Draws a gripper with two to four straight or jointed jaws. Like the other tools, it returns its length too."""
    jaw_length = rng.uniform(0.035, 0.12)
    body_radii = rng.uniform((0.025, 0.015, 0.02), (0.1, 0.045, 0.055))
    parts = [ellipsoid((0, 0, -jaw_length - body_radii[2]), body_radii, squareness=rng.uniform(0.4, 1))]
    half_opening = rng.uniform(0.004, 0.055)
    knuckle = half_opening + rng.choice((0, rng.uniform(0, 0.03)))
    root = min(knuckle, body_radii[0])
    path = np.array([(root, 0, -jaw_length - 0.01), (knuckle, 0, -jaw_length / 2), (half_opening, 0, 0)])
    jaw = tube(path, rng.uniform(0.006, 0.015) * np.array([1.2, 1.1, rng.uniform(0.5, 1)]), sides=4)
    for turn in np.linspace(0, 2 * np.pi, rng.choice((2, 2, 2, 2, 3, 3, 4)), endpoint=False):
        parts.append(jaw.moved(rigid(euler_zyx(turn, 0.0, 0.0), np.zeros(3))))
    return parts, jaw_length + 2 * body_radii[2]


def _rod(rng: np.random.Generator) -> tuple[list[Solid], float]:
    """Draws a suction cup, a probe or a nozzle, on a rod."""
    length = rng.uniform(0.06, 0.45)
    radius = rng.uniform(0.004, 0.016)
    cup = radius * rng.uniform(0.5, 2.5)
    return [lathe([(0, -length), (radius, -length), (radius, -0.02), (cup, 0), (0, 0)], sides=10)], length


def _flange(rng: np.random.Generator) -> tuple[list[Solid], float]:
    """Draws a bare wrist, or one with a block or a cone on it."""
    length = rng.uniform(0.01, 0.14)
    base, tip = rng.uniform((0.025, 0.008), (0.06, 0.05))
    return [lathe([(0, -length), (base, -length), (tip, 0), (0, 0)], sides=rng.choice((4, 14)))], length


def _arm(rng: np.random.Generator, flange: Array) -> list[Solid]:
    """Draws links from the flange (3,) back toward the base: rounded castings, tubes with drums, or beams."""
    style = rng.choice(("casting", "tube", "beam"), p=(0.45, 0.35, 0.2))
    radius = rng.uniform(0.018, 0.05)
    parts = []
    if rng.random() < 0.3:  # A camera.
        parts.append(box(np.add(flange, (0, radius + 0.02, 0)), rng.uniform(0.012, (0.06, 0.025, 0.025))))
    if rng.random() < 0.35:
        parts.append(cable(rng, np.add(flange, (radius, 0, 0)), rng.uniform(0.15, 0.5), rng.uniform(0.003, 0.012)))
    start = flange
    frame = np.eye(3)
    for link in range(_LINKS):
        length = rng.uniform(0.05, 0.16) if link < 2 else rng.uniform(0.15, 0.42)
        end = start - length * frame[:, 2]
        middle = (start + end) / 2
        if style == "casting":
            parts.append(limb(start - radius * frame[:, 2], end, radius, radius * rng.uniform(0.75, 1.2)))
            parts.append(ellipsoid(end, radius * rng.uniform(1.0, 1.6, 3), frame, rng.uniform(0, 0.5)))
        elif style == "tube":
            parts.append(cylinder(middle, radius * rng.uniform(0.7, 1), length / 2, frame))
            parts.append(cylinder(end, 1.1 * radius, radius * rng.uniform(1.1, 2), frame @ _QUARTER_TURN))
        else:
            parts.append(box((0, 0, 0), (*rng.uniform(0.4, 1, 2) * radius, length / 2)).moved(rigid(frame, middle)))
            parts.append(box((0, 0, 0), radius * rng.uniform(0.7, 1.4, 3)).moved(rigid(frame, end)))
        start = end + rng.choice((0, 1.5 * radius)) * frame[:, 0]
        frame = frame @ euler_zyx(0.0, 0.0, rng.normal(0, 0.85)) @ euler_zyx(rng.uniform(0, 7), 0.0, 0.0)
        radius *= rng.uniform(1, 1.25)
    return parts


_TOOLS = (_jaws, _jaws, _jaws, _rod, _flange)
