"""`method: unified`: the network reads every frame; the base forests align a hand that is new, or in doubt."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from hand_tracker._util.arrays import Array
from hand_tracker._util.clock import GRACE
from hand_tracker.anatomy.joints import JOINT_COUNT
from hand_tracker.models.archive import load_archive
from hand_tracker.pose.ghand.angles import TYPICAL_ERRORS, AngleForest
from hand_tracker.pose.paper.joint_votes import ALIGNED_FILE_NAME, KIND, JointVoteForest, Voter, cpu_voter
from hand_tracker.pose.proposals import MODES_PER_JOINT, Proposals, probability
from hand_tracker.pose.unified.views import SURE_HAND, View, Viewer
from hand_tracker.segmentation.region import Region

_EVEN_ODDS, _REGION_SHARE, _OVERCONFIDENCE = 4.4, 0.25, 3.6  # of `_odds`
_NO_HAND = (-0.45, -1.4)  # below these odds a region rests: one that has never seemed a hand, and one that has
_SECOND_LOOK = 0.9  # what aligning a region again may add to its odds
_SURE_SIDE, _SETTLED_SIDE = 0.0, 0.3
_RECORD_SHARE = 0.5  # how much a region's earlier looks count against its latest
_DOUBTFUL_ERROR = 0.018
_SEARCH_PERIODS = (0.25, 2.0)  # seconds between fresh starts, for a hand in doubt and for one followed well
_RESTS = (0.09, 0.35)  # seconds for a region that is no hand: moving, and still
_LOYALTY = 2.0  # the merit by which a fresh start must beat the followed hand
_SIDE_SECONDS = 0.5
_MOVED = 0.012  # a smaller shift of a region is noise
_NO_VOTES = np.zeros((JOINT_COUNT, MODES_PER_JOINT, 3), np.float32), np.zeros((JOINT_COUNT, MODES_PER_JOINT), "f4")


@dataclass
class _Memory:
    center: Array
    view: View | None = None
    rightness: float = 0.0
    """From -1 for a left hand to 1 for a right one."""
    odds: float | None = None
    """A running mean over its looks, so that clutter that has one lucky look is not taken for a hand."""
    accepted: bool = False
    failures: int = 0
    age: float = 0.0
    since_search: float = 0.0
    unseen: float = 0.0

    def record(self, odds: float) -> float:
        self.odds = odds if self.odds is None else odds + _RECORD_SHARE * (max(self.odds, -1.0) - odds)
        self.accepted |= self.odds > 0
        return self.odds


class UnifiedModel:
    """Remembers each region's last palm, which aligns its next frame better than the base forests can."""

    def __init__(
        self, folder: Path, forests: bool = False, make_voter: Callable[[JointVoteForest], Voter] = cpu_voter
    ) -> None:
        """With `forests`, the joint-vote and joint-angle forests propose too, whenever the base forests run."""
        self._viewer = Viewer(folder)
        self._forests = None
        if forests:
            votes = JointVoteForest.read(load_archive(folder / ALIGNED_FILE_NAME, KIND))
            self._forests = make_voter(votes), AngleForest.load(folder)
        self._memories: dict[tuple[int, int], _Memory] = {}

    def propose(self, regions: list[Region], seconds: float | None, thorough: bool = False) -> list[Proposals]:
        """`seconds` after the last regions; None to forget those."""
        for memory in self._memories.values():
            memory.unseen += math.inf if seconds is None else seconds
        present = {region.key for region in regions} if seconds is not None else set()
        self._memories = {key: m for key, m in self._memories.items() if m.unseen <= GRACE or key in present}
        return [proposals for region in regions for proposals in self._propose(region, thorough)]

    def _propose(self, region: Region, thorough: bool) -> list[Proposals]:
        memory = self._memories.setdefault(region.key, _Memory(region.center))
        seconds, shift = memory.unseen, region.center - memory.center
        memory.age, memory.since_search, memory.unseen = memory.age + seconds, memory.since_search + seconds, 0.0
        if memory.view is None and memory.since_search < _rest(memory, shift):
            return []

        memory.center = region.center
        best, searched = self._best_view(region, memory, shift)
        least = -math.inf if thorough else _NO_HAND[memory.accepted]
        if _odds(region, best) < least - _SECOND_LOOK:
            memory.view, memory.failures = None, memory.failures + 1
            memory.record(_odds(region, best))
            return []
        sign = 1 if best.side == "right" else -1
        if not searched and sign * memory.rightness > _SETTLED_SIDE and best.reading.right_odds > _SURE_SIDE:
            views, evidence = [best], 2 + best.reading.right_odds
        else:
            views = self._viewer.both_sides(region, best, again=searched)
            sign, evidence = 1 if views[0].side == "right" else -1, views[0].merit - views[1].merit

        latest = sign * math.tanh(evidence / 4)
        memory.rightness = latest + (memory.rightness - latest) * math.exp(-(seconds or math.inf) / _SIDE_SECONDS)
        memory.view = next((view for view in views if (view.side == "right") == (memory.rightness >= 0)), views[0])
        latest = max(_odds(region, view) for view in views)
        odds = memory.record(latest)
        if max(odds, latest) < least:
            memory.view = None
            return []
        return [
            self._proposals(
                region,
                view,
                odds,
                evidence * (1, -1)[i],
                forests=thorough or (searched and odds > _NO_HAND[False] and view is memory.view),
            )
            for i, view in enumerate(views)
        ]

    def _best_view(self, region: Region, memory: _Memory, shift: Array) -> tuple[View, bool]:
        """From the last frame's palm; and from a fresh start too if one is due, which the flag tells."""
        if last := memory.view:
            palm = last.palm
            palm[:3, 3] += shift * (math.hypot(*shift) > _MOVED)
            view = self._viewer.read(region, last.side, palm)
            sure = view.reading.hand_odds > SURE_HAND and view.reading.mean_error < _DOUBTFUL_ERROR
            if memory.since_search < _SEARCH_PERIODS[bool(sure)] and _odds(region, view) > _NO_HAND[True]:
                return view, False
        memory.since_search = 0.0
        fresh = self._viewer.afresh(region, 0 if last else memory.failures)
        return view if last and view.merit + _LOYALTY > fresh.merit else fresh, True

    def _proposals(self, region: Region, view: View, odds: float, side_evidence: float, forests: bool) -> Proposals:
        (modes, scores), candidates, errors = _NO_VOTES, view.reading.joints[None], view.reading.errors[None]
        if forests and self._forests:
            (vote, angles), patch = self._forests, view.patch
            modes, scores = vote(patch.image, patch.distance)
            modes, errors = patch.in_camera(modes), np.vstack([errors, TYPICAL_ERRORS])
            candidates = np.vstack([candidates, [angles.best_hand(patch)[0]]])
        return Proposals(region, view.side, probability(odds), side_evidence, modes, scores, candidates, errors)


def _rest(memory: _Memory, shift: Array) -> float:
    """Seconds between searches of a region that is no hand so far."""
    return min((memory.age - memory.since_search) / 3, _RESTS[math.hypot(*shift) < 3 * _MOVED])


def _odds(region: Region, view: View) -> float:
    """That the region is a hand. The verifier saw its surroundings, and the network its detail."""
    clear = 4 * max(view.clarity - 0.5, 0.0)  # a hand that holds something is unclear, and no less a hand
    return (view.reading.hand_odds + clear + _REGION_SHARE * max(region.odds, 0.0) - _EVEN_ODDS) / _OVERCONFIDENCE
