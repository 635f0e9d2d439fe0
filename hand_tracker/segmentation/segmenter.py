"""The segmentation stage: where hands may be."""

import itertools
import math
from dataclasses import dataclass, replace

import numpy as np

from hand_tracker._util.arrays import Array
from hand_tracker._util.clock import FrameTime
from hand_tracker._util.geometry import apply
from hand_tracker.camera import Camera
from hand_tracker.frame import ColorView
from hand_tracker.models.archive import folder_with, model_folder
from hand_tracker.segmentation import detector
from hand_tracker.segmentation.color_crop import color_crop
from hand_tracker.segmentation.crop import REGION_RADIUS, Crop, crop_at, is_taken
from hand_tracker.segmentation.forest_search import ForestSearch
from hand_tracker.segmentation.frame import DepthFrame
from hand_tracker.segmentation.gaps import compile_gap_kernels
from hand_tracker.segmentation.glimpse import WIDE, glimpse
from hand_tracker.segmentation.nearest_search import NearestSearch
from hand_tracker.segmentation.occlusion import blocked_pixels
from hand_tracker.segmentation.region import Region
from hand_tracker.segmentation.skin import load_skin_model
from hand_tracker.segmentation.tuning import TUNING
from hand_tracker.segmentation.verifier import Verifier
from hand_tracker.settings import Settings

_SKIN_SAMPLES = 64


@dataclass(frozen=True, eq=False)
class _Followed:
    """A region in one frame."""

    id: int
    crop: Crop
    velocity: Array
    """(3,) metres a second, without the camera's own motion."""
    best_log_odds: float
    frames_ranked_first: int = 0

    @property
    def may_be_tracked(self) -> bool:
        """Whether the later stages may have taken it up: it has looked like a hand, or was the best in view."""
        return self.best_log_odds >= TUNING.doubtful_log_odds or self.frames_ranked_first >= TUNING.frames_to_protect

    @property
    def is_likely(self) -> bool:
        """Whether it has been likely, and has not fallen into doubt."""
        return self.best_log_odds >= TUNING.likely_log_odds and self.crop.log_odds >= TUNING.doubtful_log_odds

    def continued(self, crop: Crop, velocity: Array) -> "_Followed":
        """Returns the same region in the next frame."""
        return replace(self, crop=crop, velocity=velocity, best_log_odds=max(self.best_log_odds, crop.log_odds))


class Segmenter:
    """Finds what may be hands, and follows each from one frame to the next. Later stages judge which of them are."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._search = _search_for(settings)
        self._skin = load_skin_model(settings.skin_model)
        self._ids = itertools.count(1)
        self._followed: list[_Followed] = []
        self._time: FrameTime | None = None
        self._searched_at = -math.inf
        self._lost_at = -math.inf
        self.can_use_color = False
        """Whether colour could change the last frame's result."""
        self._compile()

    def update(
        self,
        depth: Array,
        camera: Camera,
        time: FrameTime,
        color: Array | ColorView | None = None,
        camera_motion: Array | None = None,
    ) -> list[Region]:
        """Returns the frame's regions, likeliest first. `camera_motion` (4, 4) takes the last frame's points here."""
        settings = self._settings
        farthest = settings.max_distance + 4 * REGION_RADIUS  # The search also looks at a hand's surroundings.
        frame = DepthFrame(depth, camera, settings.min_distance, farthest, settings.depth_unit)
        view = color if color is None or isinstance(color, ColorView) else ColorView(color, camera)
        seconds = time.since(self._time)
        self._time = time
        if seconds is None:
            self._followed = []
            self._lost_at = -math.inf
            seconds = 0.0

        regions = self._follow(frame, seconds, camera_motion)
        likely_ids = {region.id for region in regions if region.is_likely}
        weakened_ids = {last.id for last in self._followed if last.is_likely} - likely_ids
        is_keen = not likely_ids or time.seconds - self._lost_at < TUNING.keen_after_loss_s
        if not is_keen:
            # Beside a likely hand, what has never looked like one is not worth a look in every frame.
            regions = [region for region in regions if region.may_be_tracked]
        period = TUNING.keen_search_s if is_keen else TUNING.idle_search_s
        if weakened_ids or not regions or time.seconds - self._searched_at >= period:
            self._searched_at = time.seconds
            regions = self._with_newcomers(frame, regions, weakened_ids)
        found_ids = {region.id for region in regions}
        if any(last.id not in found_ids and last.best_log_odds >= TUNING.likely_log_odds for last in self._followed):
            self._lost_at = time.seconds

        self._followed = self._best(regions, view)
        is_fused = settings.method == "fused"
        self.can_use_color |= is_fused
        return [_as_region(frame, region, view if is_fused else None) for region in self._followed]

    def _follow(self, frame: DepthFrame, seconds: float, camera_motion: Array | None) -> list[_Followed]:
        """Looks for each of the last frame's regions. If two find one hand, it goes to the one that expected it."""
        claims = []
        for last in self._followed:
            place = np.array(last.crop.center)
            velocity = last.velocity
            if camera_motion is not None:
                place = apply(camera_motion, place)
                velocity = camera_motion[:3, :3] @ velocity
            x, y, z = (place + TUNING.velocity_share * velocity * seconds).tolist()
            crop = self._search.follow(frame, last.crop, (x, y, z), seconds)
            if crop:
                region = last.continued(crop, (crop.center - place) / seconds)
                claims.append((math.dist(crop.center, (x, y, z)), region))
        regions: list[_Followed] = []
        for _, region in sorted(claims, key=lambda claim: claim[0]):
            if not is_taken(region.crop.center, [other.crop for other in regions]):
                regions.append(region)
        return regions

    def _with_newcomers(self, frame: DepthFrame, regions: list[_Followed], weakened_ids: set[int]) -> list[_Followed]:
        """Searches the whole frame. A weakened region may be the arm of a hand that moved on, so it gives way."""
        steady = [region for region in regions if region.id not in weakened_ids]
        most = self._settings.hand_limit + TUNING.spare_regions
        found = self._search.detect(frame, [region.crop for region in steady], most)
        weakened = [
            region for region in regions if region.id in weakened_ids and not is_taken(region.crop.center, found)
        ]
        regions = steady + weakened
        for crop in found:
            regions.append(self._newcomer(crop, {region.id for region in regions}))
        return regions

    def _newcomer(self, crop: Crop, ids_in_use: set[int]) -> _Followed:
        """A crop in the place of one of the last frame's takes its id, so that the pose stage keeps its alignment."""
        for last in self._followed:
            if last.id not in ids_in_use and is_taken(last.crop.center, [crop]):
                return last.continued(crop, np.zeros(3))
        return _Followed(next(self._ids), crop, np.zeros(3), crop.log_odds)

    def _best(self, regions: list[_Followed], color: ColorView | None) -> list[_Followed]:
        """Ranks the regions. Better ones do not push out one that may be a tracked hand."""
        inside = [region for region in regions if self._settings.in_workspace(*region.crop.center)]
        self.can_use_color = len(inside) > self._settings.hand_limit
        if len(inside) > 1:
            inside.sort(key=lambda region: self._rank(region.crop, color if self.can_use_color else None))
        room = self._settings.hand_limit + TUNING.spare_regions
        protected_ids = {last.id for last in self._followed if last.may_be_tracked}
        kept = [region for rank, region in enumerate(inside) if rank < room or region.id in protected_ids]
        if kept:
            kept[0] = replace(kept[0], frames_ranked_first=kept[0].frames_ranked_first + 1)
        return kept[: TUNING.most_regions]

    def _rank(self, crop: Crop, color: ColorView | None) -> float:
        """Returns the region's depth in metres, less what speaks for its being a hand. Lower is better."""
        rank = crop.center[2] - TUNING.log_odds_rank_m * crop.log_odds
        if color:
            colors = color.at(crop.points[:: len(crop.points) // _SKIN_SAMPLES + 1])
            if len(colors):
                rank -= TUNING.skin_rank_m * float(self._skin.probability(colors).mean())
        return rank

    def _compile(self) -> None:
        """Runs every kernel once, so that the first real frame is not late."""
        compile_gap_kernels()
        frame = DepthFrame(np.pad(np.full((16, 16), 500, np.uint16), 8), Camera(32, 32, 75.0, 75.0, 16.0, 16.0))
        crop = crop_at(frame, (0.0, 0.0, 0.5))
        self._search.detect(frame, [], 1)
        self._search.follow(frame, crop, crop.center, 0.0)
        glimpse(frame, crop.center, WIDE)
        blocked_pixels(frame, crop.window_mm, np.zeros_like(crop.depth_mm), crop.camera, 1.0)


def _search_for(settings: Settings) -> ForestSearch | NearestSearch:
    folder = model_folder(settings.model)
    if not settings.is_a_papers_method:
        return ForestSearch(settings, folder)
    folder = folder_with(detector.FILE_NAME, folder)  # One that was trained for a paper's method has only its forests.
    if settings.method == "ghand":  # Its paper takes the hand as found.
        return ForestSearch(settings, folder)
    return NearestSearch(Verifier(folder))


def _as_region(frame: DepthFrame, followed: _Followed, color: ColorView | None) -> Region:
    crop = followed.crop
    blocked = blocked_pixels(frame, crop.window_mm, crop.depth_mm, crop.camera, crop.center[2])
    surroundings = glimpse(frame, crop.center, WIDE)
    center = np.array(crop.center)
    color = color_crop(color, center) if color else None
    return Region(followed.id, crop.depth_mm, crop.camera, center, crop.log_odds, blocked, surroundings, color)
