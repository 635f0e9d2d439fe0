"""The segmentation stage: which regions exist, and their ids."""

import itertools

import numpy as np

from hand_tracker.arrays import Array
from hand_tracker.camera import Camera
from hand_tracker.clock import FrameClock
from hand_tracker.errors import HandTrackerError
from hand_tracker.segmentation.frame import DepthFrame
from hand_tracker.segmentation.region import Region
from hand_tracker.segmentation.search import REGION_RADIUS, Crop, detect, follow, same_place
from hand_tracker.segmentation.skin import load_skin_model
from hand_tracker.settings import Settings

_SPARE_REGIONS = 2  # beyond max_hands, since a cup or an elbow may be nearer than the hand
_DETECTION_PERIOD = 0.15  # seconds between whole-frame searches while regions are being followed
_SKIN_FAVOUR = 0.15  # metres: how much nearer a region counts for being all skin


class Segmenter:
    """Finds hand-sized limb ends and follows them. Later stages judge which of them are hands."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._skin = load_skin_model(settings.skin_model)
        self._clock = FrameClock()
        self._ids = itertools.count(1)
        self._followed: dict[int, Crop] = {}
        self._reset_count = 0
        self._since_detection = 0.0
        _compile()

    def update(self, depth: Array, camera: Camera, stamp: float, color: Array | None = None) -> list[Region]:
        """This frame's regions, likeliest first."""
        frame = DepthFrame(depth, camera, self._settings.min_distance, self._settings.max_distance + 2 * REGION_RADIUS)
        if color is not None and (np.shape(color) != (camera.height, camera.width, 3) or color.dtype != np.uint8):
            raise HandTrackerError(
                f"the colour image is {color.dtype} {np.shape(color)}: "
                f"give uint8 RGB of {camera.width}x{camera.height}, registered to the depth, or none"
            )
        seconds = self._clock.step(stamp)
        if seconds is None:
            self._followed, self._reset_count, seconds = {}, self._reset_count + 1, 0.0

        crops: dict[int, Crop] = {}
        for region_id, last in sorted(self._followed.items()):
            crop = follow(frame, last, seconds)
            if crop and not any(same_place(crop.center, other.center) for other in crops.values()):
                crops[region_id] = crop
        lost = {region_id: last for region_id, last in self._followed.items() if region_id not in crops}

        most = self._settings.max_hands + _SPARE_REGIONS
        self._since_detection += seconds
        if lost or not crops or self._since_detection >= _DETECTION_PERIOD:
            self._since_detection = 0.0
            for crop in detect(frame, list(crops.values()), most + 1):
                heir = next((i for i, last in lost.items() if same_place(crop.center, last.center)), 0)
                lost.pop(heir, None)
                crops[heir or next(self._ids)] = crop

        in_range = [item for item in crops.items() if item[1].center[2] <= self._settings.max_distance]
        if len(in_range) > 1:
            in_range.sort(key=lambda item: item[1].center[2] - _SKIN_FAVOUR * self._skin_share(item[1], camera, color))
        self._followed = dict(in_range[:most])
        return [
            Region(region_id, self._reset_count, crop.depth_mm, crop.camera, np.array(crop.center))
            for region_id, crop in self._followed.items()
        ]

    def _skin_share(self, crop: Crop, camera: Camera, color: Array | None) -> float:
        if color is None:
            return 0.0
        pixels = camera.project(crop.points[:: len(crop.points) // 64 + 1])
        columns, rows = np.rint(pixels).astype(int).clip(0, (camera.width - 1, camera.height - 1)).T
        return float(self._skin.probability(color[rows, columns]).mean())


def _compile() -> None:
    """Run every kernel once, so that the first real frame is not late."""
    frame = DepthFrame(np.pad(np.full((12, 12), 500, np.uint16), 10), Camera(32, 32, 75.0, 75.0, 16.0, 16.0))
    follow(frame, detect(frame, [], 1)[0], 0.0)
