"""Finds and follows hands with the detection forest, whatever is nearer or beside them."""

import math

import numpy as np

from hand_tracker.arrays import Array
from hand_tracker.forest.mean_shift import find_modes
from hand_tracker.geometry import Vector
from hand_tracker.models.archive import model_folder
from hand_tracker.segmentation.crop import LEAST_AREA, Crop, crop_at, same_place
from hand_tracker.segmentation.detector import BANDWIDTH, SLAB_PIXEL, SLAB_RATIO, Detector, slab_votes
from hand_tracker.segmentation.frame import DepthFrame
from hand_tracker.settings import Settings

_FOUND, _KEPT = 4.0, 2.0  # densities, in square centimetres of votes, at which a hand is taken up and let go
_NEAREST_SLAB = 0.25
_REACH, _FASTEST = 0.06, 1.5  # a followed hand is within _REACH metres + _FASTEST m/s of where it was expected
_FARTHEST_JUMP = 0.35
_HAND_AND_CONTEXT = 0.17


class ForestSearch:
    """The whole frame is searched coarsely; a followed hand gets a finer look at its own surroundings."""

    def __init__(self, settings: Settings) -> None:
        self._detector = Detector.load(model_folder(settings.model))
        self._settings = settings
        farthest = settings.max_distance + 0.1
        count = math.ceil(math.log(farthest / max(settings.min_distance, _NEAREST_SLAB), SLAB_RATIO))
        edges = (farthest / SLAB_RATIO ** np.arange(max(count, 1) + 1)).tolist()
        self._slabs = [((far + near) / 2, (far - near) / 2) for far, near in zip(edges, edges[1:], strict=False)]

    def follow(self, frame: DepthFrame, last: Crop, expected: Vector, seconds: float) -> Crop | None:
        """The hand near `expected`, or None if the forest no longer sees one there."""
        reach, distance = min(_REACH + _FASTEST * seconds, _FARTHEST_JUMP), max(expected[2], _NEAREST_SLAB)
        depth_mm, camera = frame.around((*expected[:2], distance), _HAND_AND_CONTEXT + reach, SLAB_PIXEL / 1.5)
        votes = slab_votes(self._detector, depth_mm, camera.intrinsics, distance, 0.05 + reach, 2)
        near = [mode for mode in _modes(votes, 2) if mode[1] >= _KEPT and math.dist(mode[0], expected) <= reach]
        if not near:
            return None
        return _crop(frame, *max(near, key=lambda mode: mode[1] / (1 + (math.dist(mode[0], expected) / 0.04) ** 2)))

    def detect(self, frame: DepthFrame, followed: list[Crop], most: int) -> list[Crop]:
        """Up to `most` hands, likeliest first, other than those already `followed`."""
        depth_mm, camera = frame.whole(SLAB_PIXEL / self._slabs[0][0])
        votes = np.hstack([slab_votes(self._detector, depth_mm, camera.intrinsics, *slab, 3) for slab in self._slabs])
        found: list[Crop] = []
        for center, density in _modes(votes, most + len(followed) + 4):
            wanted = density >= _FOUND and len(found) < most and self._settings.in_workspace(*center)
            if wanted and not any(same_place(center, crop.center) for crop in followed + found):
                found += filter(None, [_crop(frame, center, density)])
        return found


def _modes(votes: Array, most: int) -> list[tuple[Vector, float]]:
    modes, densities = np.empty((most, 3), np.float32), np.empty(most, np.float32)
    find_modes(votes, votes.shape[1], BANDWIDTH, modes, densities)
    return [((x, y, z), d) for (x, y, z), d in zip(modes.tolist(), densities.tolist(), strict=True) if z > 0.05]


def _crop(frame: DepthFrame, center: Vector, density: float) -> Crop | None:
    crop = crop_at(frame, center, favour=0.5 * math.log(density))
    return crop if crop.area >= LEAST_AREA else None
