"""Single hands, and things that are not hands, cropped by the real segmentation code."""

from collections.abc import Callable
from dataclasses import dataclass

import cv2
import numpy as np

from hand_tracker.arrays import Array
from hand_tracker.camera import Camera
from hand_tracker.geometry import apply, rigid
from hand_tracker.segmentation.frame import DepthFrame
from hand_tracker.segmentation.region import Region
from hand_tracker.segmentation.search import crop_at, cuboid_around, limb_end_in
from hand_tracker.synthesis.mesh import HandMesh, pose_mesh
from hand_tracker.synthesis.poses import random_pose
from hand_tracker.synthesis.raster import rasterize
from hand_tracker.synthesis.sensor import random_sensor, sense
from hand_tracker.synthesis.solids import Solid, ellipsoid, limb, random_rotation
from hand_tracker.synthesis.views import random_wrist

View = Callable[[np.random.Generator], Array]

_DISTANCES = (0.3, 1.3)
_HALF_WINDOW = 0.19
_LEAST_AREA = 0.0015


@dataclass(frozen=True, eq=False)
class HandSample:
    """A right hand's region, and the truth."""

    region: Region
    joints: Array
    palm_to_camera: Array
    angles: Array


def hand_sample(rng: np.random.Generator, mesh: HandMesh, view: View, family: str | None = None) -> HandSample:
    """`mesh` in a random pose, at a random distance, seen by a random sensor."""
    while True:
        angles = random_pose(rng, mesh.shape, family)
        vertices, joints = pose_mesh(mesh, angles, random_wrist(rng))
        rotation, distance = view(rng), rng.uniform(*_DISTANCES)
        palm = rigid(rotation, (0, 0, distance) - rotation @ joints.mean(axis=0))
        faces = mesh.faces
        if rng.random() < 0.2:  # a sleeve that gives no reading, or the image's border
            cut = (vertices - joints[0]) @ (1, *rng.normal(0, 0.25, 2)) > -rng.uniform(0.0, 0.09)
            faces = faces[cut[faces[:, 0]]]
        joints = apply(palm, joints)
        depth, camera = _render(rng, [Solid(apply(palm, vertices), faces)], distance)
        if region := _segment(rng, depth, camera, joints):
            return HandSample(region, joints, palm, angles)


def clutter_sample(rng: np.random.Generator) -> Region:
    """Boxes, bars, balls and scraps of surface, of about the size of a hand."""
    while True:
        middle = np.array([0, 0, rng.uniform(*_DISTANCES)])
        solids = [_random_solid(rng, middle + rng.normal(0, 0.03, 3)) for _ in range(rng.choice((1, 1, 2, 2, 3, 4)))]
        depth, camera = _render(rng, solids, middle[2])
        if rng.random() < 0.4:
            blotches = rng.random((rng.integers(4, 24),) * 2, np.float32)
            depth[cv2.resize(blotches, depth.shape, interpolation=cv2.INTER_CUBIC) < rng.uniform(0.2, 0.5)] = 0
        if region := _segment(rng, depth, camera, middle + np.array([[-0.1], [0.1]])):
            return region


def _random_solid(rng: np.random.Generator, center: Array) -> Solid:
    rotation, kind = random_rotation(rng), rng.random()
    if kind < 0.25:
        radius = rng.uniform(0.008, 0.055)
        return limb(center, center + rotation[0] * rng.uniform(0.05, 0.4), radius, radius * rng.uniform(0.8, 1.4))
    radii = np.exp(rng.uniform(np.log((0.004, 0.015, 0.04)), np.log((0.08, 0.09, 0.25))))
    return ellipsoid(center, radii, rotation, rng.uniform(0.7, 1.0) if kind < 0.75 else rng.uniform(0, 0.4))


def _render(rng: np.random.Generator, solids: list[Solid], distance: float) -> tuple[Array, Camera]:
    pixel = max(distance / rng.uniform(280, 600), rng.uniform(0.002, 0.003))  # finer than the patch buys nothing
    side, focal = round(2 * _HALF_WINDOW / pixel), float(distance / pixel)
    camera, depth = Camera(side, side, focal, focal, side / 2, side / 2), np.zeros((side, side), np.float32)
    for solid in solids:
        rasterize(solid.vertices, solid.faces, camera.intrinsics, depth)
    return depth, camera


def _segment(rng: np.random.Generator, depth: Array, camera: Camera, last_seen: Array) -> Region | None:
    frame = DepthFrame(sense(depth, random_sensor(rng), rng.integers(2**31)), camera)
    found = limb_end_in(frame, cuboid_around(last_seen, rng.uniform(0.05, 0.12)))
    if found is None:
        return None
    crop = crop_at(frame, tuple((found[0] + rng.normal(0, 0.005, 3)).tolist()))
    return Region(0, 0, crop.depth_mm, crop.camera, np.array(crop.center)) if crop.area > _LEAST_AREA else None
