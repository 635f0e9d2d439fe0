"""Finds hands with the detection forest, whatever is nearer or beside them, and follows them with the verifier."""

import math
from itertools import pairwise
from pathlib import Path

import numpy as np

from hand_tracker._util.geometry import Vector
from hand_tracker.segmentation.crop import LEAST_AREA, Crop, crop_at, is_taken
from hand_tracker.segmentation.detector import SLAB_PIXEL, SLAB_RATIO, Detector, densest_places, slab_votes
from hand_tracker.segmentation.frame import DepthFrame
from hand_tracker.segmentation.tuning import TUNING
from hand_tracker.segmentation.verifier import Verifier
from hand_tracker.settings import Settings

_NEAREST_SLAB_M = 0.25
_BEYOND_MAX_DISTANCE_M = 0.1  # A hand whose middle is in range reaches this much farther.
_NEAREST_PLACE_M = 0.05
_VOTER_STRIDE = 3


class ForestSearch:
    """The forest finds places that may hold a hand, and the verifier scores and centres each one."""

    def __init__(self, settings: Settings, folder: Path) -> None:
        self._detector = Detector.load(folder)
        self._verifier = Verifier(folder)
        self._settings = settings
        self._slabs = _slabs(
            max(settings.min_distance, _NEAREST_SLAB_M), settings.max_distance + _BEYOND_MAX_DISTANCE_M
        )

    def follow(self, frame: DepthFrame, last: Crop, expected: Vector, seconds: float) -> Crop | None:
        """Returns the hand near `expected`, or None if there no longer is one."""
        return self._crop_near(frame, expected, TUNING.kept_log_odds, [], looks=1)

    def detect(self, frame: DepthFrame, followed: list[Crop], most: int) -> list[Crop]:
        """Returns up to `most` hands besides those `followed`. It starts at the nearest, as most clutter is behind."""
        farthest_middle, _ = self._slabs[0]
        depth_mm, camera = frame.whole(SLAB_PIXEL / farthest_middle)
        votes = [slab_votes(self._detector, depth_mm, camera.intrinsics, *slab, _VOTER_STRIDE) for slab in self._slabs]
        places = [
            place
            for place, vote_area in densest_places(np.hstack(votes), TUNING.most_places)
            if vote_area >= TUNING.least_vote_area_cm2 and self._settings.in_workspace(*place)
        ]
        found: list[Crop] = []
        for place in sorted(places, key=lambda place: place[2]):
            crop = self._crop_near(frame, place, TUNING.found_log_odds, followed + found, looks=2)
            if crop:
                found.append(crop)
            if len(found) == most:
                break
        return found

    def _crop_near(
        self, frame: DepthFrame, place: Vector, least_log_odds: float, others: list[Crop], looks: int
    ) -> Crop | None:
        for _ in range(looks):
            if place[2] < _NEAREST_PLACE_M or is_taken(place, others):
                return None
            center, log_odds = self._verifier.look(frame, place)
            is_hopeless = log_odds + TUNING.second_look_log_odds < least_log_odds
            if is_hopeless or math.dist(center, place) < TUNING.off_centre_m:
                break
            place = center
        if log_odds < least_log_odds or is_taken(center, others):
            return None
        crop = crop_at(frame, center, log_odds, with_rivals=True)
        return crop if crop.area >= LEAST_AREA else None


def _slabs(nearest: float, farthest: float) -> list[tuple[float, float]]:
    """Returns the middle and the half thickness of each slab of depth, in metres and farthest first."""
    count = max(math.ceil(math.log(farthest / nearest, SLAB_RATIO)), 1)
    edges = (farthest / SLAB_RATIO ** np.arange(count + 1)).tolist()
    return [((far + near) / 2, (far - near) / 2) for far, near in pairwise(edges)]
