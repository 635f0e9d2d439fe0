"""Poudel's depth cues (section 3.1): start from the nearest object, then follow it with a cuboid."""

import math

import cv2
import numpy as np

from hand_tracker._util.arrays import Array
from hand_tracker._util.compiled import kernel
from hand_tracker._util.geometry import Intrinsics, Vector, squared_distance, unproject
from hand_tracker.segmentation.blobs import Volume, flood, largest_blob, limb_end, sphere
from hand_tracker.segmentation.crop import LEAST_AREA, Crop, crop_at
from hand_tracker.segmentation.frame import DepthFrame
from hand_tracker.segmentation.verifier import Verifier

_SEARCH_SPACING = 0.0085  # radians between the pixels searched in a whole frame
_FOLLOW_SPACING = 0.007  # metres between pixels
_SEED_REACH, _SEED_SPACING = 0.27, 0.2
_MOST_SEEDS = 40
_APART = 0.12  # an end nearer than this to another is the same limb's

# What a hand and its wrist can measure, seen from any side.
_AREAS = (LEAST_AREA, 0.032)
_WIDEST_ROOT = 0.05
_WIDEST_DISC = 0.068  # radius of the largest circle inside the outline; a head's is over 0.07
_SLACK_WHEN_FOLLOWED = 1.4
_LEAST_ODDS = -1.0

# The paper's cuboid margins at 30 Hz. Its 10 pixels are those of a Kinect, so an angle.
_MARGIN_ANGLE, _MARGIN_DEPTH, _LEAST_MARGIN, _MOST_MARGIN = 10 / 525, 0.05, 0.035, 0.25


def limb_end_in(frame: DepthFrame, cuboid: Volume) -> tuple[Vector, float] | None:
    """`limb_end` of the largest surface in a cuboid, if there is one."""
    depth_mm, camera = frame.around(cuboid.center, 1.4 * max(cuboid.half_sides[:2]), _FOLLOW_SPACING)
    blob, _ = largest_blob(depth_mm, camera.intrinsics, cuboid)
    return limb_end(blob) if len(blob.pixels) else None


def cuboid_around(points: Array, seconds: float) -> Volume:
    """Where a hand that covered `points` can be after `seconds`."""
    low, high = _bounds(points)
    sideways = max(_MARGIN_ANGLE * low[2], _LEAST_MARGIN)
    margins = np.minimum(np.array([sideways, sideways, _MARGIN_DEPTH]) * max(1.0, 30 * seconds), _MOST_MARGIN)
    return Volume(tuple(((low + high) / 2).tolist()), tuple(((high - low) / 2 + margins).tolist()), math.inf)


class NearestSearch:
    """Takes whatever is at the end of a limb and has the size of a hand, unless a `verifier` says that it is none."""

    def __init__(self, verifier: Verifier | None = None) -> None:
        self._verifier = verifier

    def is_likely(self, crop: Crop) -> bool:
        """This search cannot tell."""
        return True

    def follow(self, frame: DepthFrame, last: Crop, expected: Vector, seconds: float) -> Crop | None:
        """The same limb end `seconds` later, or None once it has gone or no longer has the size of a hand."""
        cuboid = cuboid_around(last.points, seconds)
        moved = tuple(c + e - was for c, e, was in zip(cuboid.center, expected, last.center, strict=True))
        found = limb_end_in(frame, cuboid._replace(center=moved)) if moved[2] > 0.05 else None  # type: ignore[arg-type]
        if found is None or found[1] > _WIDEST_ROOT * _SLACK_WHEN_FOLLOWED:
            return None
        crop = crop_at(frame, found[0])
        return crop if _hand_sized(crop, _SLACK_WHEN_FOLLOWED) and self._verified(frame, crop) else None

    def detect(self, frame: DepthFrame, followed: list[Crop], most: int) -> list[Crop]:
        """Up to `most` hand-sized limb ends, nearest first, other than those already `followed`."""
        depth_mm, camera = frame.whole(_SEARCH_SPACING)
        flat = depth_mm.ravel()
        seeds = np.argsort(flat, kind="stable")[flat.size - np.count_nonzero(flat) :]
        found: list[Crop] = []
        for center in _limb_ends(depth_mm, camera.intrinsics, seeds):
            if len(found) < most and all(math.dist(center, crop.center) > _APART for crop in followed + found):
                crop = crop_at(frame, center)
                if _hand_sized(crop, 1.0) and self._verified(frame, crop):
                    found.append(crop)
        return found

    def _verified(self, frame: DepthFrame, crop: Crop) -> bool:
        if self._verifier is None:
            return True
        center, odds = self._verifier.look(frame, crop.center)
        return odds > _LEAST_ODDS or self._verifier.look(frame, center)[1] > _LEAST_ODDS


def _hand_sized(crop: Crop, slack: float) -> bool:
    if not _AREAS[0] / slack <= crop.area <= _AREAS[1] * slack:
        return False
    # Scattered holes must not make a head look thin.
    solid = cv2.morphologyEx((crop.depth_mm[::2, ::2] > 0).view(np.uint8), cv2.MORPH_CLOSE, np.ones((2, 2), np.uint8))
    disc_pixels = 2 * float(cv2.distanceTransform(solid, cv2.DIST_L2, 3).max())
    return disc_pixels * crop.center[2] / crop.camera.fx <= _WIDEST_DISC * math.sqrt(slack)


@kernel
def _bounds(points: Array) -> tuple[Array, Array]:
    low, high = points[0].copy(), points[0].copy()
    for i in range(len(points)):
        for k in range(3):
            low[k], high[k] = min(low[k], points[i, k]), max(high[k], points[i, k])
    return low, high


@kernel
def _limb_ends(depth_mm: Array, intrinsics: Intrinsics, seeds: Array) -> list[Vector]:
    """Grow a surface from each of `seeds` that no earlier one came near, and keep the ends of narrow limbs."""
    visited, taken = np.zeros(depth_mm.size, np.bool_), np.zeros(depth_mm.size, np.bool_)
    ends, tries = [], 0
    for seed in seeds:
        if visited[seed]:
            continue
        row, column = divmod(seed, depth_mm.shape[1])
        start = unproject(intrinsics, column, row, depth_mm[row, column] * 0.001)
        blob = flood(depth_mm, intrinsics, seed, sphere(start, _SEED_REACH), taken)
        for i, pixel in enumerate(blob.pixels):
            taken[pixel] = False
            visited[pixel] |= squared_distance(blob.points[i], start) < _SEED_SPACING**2
        if blob.area >= _AREAS[0]:
            center, root_spread = limb_end(blob)
            if root_spread <= _WIDEST_ROOT:
                ends.append(center)
            tries += 1
            if tries == _MOST_SEEDS:
                break
    return ends
