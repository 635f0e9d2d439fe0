"""The solver of `method: unified` and `fused`: a fit to the depth from several starts, then smoothing."""

import math
from typing import NamedTuple

import numpy as np

from hand_tracker._util.arrays import Array
from hand_tracker._util.compiled import kernel
from hand_tracker._util.geometry import Intrinsics, squared_distance
from hand_tracker.anatomy.inverse import reach
from hand_tracker.anatomy.joints import JOINT_COUNT, WRIST_AND_TIPS
from hand_tracker.anatomy.posture import joints_of, posture_of
from hand_tracker.pose.proposals import Hypothesis, Proposals, probability
from hand_tracker.tracking.color import ColorGuide, ColorTargets
from hand_tracker.tracking.fit.evidence import Evidence, gather_evidence
from hand_tracker.tracking.fit.gauss_newton import UNEXPLAINED, Fit, Prior, Weights, fit
from hand_tracker.tracking.fit.smoothing import smoothed
from hand_tracker.tracking.fit.user_shape import UserShape, corrected, learn_lengths, learn_proportions
from hand_tracker.tracking.mrf.solver import ModeChooser
from hand_tracker.tracking.skeleton import Skeleton, confidence_of

_SAME_START_M = 0.012  # A start whose joints are all this near an earlier start's is not tried.
_FIT_STEPS = 2  # For each start, and again for the best.
_CORRECTION_SHARE = 0.4  # Of how far the fit moved a joint, which adds to its expected error.

# Support is a half at each of the first two limits, and falls off over each of the widths.
_MOST_VIOLATION_SHARE = 0.3  # Of the hand, in space that the camera saw to be empty.
_LEAST_EXPLAINED_M2 = 0.0015  # Of the region's surface, on the hand's skin.
_VIOLATION_WIDTH = 0.04
_EXPLAINED_WIDTH_M2 = 0.0003

_NO_JOINTS = np.full((JOINT_COUNT, 3), np.nan)


class Steps(NamedTuple):
    """Which parts run. benchmarks/ablation.py turns them off one at a time."""

    fit: bool = True
    learn_shape: bool = True
    smooth: bool = True
    weights: Weights = Weights()


class FittedSolver:
    """Works on right hands; a left hand is mirrored on the way in and out."""

    def __init__(self, steps: Steps = Steps()) -> None:  # noqa: B008 (immutable)
        self._steps = steps
        self._user = UserShape.unknown()
        self._guide = ColorGuide()

    def update(
        self, proposals: Proposals, hypothesis: Hypothesis, last_joints: Array | None, seconds: float
    ) -> Skeleton:
        starts = hypothesis.candidates
        if np.count_nonzero(hypothesis.scores):
            chosen_modes = ModeChooser().update(proposals, hypothesis, None, seconds).joints
            starts = np.concatenate([starts, [chosen_modes]], dtype=np.float32)
        expected_errors = hypothesis.candidate_errors[0]
        since_last_s = math.inf if last_joints is None else seconds
        color = self._guide.update(proposals.landmarks, starts[0], expected_errors, since_last_s)
        region = proposals.region
        joints, errors, angles, violation_share, explained_m2 = _solve(
            region.depth_mm,
            region.camera.intrinsics,
            hypothesis.side == "left",
            starts,
            expected_errors,
            color,
            _NO_JOINTS if last_joints is None else last_joints,
            seconds,
            self._user,
            self._steps,
        )
        is_in_place = probability((_MOST_VIOLATION_SHARE - violation_share) / _VIOLATION_WIDTH)
        is_on_surface = probability((explained_m2 - _LEAST_EXPLAINED_M2) / _EXPLAINED_WIDTH_M2)
        return Skeleton(joints, confidence_of(errors), angles, is_in_place * is_on_surface)

    def move_camera(self, camera_motion: Array) -> None:
        pass


@kernel
def _solve(
    depth_mm: Array,
    intrinsics: Intrinsics,
    left: bool,
    proposed: Array,
    expected_errors: Array,
    color: ColorTargets,
    last: Array,
    seconds: float,
    user: UserShape,
    steps: Steps,
) -> tuple[Array, Array, Array, float, float]:
    """Fits the hands `proposed` (k, 21, 3), the colour's if there is one, and the `last` one unless that is NaN.

    Returns the joints, their errors, the angles, the share that violates free space, and the square metres explained.
    """
    evidence = gather_evidence(depth_mm, intrinsics, left)
    errors = expected_errors.astype(np.float64)
    if steps.learn_shape:
        learn_proportions(user, _mirrored(proposed[0], left), errors)
    shape = corrected(user, user.proposed)
    starts = [corrected(user, _mirrored(joints, left)) for joints in proposed]
    color = ColorTargets(_mirrored(color.joints, left), color.weight)
    if color.weight:
        starts.append(color.joints)
    prior = Prior(starts[0], errors, color)
    has_last = math.isfinite(last.sum())
    if has_last:
        last = _mirrored(last, left)
        starts.append(last + _mean_motion(last, prior.joints))
    best = _best_fit(evidence, prior, shape, starts, steps)

    palm = best.palm
    angles = best.angles
    joints = joints_of(shape, palm, angles)
    if steps.learn_shape:
        learn_lengths(user, joints, evidence)
    for joint in range(JOINT_COUNT):
        squared_correction = _CORRECTION_SHARE**2 * squared_distance(joints[joint], prior.joints[joint])
        errors[joint] = math.sqrt(errors[joint] ** 2 + squared_correction)
    if has_last and steps.smooth:
        palm, angles = reach(shape, palm, angles, smoothed(last, joints, errors, seconds), np.ones(JOINT_COUNT), 2)
        joints = joints_of(shape, palm, angles)

    pixel_m2 = palm[2, 3] ** 2 / (intrinsics[0] * intrinsics[1])
    explained_share = ((best.gaps > 0) & (best.gaps < UNEXPLAINED / 2)).sum() / max(len(best.gaps), 1)
    explained_m2 = np.count_nonzero(depth_mm.reshape(-1)) * pixel_m2 * explained_share
    return _mirrored(joints, left), errors, angles, best.free_space_violation, explained_m2


@kernel
def _mirrored(joints: Array, left: bool) -> Array:
    """Returns a float64 copy of joints (21, 3), mirrored in x if `left`."""
    result = joints.astype(np.float64)
    if left:
        for joint in range(JOINT_COUNT):
            result[joint, 0] = -result[joint, 0]
    return result


@kernel
def _mean_motion(before: Array, after: Array) -> Array:
    """Returns how far (3,) the wrist and the tips have moved on average."""
    shift = np.zeros(3)
    for joint in WRIST_AND_TIPS:
        for axis in range(3):
            shift[axis] += (after[joint, axis] - before[joint, axis]) / len(WRIST_AND_TIPS)
    return shift


@kernel
def _best_fit(evidence: Evidence, prior: Prior, shape: Array, starts: list[Array], steps: Steps) -> Fit:
    """Fits briefly from each distinct start, and goes on from the best."""
    weights = np.ones(JOINT_COUNT)
    if not steps.fit:
        palm, angles = posture_of(shape, starts[0], weights, 2)
        return fit(evidence, prior, shape, palm, angles, steps.weights, 0)
    fits = []
    for index, start in enumerate(starts):
        is_distinct = True
        for earlier in starts[:index]:
            if np.abs(start - earlier).max() <= _SAME_START_M:
                is_distinct = False
        if is_distinct:
            palm, angles = posture_of(shape, start, weights, 1)
            fits.append(fit(evidence, prior, shape, palm, angles, steps.weights, _FIT_STEPS))
    best = fits[np.array([tried.energy for tried in fits]).argmin()]
    return fit(evidence, prior, shape, best.palm, best.angles, steps.weights, _FIT_STEPS)
