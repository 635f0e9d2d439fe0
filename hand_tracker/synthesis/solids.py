"""Simple solids as meshes: what bodies, rooms and things that are not hands are built from."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial import ConvexHull

from hand_tracker._util.arrays import Array
from hand_tracker._util.geometry import apply, pose_matrix

_SPHERE_VERTICES = 200  # Ellipsoids, cylinders and limbs are this sphere, deformed.
_RIPPLE_WAVES = 6


class Solid(NamedTuple):
    """A closed triangle mesh."""

    vertices: Array
    """(n, 3) metres."""
    faces: Array
    """(m, 3) indices of vertices, anticlockwise from outside."""

    def moved(self, transform: Array) -> "Solid":
        """Returns this solid moved by a (4, 4) transform, which may stretch it or mirror it."""
        faces = self.faces
        if np.linalg.det(transform) < 0:
            faces = np.ascontiguousarray(faces[:, ::-1])  # Otherwise a mirror would turn the mesh inside out.
        return Solid(apply(transform, self.vertices), faces)


def merged(solids: Sequence[Solid]) -> Solid:
    """Returns several solids as one mesh."""
    starts = np.cumsum([0, *(len(solid.vertices) for solid in solids[:-1])])
    faces = [solid.faces + start for solid, start in zip(solids, starts, strict=True)]
    return Solid(np.vstack([solid.vertices for solid in solids]), np.vstack(faces).astype(np.int32))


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


@cache
def _grid_faces(rows: int, columns: int) -> Array:
    """Returns the triangles of a grid of vertices that is stored row by row. They face along column x row."""
    corners = np.arange(rows * columns, dtype=np.int32).reshape(rows, columns)[:-1, :-1].ravel()
    lower = np.c_[corners, corners + 1, corners + columns + 1]
    upper = np.c_[corners, corners + columns + 1, corners + columns]
    return np.vstack([lower, upper])


def lathe(profile: ArrayLike, sides: int = 16) -> Solid:
    """Turns a profile (n, 2) of radii and heights about the z axis. Its outside runs upward, and its inside down."""
    radii, heights = np.asarray(profile, float).T
    turns = np.linspace(0, 2 * np.pi, sides + 1) + np.pi / sides
    x = np.outer(radii, np.cos(turns))
    y = np.outer(radii, np.sin(turns))
    z = np.outer(heights, np.ones(sides + 1))
    return Solid(np.dstack([x, y, z]).reshape(-1, 3), _grid_faces(len(radii), sides + 1))


def box(center: ArrayLike, half_sides: ArrayLike) -> Solid:
    """Builds a box with sharp edges along the axes."""
    vertices, faces = lathe([(0, -1), (2**0.5, -1), (2**0.5, 1), (0, 1)], sides=4)
    return Solid(vertices * np.asarray(half_sides) + np.asarray(center), faces)


def sheet(low: Array, high: Array, cells: int = 8) -> Solid:
    """Builds a rectangle between two corners (x, y) that faces +z. Only its cells behind a camera go undrawn."""
    xs, ys = np.linspace(low, high, cells + 1).T
    x, y = np.meshgrid(xs, ys)
    return Solid(np.c_[x.ravel(), y.ravel(), np.zeros(x.size)], _grid_faces(cells + 1, cells + 1))


def tube(path: Array, radii: ArrayLike, sides: int = 8) -> Solid:
    """Builds a closed tube along a smooth path (n, 3), with one radius, or one for each of its points."""
    along = np.gradient(path, axis=0)
    least_used_axis = np.eye(3)[abs(along).sum(axis=0).argmin()]
    first = np.cross(along, least_used_axis)
    first /= np.linalg.norm(first, axis=1, keepdims=True)
    second = np.cross(along, first)
    second /= np.linalg.norm(second, axis=1, keepdims=True)
    turns = np.linspace(0, 2 * np.pi, sides + 1)[:, None]
    spokes = first[:, None] * np.cos(turns) + second[:, None] * np.sin(turns)
    rings = path[:, None] + np.reshape(radii, (-1, 1, 1)) * spokes
    caps = np.repeat(path[[0, -1], None], sides + 1, axis=1)
    return Solid(np.vstack([caps[:1], rings, caps[1:]]).reshape(-1, 3), _grid_faces(len(path) + 2, sides + 1))


def ripples(rng: np.random.Generator, points: Array, wavelength: float) -> Array:
    """Draws a smooth random field with a standard deviation of about 1, and returns its values (n,) at points."""
    frequencies = rng.normal(0, 2 * np.pi / wavelength / 3**0.5, (3, _RIPPLE_WAVES))
    phases = rng.uniform(0, 2 * np.pi, _RIPPLE_WAVES)
    field: Array = np.sin(points @ frequencies + phases).sum(axis=1) * (2 / _RIPPLE_WAVES) ** 0.5
    return field


def random_rotation(rng: np.random.Generator) -> Array:
    """Draws a rotation (3, 3), uniformly over all rotations."""
    return pose_matrix(rng.normal(size=7))[:3, :3]


def random_direction(rng: np.random.Generator) -> Array:
    """Draws a unit vector (3,), uniformly over all directions."""
    direction = rng.normal(size=3)
    unit: Array = direction / np.linalg.norm(direction)
    return unit
