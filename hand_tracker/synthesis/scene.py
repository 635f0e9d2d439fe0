"""A person in a room, holding out a hand: registered depth and colour."""

import numpy as np

from hand_tracker.arrays import Array
from hand_tracker.camera import Camera
from hand_tracker.synthesis.raster import rasterize
from hand_tracker.synthesis.solids import Solid, ellipsoid, limb

_LIGHTEST_SKIN, _DARKEST_SKIN = np.array([[240.0, 200, 175], [70, 45, 35]])


class Scene:
    """Everything but the hand stands still, and is drawn once."""

    def __init__(self, rng: np.random.Generator, camera: Camera, body: Array) -> None:
        """`body` (3,) is the top of the person's chest."""
        self._camera = camera
        self._skin = _LIGHTEST_SKIN + rng.random() * (_DARKEST_SKIN - _LIGHTEST_SKIN)
        self._shirt = rng.uniform((20, 60, 90), (110, 150, 200))
        self._depth = np.zeros((camera.height, camera.width), np.float32)
        self._paint = np.zeros((camera.height, camera.width, 3), np.uint8)
        wall = body[2] + rng.uniform(0.7, 1.5)
        furniture = [
            ellipsoid((x, rng.uniform(0.5, 0.9), wall - 0.3), rng.uniform(0.2, (0.5, 0.8, 0.3)), squareness=1)
            for x in (rng.uniform(-1.4, -0.7), rng.uniform(0.7, 1.4))
        ]
        for solid, color in (
            (ellipsoid((0, 0, wall + 0.1), (8, 6, 0.1), squareness=1), rng.uniform(170, 215, 3)),
            (ellipsoid((0, 1.3, wall / 2 + 0.1), (8, 0.1, wall / 2), squareness=1), np.array([110, 105, 100])),
            *((piece, rng.uniform(60, 180, 3)) for piece in furniture),
            (ellipsoid(np.add(body, (0, 0.33, 0)), (0.2, 0.37, 0.11), squareness=0.45), self._shirt),
            (limb(body, np.add(body, (0, -0.1, 0)), 0.055, 0.05), self._skin),
            (ellipsoid(np.add(body, (0, -0.19, -0.02)), (0.078, 0.115, 0.095), squareness=0.1), self._skin),
        ):
            self._draw(solid, color, self._depth, self._paint)

    def render(self, hand: Solid, upper_arm: Solid) -> tuple[Array, Array]:
        """Clean float32 depth in metres, and RGB lit from the camera."""
        depth, paint = self._depth.copy(), self._paint.copy()
        self._draw(upper_arm, self._shirt, depth, paint)
        self._draw(hand, self._skin, depth, paint)
        slope = np.hypot(*np.gradient(depth)) * self._camera.fx / np.maximum(depth, 0.01)
        light = (0.45 + 0.55 / np.sqrt(1 + slope**2)).astype(np.float32)
        return depth, (paint * light[..., None]).astype(np.uint8)

    def _draw(self, solid: Solid, color: Array, depth: Array, paint: Array) -> None:
        before = depth.copy()
        rasterize(solid.vertices, solid.faces, self._camera.intrinsics, depth)
        paint[depth != before] = color
