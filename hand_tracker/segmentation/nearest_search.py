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
from hand_tracker.segmentation.tuning import TUNING
from hand_tracker.segmentation.verifier import Verifier

_SEARCH_SPACING_RAD = 0.0085  # Between the pixels searched in a whole frame.
_FOLLOW_SPACING_M = 0.007  # Between the pixels searched in a cuboid.
_SEED_REACH_M = 0.27  # How far a surface grows from its seed.
_SEED_SPACING_M = 0.2  # Between seeds on one surface.
_MOST_SEEDS = 40
_SAME_LIMB_M = 0.12  # Two ends that are nearer than this belong to one limb.
_NEAREST_CUBOID_M = 0.05

# What a hand and its wrist can measure, seen from any side.
_LARGEST_AREA_M2 = 0.032
_WIDEST_ROOT_M = 0.05
_WIDEST_DISC_M = 0.068  # The radius of the largest circle inside the outline. A head's is over 0.07.
_SLACK_WHEN_FOLLOWED = 1.4  # Those limits are wider by this factor for a region that was there in the last frame.

# The cuboid's margins. The first two are the paper's, at 30 Hz. Its 10 pixels are those of a Kinect, so an angle.
_MARGIN_RAD = 10 / 525
_MARGIN_DEPTH_M = 0.05
_LEAST_MARGIN_M = 0.035
_LARGEST_MARGIN_M = 0.25


def limb_end_in(frame: DepthFrame, cuboid: Volume) -> tuple[Vector, float] | None:
    """Returns the `limb_end` of the largest surface in a cuboid, if there is one."""
    depth_mm, camera = frame.around(cuboid.center, 1.4 * max(cuboid.half_sides[:2]), _FOLLOW_SPACING_M)
    blob, _ = largest_blob(depth_mm, camera.intrinsics, cuboid)
    return limb_end(blob) if len(blob.pixels) else None


def cuboid_around(points: Array, seconds: float) -> Volume:
    """Returns where a hand that covered `points` can be after `seconds`."""
    low, high = _bounds(points)
    sideways = max(_MARGIN_RAD * low[2], _LEAST_MARGIN_M)
    frames_at_30_hz = max(1.0, 30 * seconds)
    margins = np.minimum(np.array([sideways, sideways, _MARGIN_DEPTH_M]) * frames_at_30_hz, _LARGEST_MARGIN_M)
    center = (low + high) / 2
    half_sides = (high - low) / 2 + margins
    return Volume(tuple(center.tolist()), tuple(half_sides.tolist()), math.inf)


class NearestSearch:
    """Takes whatever is at the end of a limb and has the size of a hand. The verifier centres and scores it."""

    def __init__(self, verifier: Verifier) -> None:
        self._verifier = verifier

    def follow(self, frame: DepthFrame, last: Crop, expected: Vector, seconds: float) -> Crop | None:
        """Returns the same limb end `seconds` later, or None once it has gone or no longer has the size of a hand."""
        cuboid = cuboid_around(last.points, seconds)
        x, y, z = (np.add(cuboid.center, expected) - last.center).tolist()
        if z <= _NEAREST_CUBOID_M:
            return None
        found = limb_end_in(frame, cuboid._replace(center=(x, y, z)))
        if found is None:
            return None
        center, root_spread = found
        if root_spread > _WIDEST_ROOT_M * _SLACK_WHEN_FOLLOWED:
            return None
        return self._crop_near(frame, center, _SLACK_WHEN_FOLLOWED, TUNING.kept_log_odds)

    def detect(self, frame: DepthFrame, followed: list[Crop], most: int) -> list[Crop]:
        """Returns up to `most` hand-sized limb ends besides those `followed`, nearest first."""
        depth_mm, camera = frame.whole(_SEARCH_SPACING_RAD)
        nearest_first = np.argsort(depth_mm.ravel(), kind="stable")
        seeds = nearest_first[depth_mm.size - np.count_nonzero(depth_mm) :]
        found: list[Crop] = []
        for center in _limb_ends(depth_mm, camera.intrinsics, seeds):
            if len(found) < most and all(math.dist(center, crop.center) > _SAME_LIMB_M for crop in followed + found):
                crop = self._crop_near(frame, center, 1.0, TUNING.found_log_odds)
                if crop:
                    found.append(crop)
        return found

    def _crop_near(self, frame: DepthFrame, place: Vector, slack: float, least_log_odds: float) -> Crop | None:
        center, log_odds = self._verifier.look(frame, place)
        if log_odds < least_log_odds:
            return None
        crop = crop_at(frame, center, log_odds)
        return crop if _is_hand_sized(crop, slack) else None


def _is_hand_sized(crop: Crop, slack: float) -> bool:
    if not LEAST_AREA / slack <= crop.area <= _LARGEST_AREA_M2 * slack:
        return False
    half_size_mask = (crop.depth_mm[::2, ::2] > 0).view(np.uint8)
    # Scattered holes must not make a head look thin.
    solid = cv2.morphologyEx(half_size_mask, cv2.MORPH_CLOSE, np.ones((2, 2), np.uint8))
    disc_pixels = 2 * float(cv2.distanceTransform(solid, cv2.DIST_L2, 3).max())
    return disc_pixels * crop.center[2] / crop.camera.fx <= _WIDEST_DISC_M * math.sqrt(slack)


@kernel
def _bounds(points: Array) -> tuple[Array, Array]:
    """Returns the lowest and the highest corner (3,) of the box around points (n, 3)."""
    low = points[0].copy()
    high = points[0].copy()
    for i in range(len(points)):
        for axis in range(3):
            low[axis] = min(low[axis], points[i, axis])
            high[axis] = max(high[axis], points[i, axis])
    return low, high


@kernel
def _limb_ends(depth_mm: Array, intrinsics: Intrinsics, seeds: Array) -> list[Vector]:
    """Grows a surface from each of `seeds` that no earlier one came near, and keeps the ends of narrow limbs."""
    visited = np.zeros(depth_mm.size, np.bool_)
    taken = np.zeros(depth_mm.size, np.bool_)
    ends = []
    tries = 0
    for seed in seeds:
        if visited[seed]:
            continue
        row, column = divmod(seed, depth_mm.shape[1])
        start = unproject(intrinsics, column, row, depth_mm[row, column] * 0.001)
        blob = flood(depth_mm, intrinsics, seed, sphere(start, _SEED_REACH_M), taken)
        for i, pixel in enumerate(blob.pixels):
            taken[pixel] = False
            visited[pixel] |= squared_distance(blob.points[i], start) < _SEED_SPACING_M**2
        if blob.area >= LEAST_AREA:
            center, root_spread = limb_end(blob)
            if root_spread <= _WIDEST_ROOT_M:
                ends.append(center)
            tries += 1
            if tries == _MOST_SEEDS:
                break
    return ends
