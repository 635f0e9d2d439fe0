"""How a hand is turned toward the camera."""

import numpy as np

from hand_tracker._util.arrays import Array
from hand_tracker._util.geometry import euler_zyx
from hand_tracker.synthesis.solids import random_rotation

FACING = np.array([[0.0, 1.0, 0.0], [-1.0, 0.0, 0.0], [0.0, 0.0, 1.0]])
"""Palm to camera, for a right hand with its fingers up and its palm toward the camera."""


def turned(roll: float, tilt: float, twist: float) -> Array:
    """From `FACING`: twist about the arm, tilt the fingers toward the camera, then roll about the line of sight."""
    rotation: Array = euler_zyx(roll, 0.0, tilt) @ euler_zyx(0.0, twist, 0.0) @ FACING
    return rotation


def paper_view(rng: np.random.Generator) -> Array:
    """Poudel's ranges (section 4), more often near their middles, where people hold their hands."""
    lowest, highest = np.radians([[-85, -30, -85], [85, 85, 85]])
    return turned(*rng.triangular(lowest, 0.0, highest))


def top_view(rng: np.random.Generator) -> Array:
    """The back of the hand from above, pointing any way: tilted by up to 45 degrees, twisted by up to 60."""
    roll, tilt, twist = np.radians(rng.uniform((-180, -45, 120), (180, 45, 240)))
    return turned(roll, tilt, twist)


def any_view(rng: np.random.Generator) -> Array:
    """Every rotation, and more often a palm that faces the camera."""
    if rng.random() < 0.3:
        rotation: Array = euler_zyx(rng.uniform(-np.pi, np.pi), 0.0, 0.0) @ paper_view(rng)
        return rotation
    return random_rotation(rng)


def random_wrist(rng: np.random.Generator) -> Array:
    """The forearm's turns (3,) about the palm's z, y and x."""
    return np.radians(rng.triangular((-30, -55, -15), (0, 5, 0), (30, 70, 15)))
