"""Coarse views of cluttered scenes, with a hand or without: what the search for hands learns from."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from hand_tracker._util.arrays import Array
from hand_tracker._util.geometry import Intrinsics
from hand_tracker.synthesis.mesh import RENDERS_PER_SHAPE, TRAINING_MESHES, HandMesh, random_hand
from hand_tracker.synthesis.raster import rasterize
from hand_tracker.synthesis.sensor import Sensor, degrade, random_seed, random_sensor, sense
from hand_tracker.synthesis.subjects import cluttered_scene

_HALF_SIDE_PIXELS = 64
_SIDE_PIXELS = 2 * _HALF_SIDE_PIXELS + 1
_PIXEL_SIZE_M = 0.004  # At the view's distance.
_DISTANCE_RANGE_M = (0.3, 1.5)
_DEPTH_RATIO = 1.2  # The subject's depth lies within this ratio of the view's distance.
_HAND_CHANCE = 0.55
_BORDER_CHANCE = 0.3  # That the camera's image ends within the view.


class RoomView(NamedTuple):
    """A depth image that covers half a metre square, at 4 mm a pixel, at `distance` metres."""

    depth_mm: Array
    intrinsics: Intrinsics
    distance: float
    joints: Array | None
    """(21, 3) metres in the camera's frame, or None if there is no hand."""


def room_views(rng: np.random.Generator, count: int) -> Iterator[RoomView]:
    """Yields `count` random views, of which a little over half have a right hand near the middle."""
    for i in range(count):
        if i % RENDERS_PER_SHAPE == 0:
            mesh = random_hand(rng, TRAINING_MESHES)
        yield _room_view(rng, mesh)


def _room_view(rng: np.random.Generator, mesh: HandMesh) -> RoomView:
    distance = rng.uniform(*_DISTANCE_RANGE_M)
    x, y = rng.normal(0, 0.025, 2)
    z = distance * _DEPTH_RATIO ** rng.uniform(-1, 1)
    has_hand = rng.random() < _HAND_CHANCE
    clutter, hand = cluttered_scene(rng, mesh if has_hand else None, np.array([x, y, z]))

    focal_length = distance / _PIXEL_SIZE_M
    intrinsics = (focal_length, focal_length, float(_HALF_SIDE_PIXELS), float(_HALF_SIDE_PIXELS))
    depth = np.zeros((_SIDE_PIXELS, _SIDE_PIXELS), np.float32)
    for solid in clutter:
        rasterize(solid.vertices, solid.faces, intrinsics, depth)
    degrade(rng, depth)  # The hand is drawn afterward, so this spares it.
    joints = None
    if hand is not None:
        joints = hand.joints
        for solid in hand.solids:
            rasterize(solid.vertices, solid.faces, intrinsics, depth)

    sensor = _in_coarse_pixels(random_sensor(rng))
    depth_mm = sense(depth, sensor, random_seed(rng))
    if rng.random() < _BORDER_CHANCE:
        _add_image_border(rng, depth_mm)
    return RoomView(depth_mm, intrinsics, distance, joints)


def _in_coarse_pixels(sensor: Sensor) -> Sensor:
    """Shrinks the faults that are counted in pixels, since a view's pixels are larger than a sensor's."""
    return sensor._replace(
        wobble=0.7 * sensor.wobble,
        gap_fill_pixels=sensor.gap_fill_pixels // 2,
        smear=sensor.smear // 2,
        dilation_pixels=sensor.dilation_pixels // 2,
    )


def _add_image_border(rng: np.random.Generator, depth_mm: Array) -> None:
    """Overwrites one side of the view as if the image ended there. The search repeats an image's edge."""
    rotated_view = np.rot90(depth_mm, int(rng.integers(4)))
    edge_row = round(len(depth_mm) * rng.uniform(0.15, 0.4))
    edge_has_readings = rng.random() < 0.75
    if edge_has_readings:
        rotated_view[:edge_row] = rotated_view[edge_row]
    else:
        rotated_view[:edge_row] = 0
