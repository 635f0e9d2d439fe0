"""The piece of a depth frame that is handed on as a region."""

import math
from dataclasses import dataclass

from hand_tracker._util.arrays import Array
from hand_tracker._util.geometry import Vector
from hand_tracker.camera import Camera
from hand_tracker.segmentation.blobs import largest_blob, sphere
from hand_tracker.segmentation.frame import DepthFrame

REGION_RADIUS = 0.15
LEAST_AREA = 0.002
"""Square metres: less than this is too little of a hand to tell its pose."""

_SPACING = 0.0028  # metres between pixels


@dataclass(frozen=True, eq=False)
class Crop:
    """The surface around where a hand may be."""

    depth_mm: Array
    camera: Camera
    center: Vector
    points: Array
    """(n, 3): its largest connected piece."""
    area: float
    odds: float
    """As in `Region`."""


def crop_at(frame: DepthFrame, center: Vector, odds: float = 0.0) -> Crop:
    """The largest surface within `REGION_RADIUS` of a point."""
    depth_mm, camera = frame.around(center, REGION_RADIUS, _SPACING)
    blob, image = largest_blob(depth_mm, camera.intrinsics, sphere(center, REGION_RADIUS))
    return Crop(image, camera, center, blob.points, blob.area, odds)


def same_place(a: Vector, b: Vector) -> bool:
    """Whether regions about these centres would hold the same hand."""
    return math.dist(a, b) < 0.09
