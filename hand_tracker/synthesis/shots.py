"""Layouts as random depth cameras see them: what the search for hands and the networks learn from."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from hand_tracker._util.arrays import Array
from hand_tracker._util.geometry import apply, looking_at, rigid
from hand_tracker.camera import Camera
from hand_tracker.synthesis.empty_layouts import empty_layout
from hand_tracker.synthesis.frame import TrueHand
from hand_tracker.synthesis.hand_layouts import hand_layout
from hand_tracker.synthesis.layout import Layout, random_props
from hand_tracker.synthesis.materials import cut_at_border, degrade, drop_steep_surfaces, punch_holes, warp
from hand_tracker.synthesis.mesh import TRAINING_MESHES
from hand_tracker.synthesis.raster import rasterize
from hand_tracker.synthesis.samples import FEWEST_VISIBLE_JOINTS
from hand_tracker.synthesis.sensor import random_seed, random_sensor, sense
from hand_tracker.synthesis.solids import Solid
from hand_tracker.tracking.visibility import visible_joints

_HAND_CHANCE = 0.68
_ELBOW_CHANCE = 0.22  # That the subject is the elbow behind a hand. It ends an arm, just as a fist does.
_NEAR_RANGE_M = (0.25, 1.5)
_FAR_RANGE_M = (1.5, 2.5)
_FAR_CHANCE = 0.06
_FOCAL_LENGTHS_PIXELS = (340, 640)
_CLOSE_FOCAL_LENGTHS_PIXELS = (210, 640)  # Cameras with few pixels are made for close range.
_CLOSE_M = 0.7
_FINEST_PIXEL_RANGE_M = (0.0022, 0.0034)  # At the subject. Segmentation skips the pixels of a finer image.
_HALF_FIELD_RANGE = (
    (0.5, 0.38),
    (0.95, 0.62),
)  # The least and the most tangents of half the field of view, in x and y.
_HALF_WINDOW_M = 0.37  # The render reaches this far to each side of the subject, unless the image ends sooner.
_WINDOW_SHIFT_M = 0.1  # If the subject were always in the middle, the window's edge would tell it from its neighbours.
_LEAST_MARGIN_M = 0.03  # From the subject's middle to the image's border.


class Shot(NamedTuple):
    """The part of a depth image that lies about a subject, which is a right hand, its elbow, or no hand."""

    depth_mm: Array
    camera: Camera
    subject: Array
    """(3,) metres, in the camera's frame."""
    hands: list[TrueHand]
    """The first is a right one."""
    shown: list[bool]
    """For each hand, whether enough of it is in sight to be told from clutter."""


class _Framing(NamedTuple):
    subject: Array
    camera: Camera
    fineness: float
    """As for `random_sensor`."""


def random_shots(
    rng: np.random.Generator, count: int, meshes: range = TRAINING_MESHES, with_hand: bool | None = None
) -> Iterator[Shot]:
    """Yields `count` shots. About two in three have a hand, unless `with_hand` says which."""
    props = random_props(rng, meshes, count)
    for _ in range(count):
        nearest, farthest = _FAR_RANGE_M if rng.random() < _FAR_CHANCE else _NEAR_RANGE_M
        distance = rng.triangular(nearest, nearest + 0.2, farthest)
        has_hand = rng.random() < _HAND_CHANCE if with_hand is None else with_hand
        layout = hand_layout(rng, props, distance) if has_hand else empty_layout(rng, props)
        aim = np.zeros(3)
        if with_hand is None and layout.elbow is not None and layout.elbow[2] > 0 and rng.random() < _ELBOW_CHANCE:
            aim = layout.elbow
        yield _shoot(rng, layout, aim, _random_framing(rng, distance + aim[2]))


def _random_framing(rng: np.random.Generator, distance: float) -> _Framing:
    """Draws a camera, with its image cut down to the subject's window, and the subject's place in its view."""
    sensor_pixel_m = distance / rng.uniform(
        *(_CLOSE_FOCAL_LENGTHS_PIXELS if distance < _CLOSE_M else _FOCAL_LENGTHS_PIXELS)
    )
    pixel_m = max(sensor_pixel_m, rng.uniform(*_FINEST_PIXEL_RANGE_M))
    half_field_m = distance * rng.uniform(*_HALF_FIELD_RANGE)
    place = (half_field_m - _LEAST_MARGIN_M) * rng.triangular(-1, 0, 1, 2)
    middle = place + rng.uniform(-_WINDOW_SHIFT_M, _WINDOW_SHIFT_M, 2)
    low = np.maximum(middle - _HALF_WINDOW_M, -half_field_m)
    high = np.minimum(middle + _HALF_WINDOW_M, half_field_m)
    width, height = ((high - low) / pixel_m).astype(int).tolist()
    cx, cy = (-low / pixel_m).tolist()
    focal_length = float(distance / pixel_m)
    camera = Camera(width, height, focal_length, focal_length, cx, cy)
    return _Framing(np.append(place, distance), camera, fineness=(sensor_pixel_m / pixel_m) ** 0.5)


def _shoot(rng: np.random.Generator, layout: Layout, aim: Array, framing: _Framing) -> Shot:
    """Renders and senses a layout, with its point `aim` (3,) as the subject."""
    subject, camera, fineness = framing
    rotation = looking_at(subject)
    to_camera = rigid(rotation, subject - rotation @ aim)
    surfaces, things, bodies, limbs = (
        _drawn(solids, to_camera, camera) for solids in (layout.surfaces, layout.things, layout.bodies, layout.limbs)
    )
    nearest = np.full((camera.height, camera.width), np.inf, np.float32)
    depth = np.zeros_like(nearest)

    def add(layer: Array, as_read: Array) -> None:
        """Adds a layer, which hides what is behind it even where it gives no reading."""
        is_in_front = (layer > 0) & (layer < nearest)
        np.copyto(nearest, layer, where=is_in_front)
        np.copyto(depth, as_read, where=is_in_front)

    for layer, as_read in ((surfaces, _surface), (things, _thing), (bodies, _clothes), (limbs, _skin)):
        if layer is not None:
            readings = layer.copy()
            as_read(rng, readings)
            add(layer, readings)
    if rng.random() < 0.2:  # Many cameras leave a margin without readings.
        cut_at_border(rng, depth, least=0.01, most=0.25)

    hands = [TrueHand(apply(to_camera, hand.joints), hand.side) for hand in layout.hands]
    clean_mm = (1000 * depth).astype(np.uint16)
    shown = [visible_joints(hand.joints, clean_mm, camera.intrinsics).sum() >= FEWEST_VISIBLE_JOINTS for hand in hands]
    direction = rng.choice((-1, 1))  # Otherwise the side of the sensor's shadows would give away the hand's.
    depth_mm = sense(depth[:, ::direction], random_sensor(rng, camera.fx, fineness), random_seed(rng))[:, ::direction]
    depth_mm = np.ascontiguousarray(depth_mm)
    return Shot(depth_mm, camera, subject, hands, shown)


def _drawn(solids: list[Solid], to_camera: Array, camera: Camera) -> Array | None:
    """Returns a clean depth image of some of a layout's solids, or None if there are none."""
    if not solids:
        return None
    depth = np.zeros((camera.height, camera.width), np.float32)
    for solid in solids:
        rasterize(apply(to_camera, solid.vertices), solid.faces, camera.intrinsics, depth)
    return depth


def _surface(rng: np.random.Generator, depth: Array) -> None:
    kind = rng.random()
    if kind < 0.15:
        punch_holes(rng, depth, amount=0.6)
    elif kind < 0.27:  # A cloth, a cushion or a curtain.
        warp(rng, depth, deviation_m=rng.uniform(0.001, 0.008))


def _thing(rng: np.random.Generator, depth: Array) -> None:
    if rng.random() < 0.75:
        degrade(rng, depth)


def _clothes(rng: np.random.Generator, depth: Array) -> None:
    warp(rng, depth, deviation_m=rng.uniform(0, 0.004))
    if rng.random() < 0.25:
        degrade(rng, depth)


def _skin(rng: np.random.Generator, depth: Array) -> None:
    kind = rng.random()
    if kind < 0.06:
        punch_holes(rng, depth, amount=0.25)
    elif kind < 0.1:
        drop_steep_surfaces(rng, depth)
    if rng.random() < 0.2:
        warp(rng, depth, deviation_m=rng.uniform(0.001, 0.0035))
