"""The piece of a depth frame that is handed on as a region."""

import math
from dataclasses import dataclass

from hand_tracker._util.arrays import Array
from hand_tracker._util.geometry import Vector
from hand_tracker.camera import Camera
from hand_tracker.segmentation.blobs import largest_blob, sphere
from hand_tracker.segmentation.frame import DepthFrame

REGION_RADIUS = 0.15
"""Metres."""
LEAST_AREA = 0.002
"""Square metres: less than this is too little of a hand to tell its pose."""

_PIXEL_SPACING_M = 0.0028
_RIVAL_SHARE = 0.4
_SAME_PLACE_M = 0.065  # The middles of two hands that lie side by side are a little farther apart.


@dataclass(frozen=True, eq=False)
class Crop:
    """The surface around where a hand may be."""

    depth_mm: Array
    """The largest connected surface, and 0 elsewhere."""
    window_mm: Array
    """The same pixels, with all their readings."""
    camera: Camera
    center: Vector
    points: Array
    """(n, 3): the readings of `depth_mm`."""
    area: float
    """Square metres."""
    log_odds: float
    """That it is a hand, by the search that found it."""


def crop_at(frame: DepthFrame, center: Vector, log_odds: float = 0.0, with_rivals: bool = False) -> Crop:
    """Cuts out the largest surface within `REGION_RADIUS` of a point; `with_rivals`, any nearly as large too."""
    window_mm, camera = frame.around(center, REGION_RADIUS, _PIXEL_SPACING_M)
    rival_share = _RIVAL_SHARE if with_rivals else 1.0
    blob, depth_mm = largest_blob(window_mm, camera.intrinsics, sphere(center, REGION_RADIUS), rival_share)
    return Crop(depth_mm, window_mm, camera, center, blob.points, blob.area, log_odds)


def is_taken(place: Vector, crops: list[Crop]) -> bool:
    """Whether a region about this place would hold the same hand as one of these."""
    return any(math.dist(place, crop.center) < _SAME_PLACE_M for crop in crops)
