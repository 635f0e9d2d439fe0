"""The network reads every frame. The base forests align a hand that is new, or in doubt."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from hand_tracker._util.arrays import Array
from hand_tracker._util.clock import FrameTime
from hand_tracker.models.archive import load_archive
from hand_tracker.pose.ghand.angles import TYPICAL_ERRORS, AngleForest
from hand_tracker.pose.paper.joint_votes import ALIGNED_FILE_NAME, KIND, JointVoteForest, Voter, cpu_voter
from hand_tracker.pose.proposals import Hypothesis, Proposals
from hand_tracker.pose.unified.tuning import TUNING
from hand_tracker.pose.unified.views import View, Viewer
from hand_tracker.segmentation.region import Region

METHOD = "unified"


@dataclass
class _Alignment:
    """How a region was last read, and when to spend more on it. Times are `FrameTime.seconds`."""

    center: Array
    hopeful_at: float
    """When the region appeared, or last had joints."""
    view: View | None = None
    """None while the region is no hand."""
    realigned_at: float = -math.inf
    side_changed_at: float = -math.inf
    failures: int = 0
    has_looked_like_a_hand: bool = False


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
        self._alignments: dict[int, _Alignment] = {}
        self._time: FrameTime | None = None

    def compile(self, region: Region) -> None:
        """Runs every kernel once, whatever the region shows."""
        view = self._viewer.afresh(region)
        self._hypothesis(self._viewer.both_sides(region, view, again=False)[0], with_forests=True)

    def propose(self, regions: list[Region], time: FrameTime) -> list[Proposals]:
        """Reads one frame's regions. One that was no hand a moment ago is passed over, to save time."""
        known = self._alignments if time.since(self._time) is not None else {}
        self._time = time
        self._alignments = {
            region.id: known.get(region.id) or _Alignment(region.center, time.seconds) for region in regions
        }
        return [
            self._propose(region, self._alignments[region.id], time.seconds)
            for region in regions
            if not _is_resting(region, self._alignments[region.id], time.seconds)
        ]

    def _propose(self, region: Region, alignment: _Alignment, now: float) -> Proposals:
        last = alignment.view
        best = self._best_view(region, alignment, now)
        is_realigned = alignment.realigned_at == now
        alignment.center = region.center
        alignment.view = None

        least = TUNING.kept_log_odds if alignment.has_looked_like_a_hand else TUNING.found_log_odds
        hand_log_odds = _hand_log_odds(region, best)
        if hand_log_odds + TUNING.realignment_log_odds < least:
            alignment.failures += 1
            return Proposals(region, METHOD, hand_log_odds)

        is_side_settled = not is_realigned and now - alignment.side_changed_at > TUNING.both_sides_s
        if is_side_settled and best.reading.side_logit > 0:
            views = [best]
            side_log_odds = best.reading.side_logit
        else:
            views = self._viewer.both_sides(region, best, again=is_realigned)
            side_log_odds = views[0].score - views[1].score
            hand_log_odds = max(_hand_log_odds(region, view) for view in views)
        if hand_log_odds < least:
            return Proposals(region, METHOD, hand_log_odds)

        alignment.view = views[0]
        alignment.hopeful_at = now
        alignment.has_looked_like_a_hand |= hand_log_odds > 0
        if last and last.side != views[0].side:
            alignment.side_changed_at = now
        hypotheses = tuple(self._hypothesis(view, with_forests=is_realigned and view is views[0]) for view in views)
        right_log_odds = side_log_odds if views[0].side == "right" else -side_log_odds
        return Proposals(region, METHOD, hand_log_odds, right_log_odds, hypotheses)

    def _best_view(self, region: Region, alignment: _Alignment, now: float) -> View:
        """Aligns by the last frame's palm. If a fresh alignment is due, it makes one too and takes the better."""
        if alignment.view is None:
            alignment.realigned_at = now
            return self._viewer.afresh(region, alignment.failures)

        palm = alignment.view.palm
        palm[:3, 3] += region.center - alignment.center
        followed = self._viewer.read(region, alignment.view.side, palm)
        is_due = now - alignment.realigned_at >= TUNING.realignment_s
        if not is_due and _hand_log_odds(region, followed) > TUNING.kept_log_odds:
            return followed

        alignment.realigned_at = now
        return max(followed, self._viewer.afresh(region), key=lambda view: view.score)

    def _hypothesis(self, view: View, with_forests: bool) -> Hypothesis:
        candidates = view.reading.joints[None]
        errors = view.reading.errors[None]
        if not (with_forests and self._forests):
            return Hypothesis(view.side, candidates=candidates, candidate_errors=errors)
        vote, angle_forest = self._forests
        modes, scores = vote(view.patch.image, view.patch.distance)
        ghand_joints, _ = angle_forest.best_hand(view.patch)
        candidates = np.vstack([candidates, [ghand_joints]])
        errors = np.vstack([errors, TYPICAL_ERRORS])
        return Hypothesis(view.side, view.patch.in_camera(modes), scores, candidates, errors)


def _is_resting(region: Region, alignment: _Alignment, now: float) -> bool:
    if alignment.view is not None or alignment.realigned_at == -math.inf:
        return False
    is_still = math.dist(region.center, alignment.center) < TUNING.still_m
    longest = TUNING.still_rest_s if is_still else TUNING.moving_rest_s
    age = alignment.realigned_at - alignment.hopeful_at
    return now - alignment.realigned_at < min(TUNING.rest_share_of_age * age, longest)


def _hand_log_odds(region: Region, view: View) -> float:
    """Combines the verifier, which saw the region's surroundings, with the network, which saw its detail."""
    score = (
        view.reading.hand_logit
        + TUNING.sharpness_weight * max(view.sharpness - TUNING.least_sharpness, 0.0)
        + TUNING.verifier_weight * max(region.log_odds, 0.0)
    )
    return (score - TUNING.even_odds_score) / TUNING.score_per_log_odds
