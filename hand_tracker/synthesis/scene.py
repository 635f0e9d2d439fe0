"""People, rooms and things, drawn in layers as registered depth and colour."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from hand_tracker._util.arrays import Array
from hand_tracker._util.geometry import apply
from hand_tracker.camera import Camera
from hand_tracker.synthesis.raster import rasterize
from hand_tracker.synthesis.solids import Solid, ellipsoid, limb

KINECT = Camera(640, 480, 525.0, 525.0, 319.5, 239.5)
LIGHTEST_SKIN, DARKEST_SKIN = np.array([[240.0, 200, 175], [70, 45, 35]])
HEAD, RIGHT_SHOULDER = np.array([[0, -0.19, -0.02], [-0.18, 0.06, 0]])
"""In the body's frame: origin at the top of the chest, x to the person's left, y down, z backward."""


class Part(NamedTuple):
    """A solid of one RGB colour."""

    solid: Solid
    color: Array

    def moved(self, transform: Array) -> Part:
        """By a (4, 4) transform, which may mirror."""
        vertices, faces = self.solid
        if np.linalg.det(transform) < 0:
            faces = np.ascontiguousarray(faces[:, ::-1])
        return Part(Solid(apply(transform, vertices), faces), self.color)


class Looks(NamedTuple):
    """A person's RGB colours. The hand's is that of the skin, or of a glove."""

    skin: Array
    shirt: Array
    hand: Array


class Scene(NamedTuple):
    """What has been drawn so far. Adding to a scene leaves it as it was, so what stands still is drawn once."""

    camera: Camera
    depth: Array
    """Clean float32 metres."""
    paint: Array | None
    """Unlit RGB, if colour is wanted."""

    @classmethod
    def empty(cls, camera: Camera, color: bool) -> Scene:
        size = camera.height, camera.width
        return cls(camera, np.zeros(size, np.float32), np.zeros((*size, 3), np.uint8) if color else None)

    def adding(self, parts: Iterable[Part]) -> Scene:
        depth, paint = self.depth.copy(), None if self.paint is None else self.paint.copy()
        for solid, color in parts:
            before = depth if paint is None else depth.copy()
            rasterize(solid.vertices, solid.faces, self.camera.intrinsics, depth)
            if paint is not None:
                paint[depth != before] = color
        return Scene(self.camera, depth, paint)

    def lit(self) -> Array:
        """RGB, lit from the camera."""
        slope = np.hypot(*np.gradient(self.depth)) * self.camera.fx / np.maximum(self.depth, 0.01)
        light = (0.45 + 0.55 / np.sqrt(1 + slope**2)).astype(np.float32)
        color: Array = (self.paint * light[..., None]).astype(np.uint8)
        return color


def random_looks(rng: np.random.Generator) -> Looks:
    """Any skin tone, and bare hands."""
    skin = LIGHTEST_SKIN + rng.random() * (DARKEST_SKIN - LIGHTEST_SKIN)
    return Looks(skin, rng.uniform((20, 60, 90), (110, 150, 200)), skin)


def room(rng: np.random.Generator, beyond: float) -> list[Part]:
    """A wall, the floor and furniture, for a person at a depth of `beyond` metres or less."""
    wall = beyond + rng.uniform(0.7, 1.5)
    furniture = [
        ellipsoid((x, rng.uniform(0.5, 0.9), wall - 0.3), rng.uniform(0.2, (0.5, 0.8, 0.3)), squareness=1)
        for x in (rng.uniform(-1.4, -0.7), rng.uniform(0.7, 1.4))
    ]
    return [
        Part(ellipsoid((0, 0, wall + 0.1), (8, 6, 0.1), squareness=1), rng.uniform(170, 215, 3)),
        Part(ellipsoid((0, 1.3, wall / 2 + 0.1), (8, 0.1, wall / 2), squareness=1), np.array([110, 105, 100])),
        *(Part(piece, rng.uniform(60, 180, 3)) for piece in furniture),
    ]


def person(looks: Looks, body_to_camera: Array) -> list[Part]:
    """Trunk, neck and head."""
    parts = (
        Part(ellipsoid((0, 0.33, 0), (0.2, 0.37, 0.11), squareness=0.45), looks.shirt),
        Part(limb(np.zeros(3), np.array([0, -0.1, 0]), 0.055, 0.05), looks.skin),
        Part(ellipsoid(HEAD, (0.078, 0.115, 0.095), squareness=0.1), looks.skin),
    )
    return [part.moved(body_to_camera) for part in parts]
