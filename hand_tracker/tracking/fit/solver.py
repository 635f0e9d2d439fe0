"""The solver of `method: unified`: the MRF, then a fit to the depth from several starts, then smoothing."""

import math
from typing import NamedTuple

import numpy as np

from hand_tracker._util.arrays import Array
from hand_tracker._util.compiled import kernel
from hand_tracker._util.geometry import Intrinsics, apply, squared_distance
from hand_tracker.anatomy.inverse import reach
from hand_tracker.anatomy.joints import JOINT_COUNT
from hand_tracker.anatomy.posture import joints_of, posture_of
from hand_tracker.pose.proposals import Proposals, probability
from hand_tracker.tracking.fit.evidence import Evidence, gather_evidence
from hand_tracker.tracking.fit.gauss_newton import UNEXPLAINED, Fit, Prior, Weights, fit
from hand_tracker.tracking.fit.restarts import restart_fingers
from hand_tracker.tracking.fit.smoothing import steadied
from hand_tracker.tracking.fit.user_shape import UserShape, corrected, learn_lengths, learn_proportions
from hand_tracker.tracking.mrf.solver import ModeChooser
from hand_tracker.tracking.skeleton import Skeleton, confidence_of

_SAME_START = 0.012  # a start whose joints are all this near an earlier start's is not tried


class Steps(NamedTuple):
    """Which parts run. benchmarks/ablation.py turns them off one at a time."""

    fit: bool = True
    restarts: bool = True
    learn_shape: bool = True
    smooth: bool = True
    weights: Weights = Weights()


class FittedSolver:
    """Works on right hands; a left hand is mirrored on the way in and out."""

    def __init__(self, steps: Steps = Steps()) -> None:  # noqa: B008 (immutable)
        self._steps = steps
        self._user = UserShape.unknown()
        self._last = np.full((JOINT_COUNT, 3), np.nan)  # in the camera frame

    def update(self, proposals: Proposals, seconds: float) -> Skeleton:
        """See `Solver`."""
        region, starts = proposals.region, proposals.candidates
        if np.count_nonzero(proposals.scores):
            starts = np.concatenate([starts, [ModeChooser().update(proposals, seconds).joints]], dtype=np.float32)
        seen = region.depth_mm, region.camera.intrinsics, proposals.side == "left"
        self._last, errors, angles, trespass, explained = _solve(
            *seen, starts, proposals.candidate_errors[0], self._last, seconds, self._user, self._steps
        )
        # Low for a hand that stands in empty space, or that has little of the region's surface on it.
        support = probability((0.3 - trespass) / 0.04) * probability((explained - 0.0015) / 0.0003)
        return Skeleton(self._last, confidence_of(errors), angles, support)

    def carry(self, camera_motion: Array) -> None:
        """See `Solver`."""
        self._last = apply(camera_motion, self._last)


@kernel
def _solve(
    depth_mm: Array,
    intrinsics: Intrinsics,
    left: bool,
    proposed: Array,
    expected_errors: Array,
    last: Array,
    seconds: float,
    user: UserShape,
    steps: Steps,
) -> tuple[Array, Array, Array, float, float]:
    """Joints, their errors, angles, `Fit.trespass` and the square metres explained. `last` is NaN at first."""
    evidence, errors = gather_evidence(depth_mm, intrinsics, left), expected_errors.astype(np.float64)
    if steps.learn_shape:
        learn_proportions(user, _mirrored(proposed[0], left), errors)
    shape, starts = corrected(user, user.proposed), [corrected(user, _mirrored(joints, left)) for joints in proposed]
    prior, followed = Prior(starts[0], errors), math.isfinite(last.sum())
    if followed:
        last = _mirrored(last, left)
        starts.append(last + (prior.joints - last)[::4].sum(axis=0) / len(last[::4]))
    best = _best_fit(evidence, prior, shape, starts if steps.fit else starts[:1], steps)

    palm, angles = best.palm, best.angles
    joints = joints_of(shape, palm, angles)
    if steps.learn_shape:
        learn_lengths(user, joints, evidence)
    for joint in range(JOINT_COUNT):
        errors[joint] = math.sqrt(errors[joint] ** 2 + 0.4**2 * squared_distance(joints[joint], prior.joints[joint]))
    if followed and steps.smooth:
        palm, angles = reach(shape, palm, angles, steadied(last, joints, errors, seconds), np.ones(JOINT_COUNT), 2)
        joints = joints_of(shape, palm, angles)
    area = np.count_nonzero(depth_mm.reshape(-1)) * palm[2, 3] ** 2 / (intrinsics[0] * intrinsics[1])
    explained = area * ((best.gaps > 0) & (best.gaps < UNEXPLAINED / 2)).sum() / max(len(best.gaps), 1)
    return _mirrored(joints, left), errors, angles, best.trespass, explained


@kernel
def _mirrored(joints: Array, left: bool) -> Array:
    result = joints.astype(np.float64)
    for joint in range(JOINT_COUNT if left else 0):
        result[joint, 0] = -result[joint, 0]
    return result


@kernel
def _best_fit(evidence: Evidence, prior: Prior, shape: Array, starts: list[Array], steps: Steps) -> Fit:
    fits, count = [], 2 if steps.fit else 0
    for i, start in enumerate(starts):
        if min([np.abs(start - earlier).max() for earlier in starts[:i]] + [math.inf]) > _SAME_START:
            palm, angles = posture_of(shape, start, np.ones(JOINT_COUNT), 1 if steps.fit else 2)
            fits.append(fit(evidence, prior, shape, palm, angles, steps.weights, count))
    best = fits[np.array([tried.energy for tried in fits]).argmin()]
    best = fit(evidence, prior, shape, best.palm, best.angles, steps.weights, count)
    return restart_fingers(evidence, prior, shape, best, steps.weights) if steps.fit and steps.restarts else best
