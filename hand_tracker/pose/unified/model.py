"""The pose network reads every frame. The judge looks at a region that is new or in doubt, and now and then at any."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from hand_tracker._util.arrays import Array
from hand_tracker._util.clock import FrameTime
from hand_tracker._util.geometry import rigid
from hand_tracker.hand import SIDES, Side
from hand_tracker.models.archive import load_archive
from hand_tracker.pose.ghand.angles import TYPICAL_ERRORS, AngleForest
from hand_tracker.pose.paper.joint_votes import ALIGNED_FILE_NAME, KIND, JointVoteForest, Voter, cpu_voter
from hand_tracker.pose.proposals import Hypothesis, Proposals
from hand_tracker.pose.unified.tuning import TUNING
from hand_tracker.pose.unified.verdict import Examiner, Verdict, View
from hand_tracker.segmentation.region import Region

METHOD = "unified"


@dataclass
class _Memory:
    """How a region was last read and judged. Times are `FrameTime.seconds`."""

    center: Array
    hopeful_at: float
    """When the region appeared, or last had joints."""
    views: dict[Side, View] = field(default_factory=dict)
    """Empty while the region is no hand."""
    verdict: Verdict | None = None
    judged_at: float = -math.inf
    looks: int = 0
    looks_as_hand: int = 0
    """Since it last was none."""
    looks_as_sure: int = 0
    """Since it last was in doubt."""
    possible_at: dict[Side, float] = field(default_factory=lambda: dict.fromkeys(SIDES, -math.inf))
    """When the judge last left each side open."""


class UnifiedModel:
    """Remembers each region's last palm, which aligns its next frame."""

    def __init__(
        self, folder: Path, forests: bool = False, make_voter: Callable[[JointVoteForest], Voter] = cpu_voter
    ) -> None:
        """With `forests`, the joint-vote and joint-angle forests propose too, whenever the judge looks."""
        self._examiner = Examiner(folder)
        self._forests = None
        if forests:
            votes = JointVoteForest.read(load_archive(folder / ALIGNED_FILE_NAME, KIND))
            self._forests = make_voter(votes), AngleForest.load(folder)
        self._memories: dict[int, _Memory] = {}
        self._time: FrameTime | None = None

    def compile(self, region: Region) -> None:
        """Runs every kernel once, whatever the region shows."""
        self._examiner.examine(region, 0, {})
        view = self._examiner.read(region, "right", rigid(np.eye(3), region.center))
        view = self._examiner.read(region, "right", view.palm)
        self._hypothesis("right", view, with_forests=True)

    def propose(self, regions: list[Region], time: FrameTime) -> list[Proposals]:
        """Reads one frame's regions. One that was no hand a moment ago is passed over, to save time."""
        known = self._memories if time.since(self._time) is not None else {}
        self._time = time
        self._memories = {region.id: known.get(region.id) or _Memory(region.center, time.seconds) for region in regions}
        return [
            self._propose(region, self._memories[region.id], time.seconds)
            for region in regions
            if not _is_resting(region, self._memories[region.id], time.seconds)
        ]

    def read_other_side(self, region: Region, side: Side, now: float) -> Hypothesis:
        """Reads a region that has just had joints as the side that was left out, and goes on doing so for a while."""
        memory = self._memories[region.id]
        (view,) = memory.views.values()
        memory.views[side] = self._examiner.read(region, side, view.palm)
        memory.possible_at[side] = now
        return self._hypothesis(side, memory.views[side], with_forests=False)

    def _propose(self, region: Region, memory: _Memory, now: float) -> Proposals:
        self._follow(region, memory)
        verdict = memory.verdict
        is_judged = verdict is None or now - memory.judged_at >= _seconds_between_looks(memory, verdict)
        if verdict is None or is_judged:
            verdict = self._judge(region, memory, now)
        if memory.views:
            memory.hopeful_at = now
        likelier = verdict.likelier_side
        hypotheses = tuple(
            self._hypothesis(side, memory.views[side], with_forests=is_judged and side == likelier)
            for side in sorted(memory.views, key=lambda side: side != likelier)
        )
        return Proposals(region, METHOD, verdict.hand_log_odds, verdict.right_log_odds, hypotheses, is_judged)

    def _follow(self, region: Region, memory: _Memory) -> None:
        """Reads each side again, aligned by its last palm."""
        for side, view in memory.views.items():
            palm = view.palm
            palm[:3, 3] += region.center - memory.center
            memory.views[side] = self._examiner.read(region, side, palm)
        memory.center = region.center

    def _judge(self, region: Region, memory: _Memory, now: float) -> Verdict:
        """Gets a new verdict, and goes on with each side that may be right."""
        verdict = self._examiner.examine(region, memory.looks, memory.views)
        memory.verdict = verdict
        memory.judged_at = now
        memory.looks += 1
        memory.looks_as_sure = memory.looks_as_sure + 1 if verdict.hand_log_odds >= TUNING.sure_log_odds else 0
        memory.views = {}
        if verdict.hand_log_odds < TUNING.least_log_odds:
            memory.looks_as_hand = 0
            return verdict

        memory.looks_as_hand += 1
        for side, view in verdict.views.items():
            if side == verdict.likelier_side or abs(verdict.right_log_odds) < TUNING.sure_side_log_odds:
                memory.possible_at[side] = now
            if now - memory.possible_at[side] < TUNING.both_sides_s:
                memory.views[side] = view
        return verdict

    def _hypothesis(self, side: Side, view: View, with_forests: bool) -> Hypothesis:
        candidates = view.reading.joints[None]
        errors = view.reading.errors[None]
        if not (with_forests and self._forests):
            return Hypothesis(side, candidates=candidates, candidate_errors=errors)
        vote, angle_forest = self._forests
        modes, scores = vote(view.patch.image, view.patch.distance)
        ghand_joints = angle_forest.best_hand(view.patch)
        candidates = np.vstack([candidates, [ghand_joints]])
        errors = np.vstack([errors, TYPICAL_ERRORS])
        return Hypothesis(side, view.patch.in_camera(modes), scores, candidates, errors)


def _seconds_between_looks(memory: _Memory, verdict: Verdict) -> float:
    """Returns how old the judge's last verdict may be, given what the pose network has just read."""
    if memory.looks_as_hand < TUNING.fewest_first_looks:
        return 0.0
    reading = memory.views[verdict.likelier_side].reading
    if reading.hand_logit < 0:
        return 0.0  # The hand may be gone.
    is_sure = (
        memory.looks_as_sure >= min(memory.looks, TUNING.looks_after_doubt)
        and len(memory.views) == 1
        and min(reading.hand_logit, reading.side_logit) >= TUNING.least_logit
    )
    if is_sure:
        return TUNING.sure_look_s
    return 0.0 if memory.looks_as_hand < TUNING.most_first_looks else TUNING.doubtful_look_s


def _is_resting(region: Region, memory: _Memory, now: float) -> bool:
    if memory.views or memory.verdict is None:
        return False
    is_still = math.dist(region.center, memory.center) < TUNING.still_m
    longest = TUNING.still_rest_s if is_still else TUNING.moving_rest_s
    age = memory.judged_at - memory.hopeful_at
    return now - memory.judged_at < min(TUNING.rest_share_of_age * age, longest)
