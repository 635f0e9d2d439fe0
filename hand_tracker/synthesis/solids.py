"""Simple solids as meshes: what bodies, rooms and things that are not hands are built from."""

from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial import ConvexHull
from scipy.spatial.transform import Rotation

from hand_tracker._util.arrays import Array

_SPHERE_VERTICES = 200  # Every solid is this sphere, deformed.


class Solid(NamedTuple):
    """A closed triangle mesh."""

    vertices: Array
    """(n, 3) metres."""
    faces: Array
    """(m, 3) indices of vertices, anticlockwise from outside."""


@cache
def _sphere() -> Solid:
    """Builds the unit sphere on a Fibonacci lattice: each vertex is a golden angle further round than the last."""
    heights = np.linspace(-1, 1, _SPHERE_VERTICES)
    longitudes = np.arange(_SPHERE_VERTICES) * np.pi * (3 - np.sqrt(5))
    from_axis = np.sqrt(1 - heights**2)
    points = np.c_[from_axis * np.cos(longitudes), from_axis * np.sin(longitudes), heights]
    faces = ConvexHull(points).simplices.astype(np.int32)
    inward = np.linalg.det(points[faces]) < 0
    faces[inward] = faces[inward, ::-1]
    return Solid(points, faces)


def ellipsoid(center: ArrayLike, radii: ArrayLike, rotation: Array | None = None, squareness: float = 0.0) -> Solid:
    """Builds a superellipsoid, which goes from an ellipsoid to a box as `squareness` goes from 0 to 1."""
    points, faces = _sphere()
    points = np.sign(points) * np.abs(points) ** (1 - squareness) * np.asarray(radii)
    if rotation is not None:
        points = points @ rotation.T
    return Solid(points + np.asarray(center), faces)


def cylinder(center: Array, radius: float, half_length: float, rotation: Array) -> Solid:
    """Builds a cylinder about the z axis of `rotation`, with slightly rounded rims."""
    points, faces = _sphere()
    # The sphere's distances from the axis and its heights both go to the power 0.08, which brings most close to 1.
    from_axis = np.hypot(points[:, :1], points[:, 1:2]) + 1e-9
    xy = points[:, :2] / from_axis**0.92 * radius
    z = np.sign(points[:, 2:]) * abs(points[:, 2:]) ** 0.08 * half_length
    return Solid(np.c_[xy, z] @ rotation.T + center, faces)


def limb(start: Array, end: Array, start_radius: float, end_radius: float) -> Solid:
    """Builds a tapered capsule, which joins a sphere about `start` to one about `end`."""
    points, faces = _sphere()
    toward_end = (points @ (end - start) > 0)[:, None]
    return Solid(np.where(toward_end, end + end_radius * points, start + start_radius * points), faces)


def random_rotation(rng: np.random.Generator) -> Array:
    """Draws a rotation (3, 3), uniformly over all rotations."""
    rotation: Array = Rotation.from_quat(rng.normal(size=4)).as_matrix()
    return rotation


def random_direction(rng: np.random.Generator) -> Array:
    """Draws a unit vector (3,), uniformly over all directions."""
    direction: Array = random_rotation(rng)[0]
    return direction
