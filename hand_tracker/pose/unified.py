"""`method: unified`: the base forest aligns the crop for every source of proposals, and rests while a hand is followed."""

import math
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np

from hand_tracker.anatomy.palm import palm_frame
from hand_tracker.arrays import Array
from hand_tracker.clock import GRACE
from hand_tracker.geometry import rigid
from hand_tracker.hand import SIDES, Side
from hand_tracker.models.archive import load_archive
from hand_tracker.pose.angles import TYPICAL_ERRORS, AngleForest
from hand_tracker.pose.base import load_base_forests
from hand_tracker.pose.glance import worth_a_look
from hand_tracker.pose.joint_votes import ALIGNED_FILE_NAME, KIND, JointVoteForest, vote_for_joints
from hand_tracker.pose.network import Network, Reading
from hand_tracker.pose.patch import Patch, aligned_patch, upended_patch
from hand_tracker.pose.proposals import Proposals, probability
from hand_tracker.segmentation.region import Region

_SURE_HAND, _SURE_SIDE = 2.0, 1.5  # log odds
_NO_HAND = -3.0
_BASE_PERIOD, _REJECTED_PERIOD = 1.0, 0.25  # seconds between second opinions on a hand, and on what is none
_PROBATION = 0.1  # seconds for which a new region is looked at on every frame
_SIDE_SECONDS = 0.5
_MOVED = 0.02
_END_FOR_END = rigid(np.diag([-1.0, -1.0, 1.0]), np.array([0.06, 0, 0]))
_BASE_ODDS = 1.0  # log odds of a side, for each unit of log density


class _View(NamedTuple):
    """The network's reading of a region as a hand of one side."""

    side: Side
    patch: Patch
    reading: Reading
    joints: Array

    @property
    def palm(self) -> Array:
        """Only its origin and x axis are used, and those do not depend on the side."""
        return palm_frame(self.joints.astype(float), False)

    @property
    def merit(self) -> float:
        """Log odds, roughly, that it is the right reading."""
        reading = self.reading
        return min(reading.hand_odds, 5) + min(reading.right_odds, 6) / 2 - 3 * math.log(reading.errors.mean() / 0.01)


@dataclass
class _Memory:
    center: Array
    view: _View | None = None
    rightness: float = 0.0
    age: float = 0.0
    since_base: float = 0.0
    unseen: float = 0.0


class UnifiedModel:
    """Remembers each region's last palm, which aligns its next frame better than the base forest can."""

    def __init__(self, folder: Path) -> None:
        self._coarse, self._fine = load_base_forests(folder)
        self._angles, self._network = AngleForest.load(folder), Network(folder)
        self._votes = JointVoteForest.read(load_archive(folder / ALIGNED_FILE_NAME, KIND))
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
        memory.age, memory.since_base, memory.unseen = memory.age + seconds, memory.since_base + seconds, 0.0
        rejected = memory.view is None and memory.age > _PROBATION and math.hypot(*shift) < _MOVED
        if rejected and memory.since_base < _REJECTED_PERIOD:
            return []

        views = [self._follow(region, memory.view, shift)] if memory.view else []
        memory.center = region.center
        resting = bool(views) and _sure(views[0], memory.rightness) and memory.since_base < _BASE_PERIOD
        if resting:
            evidence = views[0].reading.right_odds
        else:
            memory.since_base = 0.0
            views, evidence = self._search(region, views, thorough)
        if not views or (max(view.reading.hand_odds for view in views) < _NO_HAND and not thorough):
            memory.view = None
            return []

        latest = math.tanh(evidence / 4) * (1 if views[0].side == "right" else -1)
        memory.rightness = latest + (memory.rightness - latest) * math.exp(-(seconds or math.inf) / _SIDE_SECONDS)
        memory.view = next((view for view in views if (view.side == "right") == (memory.rightness >= 0)), views[0])
        return [
            self._proposals(region, view, evidence * sign, resting) for view, sign in zip(views, (1, -1), strict=False)
        ]

    def _read(self, region: Region, side: Side, palm: Array) -> _View:
        patch = aligned_patch(region, palm, side)
        reading = self._network.read(patch.image)
        return _View(side, patch, reading, patch.in_camera(reading.joints))

    def _follow(self, region: Region, last: _View, shift: Array) -> _View:
        palm = last.palm
        if math.hypot(*shift) > _MOVED / 2:  # a smaller shift is the detector's noise
            palm[:3, 3] += shift
        return self._read(region, last.side, palm)

    def _search(self, region: Region, followed: list[_View], thorough: bool) -> tuple[list[_View], float]:
        """The best view of each side that is in the running, the better first; and the log odds between them."""
        patch = upended_patch(region)
        if not (followed or thorough or worth_a_look(self._coarse.trees, self._coarse.hand_shares, patch.image)):
            return [], 0.0
        direction = self._coarse.find(patch)[0].palm_to_camera
        bases = self._fine.find(aligned_patch(region, direction))
        views = [*followed, self._read(region, bases[0].side, bases[0].palm_to_camera)]
        if max(view.reading.hand_odds for view in views) < 2 * _SURE_HAND:  # the coarse forest's usual mistake
            base = self._fine.find(aligned_patch(region, direction @ _END_FOR_END))[0]
            views.append(self._read(region, base.side, base.palm_to_camera))
        best = max(views, key=lambda view: view.merit)
        if best.reading.hand_odds < _NO_HAND and not thorough:
            return [], 0.0
        # The best palm so far is the best alignment for either side.
        views += [self._read(region, side, best.palm) for side in SIDES]
        best_of = [max((view for view in views if view.side == side), key=lambda view: view.merit) for side in SIDES]
        densities = {base.side: base.density for base in self._fine.find(aligned_patch(region, best.palm))}
        merits = [view.merit + _BASE_ODDS * math.log(densities[view.side]) for view in best_of]
        return best_of[:: 1 if merits[0] >= merits[1] else -1], abs(merits[0] - merits[1])

    def _proposals(self, region: Region, view: _View, side_evidence: float, resting: bool) -> Proposals:
        modes, scores = vote_for_joints(self._votes, view.patch.image, view.patch.distance)
        candidates, errors = [view.joints], [view.reading.errors.astype(np.float32)]
        if not resting:
            candidates.append(self._angles.best_hand(view.patch)[0])
            errors.append(TYPICAL_ERRORS)
        confidence = probability(view.reading.hand_odds)
        modes = view.patch.in_camera(modes)
        return Proposals(
            region, view.side, confidence, side_evidence, modes, scores, np.array(candidates), np.array(errors)
        )


def _sure(view: _View, rightness: float) -> bool:
    settled = rightness > 0.3 if view.side == "right" else rightness < -0.3
    return settled and view.reading.hand_odds > _SURE_HAND and view.reading.right_odds > _SURE_SIDE
