"""Single hands, and things that are not hands, cropped by the real segmentation code."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from hand_tracker._util.arrays import Array
from hand_tracker.camera import Camera
from hand_tracker.segmentation.crop import crop_at
from hand_tracker.segmentation.frame import DepthFrame
from hand_tracker.segmentation.nearest_search import cuboid_around, limb_end_in
from hand_tracker.segmentation.region import Region
from hand_tracker.synthesis.mesh import HandMesh
from hand_tracker.synthesis.raster import rasterize
from hand_tracker.synthesis.sensor import cut_at_border, punch_holes, random_sensor, sense, spoil
from hand_tracker.synthesis.solids import Solid
from hand_tracker.synthesis.subjects import not_a_hand, posed_hand
from hand_tracker.tracking.visibility import visible_joints

View = Callable[[np.random.Generator], Array]

DISTANCES = (0.28, 1.3)
FEWEST_VISIBLE = 6
"""Joints. A hand that shows fewer would only teach that clutter may be a hand."""

_HALF_WINDOW = 0.19
_LEAST_AREA = 0.0015


@dataclass(frozen=True, eq=False)
class HandSample:
    """A right hand's region, and the truth."""

    region: Region
    joints: Array
    palm_to_camera: Array
    angles: Array


def hand_sample(
    rng: np.random.Generator, mesh: HandMesh, view: View, family: str | None = None, crowded: bool = False
) -> HandSample:
    """`mesh` in a random pose, at a random distance, seen by a random sensor; if `crowded`, among other things."""
    while True:
        distance = rng.uniform(*DISTANCES)
        posed = posed_hand(rng, mesh, view(rng), np.array([0, 0, distance]), family, crowded)
        depth, camera = _render(rng, posed.solids, distance)
        if rng.random() < 0.05:
            punch_holes(rng, depth, 0.2)
        if rng.random() < 0.08:
            cut_at_border(rng, depth, 0.25, 0.42)
        region = _segment(rng, depth, camera, posed.joints, crowded or rng.random() < 0.5)
        if region and visible_joints(posed.joints, region.depth_mm, region.camera.intrinsics).sum() >= FEWEST_VISIBLE:
            return HandSample(region, posed.joints, posed.palm_to_camera, posed.angles)


def clutter_sample(rng: np.random.Generator) -> Region:
    """Things that a search for hands may turn up."""
    while True:
        middle = np.array([0, 0, rng.uniform(*DISTANCES)])
        depth, camera = _render(rng, not_a_hand(rng, middle), middle[2])
        spoil(rng, depth)
        for _ in range(rng.choice(3, p=(0.55, 0.35, 0.1))):
            cut_at_border(rng, depth, 0.25, 0.48)
        if region := _segment(rng, depth, camera, middle + np.array([[-0.1], [0.1]]), rng.random() < 0.5):
            return region


def _render(rng: np.random.Generator, solids: list[Solid], distance: float) -> tuple[Array, Camera]:
    pixel = max(distance / rng.uniform(280, 600), rng.uniform(0.002, 0.003))  # finer than the patch buys nothing
    side, focal = round(2 * _HALF_WINDOW / pixel), float(distance / pixel)
    camera, depth = Camera(side, side, focal, focal, side / 2, side / 2), np.zeros((side, side), np.float32)
    for solid in solids:
        rasterize(solid.vertices, solid.faces, camera.intrinsics, depth)
    return depth, camera


def _segment(rng: np.random.Generator, depth: Array, camera: Camera, around: Array, centred: bool) -> Region | None:
    """About the middle of the points `around` if `centred`, and otherwise about the end of the limb there."""
    frame = DepthFrame(sense(depth, random_sensor(rng), int(rng.integers(2**31))), camera)
    if centred:
        center = around.mean(axis=0) + rng.normal(0, 0.012, 3)
    elif found := limb_end_in(frame, cuboid_around(around, rng.uniform(0.05, 0.12))):
        center = found[0] + rng.normal(0, 0.005, 3)
    else:
        return None
    crop = crop_at(frame, tuple(center.tolist()))
    return Region(0, crop.depth_mm, crop.camera, center) if crop.area > _LEAST_AREA else None
