"""People without their hands, made up at random. They are in the body's frame of `scene`, in metres."""

from typing import NamedTuple

import numpy as np

from hand_tracker._util.arrays import Array
from hand_tracker._util.geometry import euler_zyx, rigid
from hand_tracker.synthesis.scene import HEAD, RIGHT_SHOULDER
from hand_tracker.synthesis.solids import Solid, ellipsoid, limb, merged, ripples


class Body(NamedTuple):
    """A person who lacks the right arm. The left hand is in a pocket or behind the back."""

    solid: Solid
    landmarks: Array
    """(n, 3): the parts that stick out as a hand does, such as the head, an elbow, a knee or a foot."""


def random_body(rng: np.random.Generator) -> Body:
    """Draws a standing or seated person of any build."""
    girth = rng.uniform(0.85, 1.25)
    left_shoulder = RIGHT_SHOULDER * (-1, 1, 1)
    elbow = left_shoulder + 0.29 * euler_zyx(rng.uniform(0.5, 1.5), rng.uniform(-0.3, 0.8), 0.0)[:, 0]
    parts = [
        ellipsoid((0, 0.33, 0), (0.18 * girth, 0.36, 0.11 * girth), squareness=rng.uniform(0.25, 0.5)),
        limb(RIGHT_SHOULDER, left_shoulder, 0.06, 0.06),
        limb(np.array([0, 0.03, 0.01]), np.array([0, -0.12, 0]), 0.058, 0.048),
        limb(left_shoulder, elbow, 0.052 * girth, 0.042 * girth),
        limb(elbow, np.array([0.1, 0.48, 0.03]), 0.042 * girth, 0.03),
    ]
    landmarks = [HEAD, HEAD, HEAD, elbow, elbow, left_shoulder]
    hip_flexion = rng.choice((0.1, 1.5))
    for side in (-1, 1):
        hip = np.array([0.09 * side, 0.6, 0])
        knee = hip + 0.42 * euler_zyx(np.pi / 2, hip_flexion + rng.normal(0, 0.15), 0.0)[:, 0]
        ankle = knee + rng.normal((0, 0.4, 0), 0.04)
        toes = ankle + rng.normal((0, 0.05, -0.16), 0.02)
        parts += [limb(hip, knee, 0.085, 0.055), limb(knee, ankle, 0.055, 0.035), limb(ankle, toes, 0.042, 0.028)]
    landmarks += [knee, toes]

    vertices, faces = merged(parts)
    for axis in range(3):  # Clothes hang unevenly.
        vertices[:, axis] += rng.uniform(0.001, 0.006) * ripples(rng, vertices, wavelength=0.15)
    turn = euler_zyx(*rng.normal(0, (0.15, 0.5, 0.25)))
    head = _head(rng).moved(rigid(turn, HEAD))
    return Body(merged([Solid(vertices, faces), head]), np.array(landmarks))


def _head(rng: np.random.Generator) -> Solid:
    """Draws a head about the origin, with a nose, a chin, ears and hair."""
    radii = rng.uniform((0.066, 0.098, 0.085), (0.085, 0.122, 0.105))
    parts = [
        ellipsoid((0, 0, 0), radii, squareness=0.1),
        limb(radii * (0, -0.05, -0.93), radii * (0, 0.25, -1.08), 0.008, 0.014),
        limb(radii * (0, 0.4, -0.2), radii * (0, 0.85, -0.62), 0.055, 0.024),
        *(ellipsoid(radii * (side, 0.05, 0.1), (0.012, 0.03, 0.018)) for side in (-1, 1)),
    ]
    hair = ellipsoid(radii * (0, -0.3, 0.2), radii * rng.uniform((0.9, 0.7, 0.9), (1.25, 1.0, 1.15)))
    tousle = 1 + 0.04 * ripples(rng, hair.vertices, wavelength=0.06)
    return merged([*parts, Solid(hair.vertices * tousle[:, None], hair.faces)])
