"""The tracking stage: which regions are reported as hands, and under which ids."""

import math
from dataclasses import replace

import numpy as np

from hand_tracker._util.arrays import Array
from hand_tracker._util.clock import FrameClock
from hand_tracker.anatomy.chain import AVERAGE_SHAPE
from hand_tracker.camera import Camera
from hand_tracker.gestures.templates import read_templates
from hand_tracker.hand import Hand
from hand_tracker.pose.proposals import Proposals
from hand_tracker.segmentation.region import Region
from hand_tracker.settings import Settings
from hand_tracker.tracking.track import Track

_KEEP_SHARE = 0.5  # of min_confidence: a reported hand stays until it falls below this, so that it does not flicker
_SAME_HAND = 0.07  # two skeletons whose middles are this near are one hand, seen from two regions
_ID_SECONDS = 0.9  # long enough for one hand to pass behind the other
_FASTEST, _FARTHEST_HEIR = 1.0, 0.35  # metres a second, and metres


class SkeletonTracker:
    """A hand that is being reported keeps its place; free places go to regions in segmentation's order."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._templates = read_templates(settings.gestures) if settings.gestures else {}
        self._clock = FrameClock()
        self._last_id = 0
        self._tracks: dict[tuple[int, int], Track] = {}
        _compile(settings.method)

    def update(self, proposals: list[Proposals], stamp: float, camera_motion: Array | None = None) -> list[Hand]:
        """This frame's hands, oldest first. `camera_motion` (4, 4) takes the last frame's points to this one's."""
        options: dict[tuple[int, int], list[Proposals]] = {}
        for option in proposals:
            options.setdefault(option.region.key, []).append(option)
        self._advance(self._clock.step(stamp), camera_motion)
        if proposals:  # what came before a reset is forgotten
            reset_count = proposals[0].region.reset_count
            self._tracks = {key: track for key, track in self._tracks.items() if key[0] == reset_count}

        hands: list[Hand] = []
        self._tracks |= {key: Track(self._templates) for key in options if key not in self._tracks}
        present = [(self._tracks[key], own) for key, own in options.items()]
        for track, own in sorted(present, key=lambda item: _precedence(item[0])):
            chosen = track.weigh(own)
            needed = self._settings.min_confidence * (_KEEP_SHARE if track.hand_id else 1.0)
            room = len(hands) < self._settings.hand_limit
            hand = track.hand(chosen, self._last_id + 1) if room and track.confidence >= needed else None
            if hand and hand.confidence >= needed and not any(_same_hand(hand, other) for other in hands):
                hands.append(hand := hand if track.hand_id else self._as_heir(hand))
                track.hand_id, track.unreported, track.reported = hand.id, 0.0, hand
                self._last_id = max(self._last_id, hand.id)
            else:
                track.forget_pose()

        # A hand that is hidden for a moment is not reported, but gets its id back.
        self._tracks = {key: track for key, track in self._tracks.items() if track.unseen <= _ID_SECONDS}
        for track in self._tracks.values():
            if track.unreported > _ID_SECONDS:
                track.hand_id = 0
        return sorted(hands, key=lambda hand: hand.id)

    def _as_heir(self, hand: Hand) -> Hand:
        """A hand that outran its region, or was hidden, turns up in a new one. It keeps its id."""
        for track in self._tracks.values():
            last = track.reported
            if last and track.hand_id and track.unreported and last.side == hand.side:
                away = math.dist(last.palm_to_camera[:3, 3], hand.palm_to_camera[:3, 3])
                if away < min(_SAME_HAND + _FASTEST * track.unreported, _FARTHEST_HEIR):
                    track.hand_id = 0
                    return replace(hand, id=last.id)
        return hand

    def _advance(self, seconds: float | None, camera_motion: Array | None) -> None:
        if seconds is None:
            self._tracks = {}
            return
        for track in self._tracks.values():
            track.unseen, track.unreported = track.unseen + seconds, track.unreported + seconds
            if camera_motion is not None:
                track.carry(camera_motion)


def _precedence(track: Track) -> tuple[float, int]:
    """One that was reported in the last frame goes before one that returns, and that before a new one."""
    return track.unreported if track.hand_id else math.inf, track.hand_id


def _same_hand(a: Hand, b: Hand) -> bool:
    return math.dist(a.joints.mean(axis=0), b.joints.mean(axis=0)) < _SAME_HAND


def _compile(method: str) -> None:
    """Run the method's kernels once, so that the first real frame is not late."""
    center = np.array([0.0, 0.0, 0.5])
    region = Region(0, 0, np.full((2, 2), 500, np.uint16), Camera(2, 2, 1.0, 1.0, 0.0, 0.0), center)
    hand, spread = (AVERAGE_SHAPE + center).astype(np.float32), np.full(len(AVERAGE_SHAPE), 0.01, np.float32)
    votes = {} if method == "ghand" else {"modes": hand[:, None], "scores": spread[:, None]}
    candidates = {} if method == "paper" else {"candidates": hand[None], "candidate_errors": spread[None]}
    track = Track({})
    track.unreported = 0.1
    for _ in range(2):
        track.hand(Proposals(region, "right", 1.0, 0.0, **votes, **candidates), 1)
