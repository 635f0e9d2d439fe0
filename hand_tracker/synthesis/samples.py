"""Single hands, and things that are not hands, cropped by the real segmentation code."""

from dataclasses import dataclass

import numpy as np

from hand_tracker._util.arrays import Array
from hand_tracker.camera import Camera
from hand_tracker.segmentation.crop import crop_at
from hand_tracker.segmentation.frame import DepthFrame
from hand_tracker.segmentation.nearest_search import cuboid_around, limb_end_in
from hand_tracker.segmentation.region import Region
from hand_tracker.synthesis.materials import cut_at_border, degrade, punch_holes
from hand_tracker.synthesis.mesh import HandMesh
from hand_tracker.synthesis.raster import rasterize
from hand_tracker.synthesis.sensor import random_seed, random_sensor, sense
from hand_tracker.synthesis.solids import Solid
from hand_tracker.synthesis.subjects import not_a_hand, posed_hand
from hand_tracker.synthesis.views import View
from hand_tracker.tracking.visibility import visible_joints

FEWEST_VISIBLE_JOINTS = 6
"""The fewest joints that a sample shows. A hand that shows fewer would only teach that clutter may be a hand."""

_DISTANCE_RANGE_M = (0.28, 1.3)
_FOCAL_LENGTH_RANGE_PIXELS = (280, 600)
_FINEST_PIXEL_RANGE_M = (0.002, 0.003)  # At the subject. A render that is finer than the patch buys nothing.
_HALF_WINDOW_M = 0.19  # The render reaches this far to each side of the subject.
_LEAST_AREA_M2 = 0.0015  # A crop with no more surface than this is drawn again.
_HOLES_CHANCE = 0.05  # That a hand has blotches without readings.
_BORDER_CHANCE = 0.08  # That the image ends near a hand.
_CLUTTER_BORDER_CHANCES = (0.55, 0.35, 0.1)  # That the image is cut near clutter never, once or twice.
_CENTRED_CHANCE = 0.5  # That a crop is centred on its subject, and not on what the search for a limb's end finds.


@dataclass(frozen=True, eq=False)
class HandSample:
    """A right hand's region, and the truth about that hand."""

    region: Region
    joints: Array
    """(21, 3) metres, in the camera's frame."""
    palm_to_camera: Array
    """(4, 4)."""
    angles: Array
    """(21,) radians."""


def hand_sample(
    rng: np.random.Generator, mesh: HandMesh, view: View, family: str | None = None, crowded: bool = False
) -> HandSample:
    """Renders `mesh` in a random pose, at a random distance, with a random sensor; if `crowded`, among other things."""
    while True:
        distance = rng.uniform(*_DISTANCE_RANGE_M)
        hand = posed_hand(rng, mesh, view(rng), np.array([0, 0, distance]), family, crowded)
        depth, camera = _render(rng, hand.solids, distance)
        if rng.random() < _HOLES_CHANCE:
            punch_holes(rng, depth, amount=0.2)
        if rng.random() < _BORDER_CHANCE:
            cut_at_border(rng, depth, least=0.25, most=0.42)
        centred = crowded or rng.random() < _CENTRED_CHANCE
        region = _segment(rng, depth, camera, hand.joints, centred)
        if region is None:
            continue
        visible = visible_joints(hand.joints, region.depth_mm, region.camera.intrinsics)
        if visible.sum() >= FEWEST_VISIBLE_JOINTS:
            return HandSample(region, hand.joints, hand.palm_to_camera, hand.angles)


def clutter_sample(rng: np.random.Generator) -> Region:
    """Renders something that is no hand, but that a search for hands may turn up."""
    while True:
        middle = np.array([0, 0, rng.uniform(*_DISTANCE_RANGE_M)])
        depth, camera = _render(rng, not_a_hand(rng, middle), middle[2])
        degrade(rng, depth)
        cuts = rng.choice(len(_CLUTTER_BORDER_CHANCES), p=_CLUTTER_BORDER_CHANCES)
        for _ in range(cuts):
            cut_at_border(rng, depth, least=0.25, most=0.48)
        cube_corners = np.array([middle - 0.1, middle + 0.1])
        centred = rng.random() < _CENTRED_CHANCE
        region = _segment(rng, depth, camera, cube_corners, centred)
        if region is not None:
            return region


def _render(rng: np.random.Generator, solids: list[Solid], distance: float) -> tuple[Array, Camera]:
    """Returns a square, clean depth image of solids at about `distance` metres, and the random camera that took it."""
    sensor_pixel_size = distance / rng.uniform(*_FOCAL_LENGTH_RANGE_PIXELS)
    pixel_size = max(sensor_pixel_size, rng.uniform(*_FINEST_PIXEL_RANGE_M))
    side = round(2 * _HALF_WINDOW_M / pixel_size)
    focal_length = float(distance / pixel_size)
    camera = Camera(side, side, focal_length, focal_length, side / 2, side / 2)
    depth = np.zeros((side, side), np.float32)
    for solid in solids:
        rasterize(solid.vertices, solid.faces, camera.intrinsics, depth)
    return depth, camera


def _segment(rng: np.random.Generator, depth: Array, camera: Camera, around: Array, centred: bool) -> Region | None:
    """Senses a clean depth image and crops it. Returns None if too little is there.

    If `centred`, the crop is about the mean of the points `around` (n, 3), and otherwise about the limb's end there.
    """
    sensor = random_sensor(rng, camera.fx)
    frame = DepthFrame(sense(depth, sensor, random_seed(rng)), camera)
    if centred:
        center = around.mean(axis=0) + rng.normal(0, 0.012, 3)
    else:
        search_volume = cuboid_around(around, rng.uniform(0.05, 0.12))
        found = limb_end_in(frame, search_volume)
        if found is None:
            return None
        limb_end, _ = found
        center = limb_end + rng.normal(0, 0.005, 3)
    crop = crop_at(frame, tuple(center.tolist()))
    if crop.area > _LEAST_AREA_M2:
        return Region(0, crop.depth_mm, crop.camera, center)
    return None
