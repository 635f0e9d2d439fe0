"""The tracking stage: which regions are reported as hands, and under which ids."""

import itertools

import numpy as np

from hand_tracker.anatomy.chain import AVERAGE_SHAPE
from hand_tracker.camera import Camera
from hand_tracker.clock import FrameClock
from hand_tracker.hand import Hand
from hand_tracker.pose.proposals import Proposals
from hand_tracker.segmentation.region import Region
from hand_tracker.settings import Settings
from hand_tracker.tracking.track import Track

_KEEP_SHARE = 0.5  # of min_confidence: a reported hand stays until it falls below this, so that it does not flicker


class SkeletonTracker:
    """A hand that is being reported keeps its place; free places go to regions in segmentation's order."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._clock = FrameClock()
        self._ids = itertools.count(1)
        self._tracks: dict[tuple[int, int], Track] = {}
        _compile()

    def update(self, proposals: list[Proposals], stamp: float) -> list[Hand]:
        """This frame's hands, oldest first."""
        seconds = self._clock.step(stamp)
        if seconds is None:
            self._tracks, seconds = {}, 0.0
        options: dict[tuple[int, int], list[Proposals]] = {}
        for option in proposals:
            options.setdefault((option.region.reset_count, option.region.id), []).append(option)
        self._tracks = {key: self._tracks.get(key) or Track() for key in options}

        hands: list[Hand] = []
        for key, track in sorted(self._tracks.items(), key=lambda item: item[1].hand_id or np.inf):
            chosen, hand = track.weigh(options[key], seconds), None
            needed = self._settings.min_confidence * (_KEEP_SHARE if track.hand_id else 1.0)
            if track.confidence >= needed and len(hands) < self._settings.max_hands:
                track.hand_id = track.hand_id or next(self._ids)
                hand = track.hand(chosen, seconds)
            if hand:
                hands.append(hand)
            elif track.hand_id:
                track.hand_id = 0
                track.forget_pose()
        return hands


def _compile() -> None:
    """Run every kernel once, so that the first real frame is not late."""
    center = np.array([0.0, 0.0, 0.5])
    region = Region(0, 0, np.zeros((2, 2), np.uint16), Camera(2, 2, 1.0, 1.0, 0.0, 0.0), center)
    modes = (AVERAGE_SHAPE + center)[:, None].astype(np.float32)
    Track().hand(Proposals(region, "right", 1.0, 0.0, modes, np.ones(modes.shape[:2], np.float32)), 0.0)
