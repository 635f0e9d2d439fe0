"""People, rooms and things, drawn in layers as registered depth and colour. Lengths are in metres."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from hand_tracker._util.arrays import Array
from hand_tracker.camera import Camera
from hand_tracker.synthesis.raster import rasterize
from hand_tracker.synthesis.solids import Solid, ellipsoid, limb

KINECT = Camera(640, 480, 525.0, 525.0, 319.5, 239.5)

# The ends of the range of skin tones, as RGB.
LIGHTEST_SKIN = np.array([240.0, 200.0, 175.0])
DARKEST_SKIN = np.array([70.0, 45.0, 35.0])

# Places in the body's frame: origin at the top of the chest, x to the person's left, y down, z backward.
HEAD = np.array([0.0, -0.19, -0.02])
RIGHT_SHOULDER = np.array([-0.18, 0.06, 0.0])

_AMBIENT_LIGHT = 0.45  # The share of its colour that a surface shows when it is seen edge on.
_DIFFUSE_LIGHT = 0.55  # What it gains by facing the camera.
_FLOOR_RGB = np.array([110, 105, 100])


class Part(NamedTuple):
    """A solid of one RGB colour."""

    solid: Solid
    color: Array

    def moved(self, transform: Array) -> Part:
        """Returns this part moved by a (4, 4) transform, which may mirror it."""
        return Part(self.solid.moved(transform), self.color)


class Looks(NamedTuple):
    """A person's RGB colours. The hand's is that of the skin, or of a glove."""

    skin: Array
    shirt: Array
    hand: Array


class Scene(NamedTuple):
    """What has been drawn so far. Adding to a scene leaves it as it was, so what stands still is drawn once."""

    camera: Camera
    depth: Array
    """(height, width) float32 metres, without noise."""
    albedo: Array | None
    """(height, width, 3) uint8 RGB before lighting, or None if no colour is wanted."""

    @classmethod
    def empty(cls, camera: Camera, color: bool) -> Scene:
        """Returns a scene with nothing drawn in it."""
        depth = np.zeros((camera.height, camera.width), np.float32)
        albedo = np.zeros((camera.height, camera.width, 3), np.uint8) if color else None
        return cls(camera, depth, albedo)

    def adding(self, parts: Iterable[Part]) -> Scene:
        """Returns a copy of this scene with the parts drawn into it."""
        depth = self.depth.copy()
        if self.albedo is None:
            for solid, _color in parts:
                rasterize(solid.vertices, solid.faces, self.camera.intrinsics, depth)
            return Scene(self.camera, depth, None)

        albedo = self.albedo.copy()
        for solid, color in parts:
            depth_before = depth.copy()
            rasterize(solid.vertices, solid.faces, self.camera.intrinsics, depth)
            albedo[depth != depth_before] = color
        return Scene(self.camera, depth, albedo)

    def lit(self) -> Array:
        """Returns the uint8 RGB image, with Lambertian shading from a light at the camera."""
        slope = np.hypot(*np.gradient(self.depth)) * self.camera.fx / np.maximum(self.depth, 0.01)
        light = (_AMBIENT_LIGHT + _DIFFUSE_LIGHT / np.sqrt(1 + slope**2)).astype(np.float32)
        color: Array = (self.albedo * light[..., None]).astype(np.uint8)
        return color


def random_looks(rng: np.random.Generator) -> Looks:
    """Draws the colours of a person with any skin tone and bare hands."""
    skin = LIGHTEST_SKIN + rng.random() * (DARKEST_SKIN - LIGHTEST_SKIN)
    shirt = rng.uniform((20, 60, 90), (110, 150, 200))
    return Looks(skin, shirt, hand=skin)


def room(rng: np.random.Generator, beyond: float) -> list[Part]:
    """Builds a wall, the floor and furniture, for a person at a depth of `beyond` metres or less."""
    wall_depth = beyond + rng.uniform(0.7, 1.5)
    wall = ellipsoid(center=(0, 0, wall_depth + 0.1), radii=(8, 6, 0.1), squareness=1)
    floor = ellipsoid(center=(0, 1.3, wall_depth / 2 + 0.1), radii=(8, 0.1, wall_depth / 2), squareness=1)

    left_x = rng.uniform(-1.4, -0.7)
    right_x = rng.uniform(0.7, 1.4)
    furniture = []
    for x in (left_x, right_x):
        center = (x, rng.uniform(0.5, 0.9), wall_depth - 0.3)
        radii = rng.uniform(0.2, (0.5, 0.8, 0.3))
        furniture.append(ellipsoid(center, radii, squareness=1))

    parts = [Part(wall, color=rng.uniform(170, 215, 3)), Part(floor, _FLOOR_RGB)]
    for piece in furniture:
        parts.append(Part(piece, color=rng.uniform(60, 180, 3)))
    return parts


def person(looks: Looks, body_to_camera: Array) -> list[Part]:
    """Builds a trunk, a neck and a head, in the camera's frame."""
    trunk = Part(ellipsoid(center=(0, 0.33, 0), radii=(0.2, 0.37, 0.11), squareness=0.45), looks.shirt)
    neck = Part(limb(np.zeros(3), np.array([0, -0.1, 0]), start_radius=0.055, end_radius=0.05), looks.skin)
    head = Part(ellipsoid(HEAD, radii=(0.078, 0.115, 0.095), squareness=0.1), looks.skin)
    return [part.moved(body_to_camera) for part in (trunk, neck, head)]
