"""Finds hands with the detection forest, whatever is nearer or beside them, and follows them with the verifier."""

import math
from itertools import pairwise

import numpy as np

from hand_tracker._util.geometry import Vector
from hand_tracker.models.archive import model_folder
from hand_tracker.segmentation.crop import LEAST_AREA, Crop, crop_at, same_place
from hand_tracker.segmentation.detector import SLAB_PIXEL, SLAB_RATIO, Detector, densest_places, slab_votes
from hand_tracker.segmentation.frame import DepthFrame
from hand_tracker.segmentation.region import DOUBTFUL
from hand_tracker.segmentation.verifier import Verifier
from hand_tracker.settings import Settings

_FAINTEST = 2.3  # square centimetres of votes
_MOST_PLACES = 8
_FOUND, _KEPT = -1.5, -3.0  # the verifier's log odds at which a hand is taken up, and let go
_FOUND_BESIDE = -0.5  # up to this, a newcomer must be as likely as what is followed already
_OFF_CENTRE = 0.025  # a hand this far from where it was looked for is looked at again
_SECOND_LOOK = 2.0  # what that may add to its odds
_NEAREST_SLAB = 0.25


class ForestSearch:
    """The forest proposes, and the verifier disposes."""

    def __init__(self, settings: Settings) -> None:
        folder = model_folder(settings.model)
        self._detector, self._verifier, self._settings = Detector.load(folder), Verifier(folder), settings
        farthest = settings.max_distance + 0.1
        count = math.ceil(math.log(farthest / max(settings.min_distance, _NEAREST_SLAB), SLAB_RATIO))
        edges = (farthest / SLAB_RATIO ** np.arange(max(count, 1) + 1)).tolist()
        self._slabs = [((far + near) / 2, (far - near) / 2) for far, near in pairwise(edges)]

    def is_likely(self, crop: Crop) -> bool:
        """Whether it is worth a search of the whole frame when it is lost."""
        return crop.odds >= DOUBTFUL

    def follow(self, frame: DepthFrame, last: Crop, expected: Vector, seconds: float) -> Crop | None:
        """The hand near `expected`, or None if there no longer is one."""
        return self._crop_near(frame, expected, _KEPT, [])

    def detect(self, frame: DepthFrame, followed: list[Crop], most: int) -> list[Crop]:
        """Up to `most` hands, other than those already `followed`; nearest first, since most clutter lies behind."""
        depth_mm, camera = frame.whole(SLAB_PIXEL / self._slabs[0][0])
        votes = np.hstack([slab_votes(self._detector, depth_mm, camera.intrinsics, *slab, 3) for slab in self._slabs])
        found: list[Crop] = []
        least = min(max([_FOUND, *(crop.odds for crop in followed)]), _FOUND_BESIDE)
        for place, density in sorted(densest_places(votes, _MOST_PLACES), key=lambda mode: mode[0][2]):
            if density >= _FAINTEST and len(found) < most and self._settings.in_workspace(*place):
                found += filter(None, [self._crop_near(frame, place, least, followed + found)])
        return found

    def _crop_near(self, frame: DepthFrame, place: Vector, least_odds: float, others: list[Crop]) -> Crop | None:
        for _ in range(2):
            if place[2] < 0.05 or any(same_place(place, other.center) for other in others):
                return None
            center, odds = self._verifier.look(frame, place)
            if odds < least_odds - _SECOND_LOOK or math.dist(center, place) < _OFF_CENTRE:
                break
            place = center
        if odds < least_odds or any(same_place(center, other.center) for other in others):
            return None
        crop = crop_at(frame, center, odds)
        return crop if crop.area >= LEAST_AREA else None
