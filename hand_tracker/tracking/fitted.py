"""The solver of `method: unified`: the MRF, then a fit to the depth from several starts, then smoothing."""

from typing import NamedTuple

import numpy as np

from hand_tracker.anatomy.inverse import reach
from hand_tracker.anatomy.joints import JOINT_COUNT
from hand_tracker.anatomy.posture import joints_of, posture_of
from hand_tracker.arrays import Array
from hand_tracker.geometry import apply
from hand_tracker.pose.proposals import Proposals, probability
from hand_tracker.tracking.evidence import Evidence, gather_evidence
from hand_tracker.tracking.fit import UNEXPLAINED, Fit, Prior, Weights, fit
from hand_tracker.tracking.mode_choice import ModeChooser
from hand_tracker.tracking.restarts import restart_fingers
from hand_tracker.tracking.skeleton import MIRROR, Skeleton, confidence_of
from hand_tracker.tracking.smoothing import steadied
from hand_tracker.tracking.user_shape import UserShape

_EVEN = np.ones(JOINT_COUNT)
_SAME_START = 0.012  # a start whose joints are all this near an earlier start's is not tried


class Steps(NamedTuple):
    """Which parts run. benchmarks/ablation.py turns them off one at a time."""

    mrf: bool = True
    fit: bool = True
    restarts: bool = True
    learn_shape: bool = True
    smooth: bool = True
    weights: Weights = Weights()


class FittedSolver:
    """Works on right hands; a left hand is mirrored on the way in and out."""

    def __init__(self, steps: Steps = Steps()) -> None:  # noqa: B008 (immutable)
        self._steps = steps
        self._user = UserShape()
        self._last: Array | None = None  # joints, in the camera frame

    def update(self, proposals: Proposals, seconds: float) -> Skeleton:
        """See `Solver`."""
        steps, mirror = self._steps, MIRROR if proposals.side == "left" else np.ones(3)
        user, expected_errors = self._user, proposals.candidate_errors[0].astype(float)
        if steps.learn_shape:
            user.learn_proportions(proposals.candidates[0] * mirror, expected_errors)
        shape, evidence = user.shape, gather_evidence(proposals.region, proposals.side == "left")

        starts = [user.corrected(candidate * mirror) for candidate in proposals.candidates]
        prior = Prior(starts[0], expected_errors)
        if steps.mrf and proposals.scores.any():
            starts.append(user.corrected(ModeChooser().update(proposals, seconds).joints * mirror))
        if self._last is not None:
            last = self._last * mirror
            starts.append(last + (prior.joints - last)[::4].mean(axis=0))
        best = self._best_fit(evidence, prior, shape, starts if steps.fit else starts[:1])

        palm, angles = best.palm, best.angles
        joints = joints_of(shape, palm, angles)
        if steps.learn_shape:
            user.learn_lengths(joints, evidence)
        errors = np.hypot(prior.errors, 0.4 * np.linalg.norm(joints - prior.joints, axis=1))
        if self._last is not None and steps.smooth:
            palm, angles = reach(shape, palm, angles, steadied(last, joints, errors, seconds), _EVEN, 2)
            joints = joints_of(shape, palm, angles)
        self._last = joints * mirror if np.isfinite(joints).all() else None
        return Skeleton(joints * mirror, confidence_of(errors), angles, _support(best, proposals))

    def carry(self, camera_motion: Array) -> None:
        """See `Solver`."""
        if self._last is not None:
            self._last = apply(camera_motion, self._last)

    def _best_fit(self, evidence: Evidence, prior: Prior, shape: Array, starts: list[Array]) -> Fit:
        weights, fits = self._steps.weights, []
        for i, start in enumerate(starts):
            if all(abs(start - earlier).max() > _SAME_START for earlier in starts[:i]):
                fits.append(
                    fit(evidence, prior, shape, *posture_of(shape, start, _EVEN, 2), weights, 2 * self._steps.fit)
                )
        best = min(fits, key=lambda tried: tried.energy)
        best = fit(evidence, prior, shape, best.palm, best.angles, weights, 2 * self._steps.fit)
        return (
            restart_fingers(evidence, prior, shape, best, weights) if self._steps.fit and self._steps.restarts else best
        )


def _support(best: Fit, proposals: Proposals) -> float:
    """Low for a hand that stands in empty space, or that has little of the region's surface on it."""
    region = proposals.region
    area = np.count_nonzero(region.depth_mm) * region.center[2] ** 2 / (region.camera.fx * region.camera.fy)
    explained = area * np.count_nonzero((best.gaps > 0) & (best.gaps < UNEXPLAINED / 2)) / max(len(best.gaps), 1)
    return probability((0.3 - best.trespass) / 0.04) * probability((explained - 0.0015) / 0.0003)
