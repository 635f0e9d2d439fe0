"""Simple solids as meshes: what bodies, rooms and things that are not hands are built from."""

from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial import ConvexHull
from scipy.spatial.transform import Rotation

from hand_tracker._util.arrays import Array


class Solid(NamedTuple):
    """A closed mesh."""

    vertices: Array
    faces: Array


@cache
def _sphere() -> Solid:
    heights = np.linspace(-1, 1, 200)
    turns = np.arange(200) * np.pi * (3 - np.sqrt(5))
    points = np.c_[np.sqrt(1 - heights**2)[:, None] * np.c_[np.cos(turns), np.sin(turns)], heights]
    faces = ConvexHull(points).simplices.astype(np.int32)
    inward = np.linalg.det(points[faces]) < 0
    faces[inward] = faces[inward, ::-1]
    return Solid(points, faces)


def ellipsoid(center: ArrayLike, radii: ArrayLike, rotation: Array | None = None, squareness: float = 0.0) -> Solid:
    """An ellipsoid, which becomes a box as `squareness` goes from 0 to 1."""
    points, faces = _sphere()
    points = np.sign(points) * np.abs(points) ** (1 - squareness) * np.asarray(radii)
    return Solid((points if rotation is None else points @ rotation.T) + np.asarray(center), faces)


def cylinder(center: Array, radius: float, half_length: float, rotation: Array) -> Solid:
    """About the z axis of `rotation`, with slightly rounded rims."""
    points, faces = _sphere()
    girth = np.hypot(points[:, :1], points[:, 1:2]) + 1e-9
    ends = np.sign(points[:, 2:]) * abs(points[:, 2:]) ** 0.08
    return Solid(np.c_[points[:, :2] / girth**0.92 * radius, ends * half_length] @ rotation.T + center, faces)


def limb(start: Array, end: Array, start_radius: float, end_radius: float) -> Solid:
    """The hull of two spheres."""
    points, faces = _sphere()
    toward_end = (points @ (end - start) > 0)[:, None]
    return Solid(np.where(toward_end, end + end_radius * points, start + start_radius * points), faces)


def random_rotation(rng: np.random.Generator) -> Array:
    """Uniform over all rotations, (3, 3)."""
    rotation: Array = Rotation.from_quat(rng.normal(size=4)).as_matrix()
    return rotation
