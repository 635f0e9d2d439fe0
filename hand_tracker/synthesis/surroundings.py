"""What shares a crop with a hand: a surface behind it, something beside it."""

import numpy as np

from hand_tracker._util.arrays import Array
from hand_tracker._util.geometry import euler_zyx, looking_at
from hand_tracker.synthesis.solids import Solid, cylinder, ellipsoid, limb, random_rotation


def surface_behind(rng: np.random.Generator, points: Array) -> Solid:
    """A table, wall, chest or head that `points` (camera frame) touch or nearly touch."""
    slant, direction = rng.uniform(0, 1.25), rng.uniform(0, 2 * np.pi)
    away = np.array([np.sin(slant) * np.cos(direction), np.sin(slant) * np.sin(direction), np.cos(slant)])
    middle = points.mean(axis=0)
    contact = middle + away * (((points - middle) @ away).max() + rng.exponential(0.012) - 0.002)
    frame = looking_at(away)
    if rng.random() < 0.3:
        radii = rng.uniform((0.075, 0.1, 0.09), (0.2, 0.3, 0.12))
        return ellipsoid(contact + away * radii[2] + frame[:, :2] @ rng.normal(0, 0.05, 2), radii, frame, 0.2)
    edge = frame[:, :2] @ rng.normal(0, 0.07, 2)
    return ellipsoid(contact + 0.02 * away + edge, (0.22, 0.22, 0.02), frame, 1.0)


def random_solid(rng: np.random.Generator, center: Array) -> Solid:
    """A bar, can, box or ball of about the size of a hand."""
    rotation, kind = random_rotation(rng), rng.random()
    if kind < 0.2:
        radius = rng.uniform(0.008, 0.055)
        return limb(center, center + rotation[0] * rng.uniform(0.05, 0.4), radius, radius * rng.uniform(0.8, 1.4))
    if kind < 0.35:
        return cylinder(center, rng.uniform(0.01, 0.06), rng.uniform(0.02, 0.15), rotation)
    radii = np.exp(rng.uniform(np.log((0.004, 0.015, 0.04)), np.log((0.08, 0.09, 0.25))))
    return ellipsoid(center, radii, rotation, rng.uniform(0.7, 1.0) if kind < 0.8 else rng.uniform(0, 0.4))


def furniture(rng: np.random.Generator, place: Array) -> Solid:
    """A board or a cupboard, with a face, an edge or a corner near `place`."""
    frame = looking_at(np.array([*rng.normal(0, 0.9, 2), 1.0])) @ euler_zyx(rng.uniform(0, np.pi), 0.0, 0.0)
    half = np.array([0.2, rng.uniform(0.03, 0.2), rng.choice((0.012, 0.02, 0.1))])
    return ellipsoid(place + frame @ (half * (*rng.uniform(0, 0.95, 2), 1)), half, frame, rng.uniform(0.8, 1.0))


def gripper(rng: np.random.Generator, center: Array, forward: Array | None = None) -> list[Solid]:
    """A robot's wrist with two or three jaws that reach `center`."""
    frame = random_rotation(rng) if forward is None else looking_at(forward)
    across, forward = frame[:, 0], frame[:, 2]
    jaw, opening = rng.uniform(0.04, 0.11), rng.uniform(0.008, 0.05)
    body = rng.uniform((0.035, 0.018, 0.025), (0.09, 0.04, 0.05))
    base = center - forward * (jaw + body[2])
    solids = [
        ellipsoid(base, body, frame, rng.uniform(0.5, 1.0)),
        cylinder(base - 0.2 * forward, rng.uniform(0.028, 0.045), 0.2, frame),
    ]
    thickness = rng.uniform((0.004, 0.008), (0.01, 0.014))
    jaws = [(-1, 0), (1, 0)] if rng.random() < 0.75 else [(-1, 0), (1, -0.02), (1, 0.02)]
    for side, shift in jaws:
        middle = center - forward * jaw / 2 + side * opening * across + shift * frame[:, 1]
        solids.append(ellipsoid(middle, (*thickness, jaw / 2 + 0.005), frame, 0.9))
    return solids


def head_and_shoulders(rng: np.random.Generator, face: Array) -> list[Solid]:
    """A head at any turn, with nose, ears, chin, neck and shoulders; `face` is near its surface."""
    frame = random_rotation(rng)
    radii = rng.uniform((0.068, 0.1, 0.085), (0.085, 0.125, 0.105))
    center = np.add(face, (0, 0, 0.06))

    def at(x: float, y: float, z: float) -> Array:
        place: Array = center + frame @ (radii * (x, y, z))
        return place

    return [
        ellipsoid(center, radii, frame, 0.1),
        limb(at(0, -0.05, -0.93), at(0, 0.25, -1.08), 0.008, 0.014),
        limb(at(0, 0.4, -0.2), at(0, 0.85, -0.62), 0.055, 0.024),
        *(ellipsoid(at(side, 0.05, 0.1), (0.012, 0.03, 0.018), frame) for side in (-1, 1)),
        limb(at(0, 0.5, 0.2), at(0, 1.5, 0.3), 0.05, 0.057),
        ellipsoid(at(0, 3.5, 0.3), (0.21, 0.25, 0.11), frame, 0.45),
    ]


def bent_arm(rng: np.random.Generator, elbow: Array) -> list[Solid]:
    """An elbow or a knee, with no hand in sight."""
    radius = rng.uniform(0.033, 0.06)
    return [
        limb(elbow, elbow + 0.3 * random_rotation(rng)[0], radius, radius * rng.uniform(0.7, 1.2)) for _ in range(2)
    ]
