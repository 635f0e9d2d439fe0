"""Coarse views of cluttered scenes, with a hand or without: what the search for hands learns from."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from hand_tracker._util.arrays import Array
from hand_tracker._util.geometry import Intrinsics
from hand_tracker.synthesis.mesh import RENDERS_PER_SHAPE, TRAINING_MESHES, random_hand
from hand_tracker.synthesis.raster import rasterize
from hand_tracker.synthesis.sensor import random_sensor, sense, spoil
from hand_tracker.synthesis.subjects import cluttered_scene

_HALF_SIDE, _PIXEL = 64, 0.004
_DEPTH_SPREAD = 1.2  # the subject lies within this ratio of the view's distance


class RoomView(NamedTuple):
    """Half a metre square, at 4 mm a pixel at `distance`."""

    depth_mm: Array
    intrinsics: Intrinsics
    distance: float
    joints: Array | None


def room_views(rng: np.random.Generator, count: int) -> Iterator[RoomView]:
    """A little over half of them have a right hand near the middle."""
    for i in range(count):
        if i % RENDERS_PER_SHAPE == 0:
            mesh = random_hand(rng, TRAINING_MESHES)
        distance = rng.uniform(0.3, 1.5)
        middle = np.array([*rng.normal(0, 0.025, 2), distance * _DEPTH_SPREAD ** rng.uniform(-1, 1)])
        clutter, hand = cluttered_scene(rng, mesh if rng.random() < 0.55 else None, middle)
        intrinsics = (distance / _PIXEL, distance / _PIXEL, float(_HALF_SIDE), float(_HALF_SIDE))
        depth = np.zeros((2 * _HALF_SIDE + 1,) * 2, np.float32)
        for solid in clutter:
            rasterize(solid.vertices, solid.faces, intrinsics, depth)
        spoil(rng, depth)
        for solid in hand.solids if hand else ():
            rasterize(solid.vertices, solid.faces, intrinsics, depth)
        sensor = random_sensor(rng)
        in_coarse_pixels = {fault: getattr(sensor, fault) // 2 for fault in ("webbing", "smear", "bloat")}
        depth_mm = sense(
            depth, sensor._replace(wobble=0.7 * sensor.wobble, **in_coarse_pixels), int(rng.integers(2**31))
        )
        if rng.random() < 0.3:  # the image ends here; the search repeats its edge
            turned, edge = np.rot90(depth_mm, int(rng.integers(4))), round(len(depth) * rng.uniform(0.15, 0.4))
            turned[:edge] = turned[edge] * (rng.random() < 0.75)
        yield RoomView(depth_mm, intrinsics, distance, hand.joints if hand else None)
