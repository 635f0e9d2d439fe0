"""How a hand is turned toward the camera."""

import numpy as np

from hand_tracker.arrays import Array
from hand_tracker.geometry import euler_zyx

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


def random_wrist(rng: np.random.Generator) -> Array:
    """The forearm's turns (3,) about the palm's z, y and x."""
    return np.radians(rng.triangular((-30, -55, -15), (0, 5, 0), (30, 70, 15)))
