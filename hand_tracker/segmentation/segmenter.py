"""The segmentation stage: which regions exist, and their ids."""

import itertools
import math
from dataclasses import dataclass, field

import numpy as np

from hand_tracker._util.arrays import Array
from hand_tracker._util.clock import GRACE, FrameClock
from hand_tracker._util.geometry import Vector, apply
from hand_tracker.camera import Camera
from hand_tracker.frame import ColorView
from hand_tracker.models.archive import model_folder
from hand_tracker.segmentation.crop import REGION_RADIUS, Crop, crop_at, same_place
from hand_tracker.segmentation.forest_search import ForestSearch
from hand_tracker.segmentation.frame import DepthFrame
from hand_tracker.segmentation.nearest_search import NearestSearch
from hand_tracker.segmentation.region import Region
from hand_tracker.segmentation.skin import load_skin_model
from hand_tracker.segmentation.verifier import Verifier
from hand_tracker.settings import Settings

_SPARE_REGIONS = 1  # beyond max_hands, since a cup or an elbow may outrank a hand
_DETECTION_PERIODS = (0.06, 0.29)  # seconds between whole-frame searches while doubtful or likely regions are followed
_ONCE_LIKELY, _FADING = 2.5, 1.5  # log odds
_ALERT_SECONDS = 1.0  # after giving up a likely region, for which the search stays as keen as with none
_SKIN_FAVOUR = 0.15  # metres: how much nearer a region counts for being all skin
_ODDS_FAVOUR = 0.2  # and for each unit of its log odds
_FASTEST = 1.5  # metres a second by which a hand may stray from where it is expected
_MOMENTUM = 0.6  # how much of its last velocity a region is expected to keep


@dataclass
class _Followed:
    crop: Crop
    place: Array
    velocity: Array = field(default_factory=lambda: np.zeros(3))
    unseen: float = 0.0
    """Seconds since `crop`."""
    best_odds: float = -math.inf

    @property
    def expected(self) -> Vector:
        x, y, z = (self.place + _MOMENTUM * self.velocity * self.unseen).tolist()
        return x, y, z

    def could_be(self, crop: Crop) -> bool:
        return math.dist(crop.center, self.expected) < min(0.06 + _FASTEST * self.unseen, 2 * REGION_RADIUS)

    def unlikeness(self, crop: Crop) -> float:
        """In metres."""
        return math.dist(crop.center, self.expected) + 0.05 * abs(crop.odds - self.crop.odds)

    def seen(self, crop: Crop) -> None:
        place, self.best_odds = np.array(crop.center), max(self.best_odds, self.crop.odds)
        self.crop, self.place, self.velocity, self.unseen = crop, place, (place - self.place) / self.unseen, 0.0


def _search_for(settings: Settings) -> ForestSearch | NearestSearch:
    if settings.method == "unified":
        return ForestSearch(settings)
    # GHand takes a segmented hand for granted, and its forests would take the back of a chair for one.
    return NearestSearch(Verifier(model_folder(settings.model)) if settings.method == "ghand" else None)


class Segmenter:
    """Finds what may be hands and follows them. Later stages judge which of them are."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._search = _search_for(settings)
        self._skin = load_skin_model(settings.skin_model)
        self._clock = FrameClock()
        self._ids = itertools.count(1)
        self._followed: dict[int, _Followed] = {}
        self._reset_count = 0
        self._since_detection, self._since_loss = 0.0, math.inf
        self.can_use_color = False
        """Whether colour could change the last frame's result."""
        self._compile()

    def update(
        self,
        depth: Array,
        camera: Camera,
        stamp: float,
        color: Array | ColorView | None = None,
        camera_motion: Array | None = None,
    ) -> list[Region]:
        """This frame's regions, likeliest first. `camera_motion` (4, 4) takes the last frame's points to this one's."""
        settings = self._settings
        farthest = settings.max_distance + 4 * REGION_RADIUS
        frame = DepthFrame(depth, camera, settings.min_distance, farthest, settings.depth_unit)
        view = color if color is None or isinstance(color, ColorView) else ColorView(color, camera)
        seconds = self._clock.step(stamp)
        if seconds is None:
            self._followed, self._reset_count, seconds = {}, self._reset_count + 1, 0.0
            self._since_loss = math.inf
        self._since_detection, self._since_loss = self._since_detection + seconds, self._since_loss + seconds
        for followed in self._followed.values():
            followed.unseen += seconds
            if camera_motion is not None:
                followed.place = apply(camera_motion, followed.place)
                followed.velocity = camera_motion[:3, :3] @ followed.velocity

        crops = self._find(frame)
        ranked = [region_id for region_id, crop in crops.items() if self._settings.in_workspace(*crop.center)]
        self.can_use_color = len(ranked) > settings.hand_limit
        if len(ranked) > 1:
            skin = view if self.can_use_color else None
            ranked.sort(key=lambda region_id: self._rank(crops[region_id], skin))
        del ranked[self._settings.hand_limit + _SPARE_REGIONS :]
        self._remember(crops, ranked)
        return [self._region(region_id, crops[region_id]) for region_id in ranked]

    def reset(self) -> None:
        """The next frame starts afresh, here and in the later stages."""
        self._clock = FrameClock()

    def _region(self, region_id: int, crop: Crop) -> Region:
        return Region(region_id, self._reset_count, crop.depth_mm, crop.camera, np.array(crop.center), crop.odds)

    def _find(self, frame: DepthFrame) -> dict[int, Crop]:
        """A region that has suddenly faded may be the arm of a hand that has moved on, so the search comes first."""
        crops, is_likely = self._follow(frame), self._search.is_likely
        if any(last.best_odds > _ONCE_LIKELY and i not in crops for i, last in self._followed.items()):
            self._since_loss = 0.0
        if any(map(is_likely, crops.values())) and self._since_loss > _ALERT_SECONDS:
            self._let_clutter_go(crops)
        faded = {i: crops.pop(i) for i in list(crops) if self._has_faded(self._followed[i].crop, crops[i])}
        if self._detection_due(crops):
            self._detect(frame, crops)
        for region_id, crop in faded.items():
            if region_id not in crops and not any(same_place(crop.center, other.center) for other in crops.values()):
                crops[region_id] = crop
        return crops

    def _has_faded(self, last: Crop, crop: Crop) -> bool:
        return self._search.is_likely(last) and not self._search.is_likely(crop) and crop.odds < last.odds - _FADING

    def _let_clutter_go(self, crops: dict[int, Crop]) -> None:
        """Beside a likely hand, an unlikely region that has never been better is not worth following."""
        for region_id, crop in list(crops.items()):
            last = self._followed[region_id]
            if crop.odds < 0 and max(last.best_odds, last.crop.odds) < _ONCE_LIKELY:
                del crops[region_id], self._followed[region_id]

    def _follow(self, frame: DepthFrame) -> dict[int, Crop]:
        """Where two regions claim one hand, it goes to the one that expected it there."""
        claims = []
        for region_id, last in self._followed.items():
            if crop := self._search.follow(frame, last.crop, last.expected, last.unseen):
                claims.append((math.dist(crop.center, last.expected) + last.unseen, region_id, crop))
        crops: dict[int, Crop] = {}
        for _, region_id, crop in sorted(claims):
            if not any(same_place(crop.center, other.center) for other in crops.values()):
                crops[region_id] = crop
        return crops

    def _detection_due(self, crops: dict[int, Crop]) -> bool:
        likely = any(
            self._search.is_likely(crop) or (crop.odds > 0 and self._followed[i].best_odds > _ONCE_LIKELY)
            for i, crop in crops.items()
        )
        lost = (last for i, last in self._followed.items() if i not in crops)
        if not crops or any(self._search.is_likely(last.crop) or not likely for last in lost):
            return True
        return self._since_detection >= _DETECTION_PERIODS[likely and self._since_loss > _ALERT_SECONDS]

    def _detect(self, frame: DepthFrame, crops: dict[int, Crop]) -> None:
        """Add to `crops`. One found where a region was lost takes over its id."""
        self._since_detection = 0.0
        found = self._search.detect(frame, list(crops.values()), self._settings.hand_limit + _SPARE_REGIONS)
        for crop in sorted(found, key=lambda crop: -crop.odds):
            lost = {i: last for i, last in self._followed.items() if i not in crops and last.could_be(crop)}
            heir = min(lost, key=lambda i: lost[i].unlikeness(crop), default=0)
            crops[heir or next(self._ids)] = crop

    def _rank(self, crop: Crop, color: ColorView | None) -> float:
        skin = 0.0
        if color and len(seen := color.at(crop.points[:: len(crop.points) // 64 + 1])):
            skin = float(self._skin.probability(seen).mean())
        return crop.center[2] - _ODDS_FAVOUR * crop.odds - _SKIN_FAVOUR * skin

    def _remember(self, crops: dict[int, Crop], kept: list[int]) -> None:
        hidden = {i: last for i, last in self._followed.items() if i not in crops and last.unseen <= GRACE}
        for region_id in kept:
            if region_id in self._followed:
                self._followed[region_id].seen(crops[region_id])
        self._followed = hidden | {
            i: self._followed.get(i) or _Followed(crops[i], np.array(crops[i].center)) for i in kept
        }

    def _compile(self) -> None:
        """Run every kernel once, so that the first real frame is not late."""
        frame = DepthFrame(np.pad(np.full((12, 12), 500, np.uint16), 10), Camera(32, 32, 75.0, 75.0, 16.0, 16.0))
        crop = crop_at(frame, (0.0, 0.0, 0.5))
        self._search.detect(frame, [], 1)
        self._search.follow(frame, crop, crop.center, 0.0)
