"""The tracking stage: which hands exist, and what they begin and cease to do."""

import math

import numpy as np

from hand_tracker._util.arrays import Array
from hand_tracker._util.clock import FrameTime
from hand_tracker.anatomy.chain import AVERAGE_SHAPE
from hand_tracker.camera import Camera
from hand_tracker.gestures.events import EventWatcher
from hand_tracker.gestures.templates import read_templates
from hand_tracker.hand import Event, Hand
from hand_tracker.pose.proposals import Hypothesis, Proposals
from hand_tracker.segmentation.region import Region
from hand_tracker.settings import Settings
from hand_tracker.tracking.assignment import assign
from hand_tracker.tracking.belief import HandBelief
from hand_tracker.tracking.color import with_color_evidence
from hand_tracker.tracking.track import Status, Track
from hand_tracker.tracking.tuning import TUNING


class SkeletonTracker:
    """A hand that is being published keeps its place. Free places go to regions in segmentation's order."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._templates = read_templates(settings.gestures) if settings.gestures else {}
        self._watcher = EventWatcher(settings.min_confidence)
        self._tracks: list[Track] = []
        self._time: FrameTime | None = None
        self._last_id = 0
        _compile(settings.method)

    def update(
        self, proposals: list[Proposals], time: FrameTime, camera_motion: Array | None = None
    ) -> tuple[list[Hand], list[Event]]:
        """Returns the hands, oldest first, and the events. `camera_motion` is as for `Segmenter.update`."""
        now = time.seconds
        if time.since(self._time) is None:
            self._tracks = []
        self._time = time
        if camera_motion is not None:
            for track in self._tracks:
                track.move_camera(camera_motion)

        observed = self._observe([with_color_evidence(each) for each in proposals], now)
        published = self._publish(observed, now)
        for track in self._tracks:
            if track not in published:
                track.miss()
            if track.status == Status.LOST and now - track.anchored_at > TUNING.lost_s:
                track.give_up_id()
        self._tracks = [track for track in self._tracks if now - track.anchored_at <= TUNING.lost_s]

        hands = sorted(published.values(), key=lambda hand: hand.id)
        return hands, self._watcher.update(hands, now)

    def end_events(self) -> list[Event]:
        """Ends whatever the hands were doing, for when no frame comes."""
        return self._watcher.update([], 0.0)

    def _observe(self, proposals: list[Proposals], now: float) -> dict[Track, Proposals]:
        """Gives each region to a track, which may be a new one."""
        observed = {}
        for match in assign(self._tracks, proposals, self._settings.min_confidence, now):
            track = match.track
            if track is None:
                track = Track(match.proposals, now, self._templates)
                self._tracks.append(track)
            track.observe(match.proposals, match.belief, now)
            observed[track] = match.proposals
        taken_ids = {each.region.id for each in proposals}
        for track in self._tracks:
            if track not in observed and track.region_id in taken_ids:
                track.region_id = 0
        # A tentative track whose region has gone to another track was that hand all along.
        self._tracks = [track for track in self._tracks if track.region_id or track.status != Status.TENTATIVE]
        return observed

    def _publish(self, observed: dict[Track, Proposals], now: float) -> dict[Track, Hand]:
        published: dict[Track, Hand] = {}
        placed: list[Track] = []  # Those, and the hands that are in view but have no skeleton in this frame.
        for track in sorted(observed, key=lambda track: (track.status, track.hand_id)):
            proposals = observed[track]
            if not track.may_publish(proposals, self._settings.min_confidence, now):
                continue
            if not self._has_place(track, placed):
                continue
            needed = track.needed_confidence(proposals, self._settings.min_confidence)
            hand = track.solve(proposals, track.hand_id or self._last_id + 1, now)
            others = list(published.values())
            if track.status == Status.TENTATIVE:  # A hand that is in view but withheld still has its id.
                others += [each.last_hand for each in observed if each.last_hand and each.side == track.side]
            if hand and hand.confidence >= needed and not any(_is_same(hand, other) for other in others):
                track.confirm(hand, proposals, now)
                published[track] = hand
                placed.append(track)
                self._last_id = max(self._last_id, hand.id)
            elif hand is None and track.status != Status.TENTATIVE:
                placed.append(track)
        return published

    def _has_place(self, track: Track, placed: list[Track]) -> bool:
        """Also notes a bystander. A hand that is lost for a moment keeps its place against those."""
        limit = self._settings.hand_limit
        if len(placed) >= limit:
            if track.status == Status.TENTATIVE:
                track.is_bystander |= all(math.dist(track.center, each.center) > TUNING.bystander_m for each in placed)
            return False
        return not track.is_bystander or sum(each.status != Status.TENTATIVE for each in self._tracks) < limit


def _is_same(a: Hand, b: Hand) -> bool:
    return math.dist(a.joints.mean(axis=0), b.joints.mean(axis=0)) < TUNING.same_hand_m


def _compile(method: str) -> None:
    """Runs the method's kernels once, so that the first real frame is not late."""
    center = np.array([0.0, 0.0, 0.5])
    camera = Camera(2, 2, 1.0, 1.0, 0.0, 0.0)
    region = Region(1, np.full((2, 2), 500, np.uint16), camera, center, blocked=np.zeros((2, 2), np.uint8))
    joints = (AVERAGE_SHAPE + center).astype(np.float32)
    errors = np.full(len(joints), 0.01, np.float32)
    hypothesis = Hypothesis("right", joints[:, None], errors[:, None], joints[None], errors[None])
    proposals = Proposals(region, method, 0.0, 0.0, (hypothesis,))
    track = Track(proposals, 0.0, {})
    for now in (0.1, 0.2):
        track.observe(proposals, HandBelief(0.0, 1), now)
        if hand := track.solve(proposals, 1, now):
            track.confirm(hand, proposals, now)
