"""How a hand is turned toward the camera. A view is a palm-to-camera rotation (3, 3)."""

from collections.abc import Callable

import numpy as np

from hand_tracker._util.arrays import Array
from hand_tracker._util.geometry import euler_zyx
from hand_tracker.synthesis.solids import random_rotation

View = Callable[[np.random.Generator], Array]
"""Draws the rotation (3, 3) of a palm."""

FACING = np.array([[0.0, 1.0, 0.0], [-1.0, 0.0, 0.0], [0.0, 0.0, 1.0]])
"""The view of a right hand with its fingers up and its palm toward the camera."""

# The ranges of roll, tilt and twist in Poudel's section 4.
_PAPER_LOWEST_RAD = np.radians([-85, -30, -85])
_PAPER_HIGHEST_RAD = np.radians([85, 85, 85])
_FACING_CHANCE = 0.3  # That `any_view` takes a view from those ranges, and rolls it any way.


def turned(roll: float, tilt: float, twist: float) -> Array:
    """Returns the view that three turns, in radians, make of `FACING`.

    The hand twists about the arm, tilts its fingers toward the camera, and then rolls about the line of sight.
    """
    rotation: Array = euler_zyx(roll, 0.0, tilt) @ euler_zyx(0.0, twist, 0.0) @ FACING
    return rotation


def paper_view(rng: np.random.Generator) -> Array:
    """Draws a view from Poudel's ranges (section 4), more often near `FACING`, where people hold their hands."""
    roll, tilt, twist = rng.triangular(_PAPER_LOWEST_RAD, 0.0, _PAPER_HIGHEST_RAD)
    return turned(roll, tilt, twist)


def top_view(rng: np.random.Generator) -> Array:
    """Draws a view of the back of the hand, pointing any way: tilted by up to 45 degrees, twisted by up to 60."""
    roll, tilt, twist = np.radians(rng.uniform((-180, -45, 120), (180, 45, 240)))
    return turned(roll, tilt, twist)


def any_view(rng: np.random.Generator) -> Array:
    """Draws a view from all rotations, and more often one in which the palm faces the camera."""
    if rng.random() < _FACING_CHANCE:
        roll = rng.uniform(-np.pi, np.pi)
        rotation: Array = euler_zyx(roll, 0.0, 0.0) @ paper_view(rng)
        return rotation
    return random_rotation(rng)


def owners_view(rng: np.random.Generator) -> Array:
    """Draws the view from a person's own head: the fingers point away, and the back or the thumb's side shows."""
    roll = rng.uniform(-np.pi, np.pi)
    tilt, twist = np.radians(rng.normal((-20, 180), (20, 42)))
    return turned(roll, tilt, twist)


def reaching_view(rng: np.random.Generator) -> Array:
    """Draws a view in which the fingers point toward the camera, within about 40 degrees."""
    roll, twist = rng.uniform(-np.pi, np.pi, 2)
    return turned(roll, np.radians(rng.uniform(45, 90)), twist)


def everyday_view(rng: np.random.Generator) -> Array:
    """Draws from all rotations, and more often from those in which cameras usually see hands."""
    views = (any_view, paper_view, owners_view, reaching_view)
    return views[rng.choice(len(views), p=(0.42, 0.33, 0.18, 0.07))](rng)


def random_wrist(rng: np.random.Generator) -> Array:
    """Draws the forearm's turns (3,) about the palm's z, y and x, in radians."""
    degrees = rng.triangular(left=(-42, -65, -15), mode=(0, 5, 0), right=(58, 75, 15))
    return np.radians(degrees)
