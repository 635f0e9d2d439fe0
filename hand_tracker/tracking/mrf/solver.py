"""Poudel's tracking (section 3.3): from each joint's modes and the last frames to one set of joints."""

from typing import NamedTuple

import numpy as np

from hand_tracker._util.arrays import Array
from hand_tracker._util.compiled import kernel
from hand_tracker._util.geometry import apply
from hand_tracker.anatomy.joints import JOINT_COUNT, PARENTS
from hand_tracker.pose.proposals import Proposals
from hand_tracker.tracking.mrf.belief_propagation import joint_potentials, most_likely_hand
from hand_tracker.tracking.mrf.bones import BoneLengths
from hand_tracker.tracking.skeleton import Skeleton

_CONFIDENT = 0.8
_SURE_SCORE = 0.015  # a joint with this score gets a confidence of 1 - 1/e
_CANDIDATE_SCORE = np.float32(1e-4)  # a candidate's joint scores this over its expected error
_UNVOTED = 1e-6  # the score of a joint that is only guessed from its parent


class MrfParameters(NamedTuple):
    """The two noises come from the grid search in benchmarks/papers; the rest are the paper's."""

    score_noise: float = 0.015
    length_noise: float = 0.1
    last_weight: float = 0.4
    projected_weight: float = 0.5
    fixed_joints: int = JOINT_COUNT // 2


class ModeChooser:
    """The solver of `method: paper`."""

    def __init__(self, parameters: MrfParameters = MrfParameters()) -> None:  # noqa: B008 (immutable)
        self._parameters = parameters
        self._bones = BoneLengths()
        self._joints, self._velocities = np.zeros((2, JOINT_COUNT, 3))
        self._scores = np.zeros(JOINT_COUNT)

    def update(self, proposals: Proposals, seconds: float) -> Skeleton:
        """See `Solver`."""
        modes, scores = (
            _with_candidates(proposals) if len(proposals.candidates) else (proposals.modes, proposals.scores)
        )
        projected = self._joints + self._velocities * seconds
        candidates, candidate_scores = _candidates(
            modes, scores, self._joints, projected, self._scores, self._bones.lengths, self._parameters
        )
        potentials = joint_potentials(candidate_scores, self._parameters.score_noise)
        choices = most_likely_hand(candidates, potentials, self._bones.lengths, self._parameters.length_noise)
        joints = candidates[np.arange(JOINT_COUNT), choices]
        if self._scores.any():
            self._velocities = (joints - self._joints) / seconds
        self._joints, self._scores = joints, candidate_scores[np.arange(JOINT_COUNT), choices]
        if proposals.confidence >= _CONFIDENT:
            self._bones.learn(joints)
        return Skeleton(joints, -np.expm1(-self._scores / _SURE_SCORE), np.empty(0))

    def carry(self, camera_motion: Array) -> None:
        """See `Solver`."""
        self._joints, self._velocities = apply(camera_motion, self._joints), self._velocities @ camera_motion[:3, :3].T


def _with_candidates(proposals: Proposals) -> tuple[Array, Array]:
    """The modes and their scores, best first, with the joints of the whole-hand candidates among them."""
    modes = np.concatenate([proposals.modes, proposals.candidates.transpose(1, 0, 2)], axis=1)
    scores = np.concatenate([proposals.scores, _CANDIDATE_SCORE / proposals.candidate_errors.T], axis=1)
    order = np.arange(JOINT_COUNT)[:, None], np.argsort(-scores, axis=1)
    return modes[order], scores[order]


@kernel
def _candidates(
    modes: Array,
    scores: Array,
    last: Array,
    projected: Array,
    last_scores: Array,
    lengths: Array,
    parameters: MrfParameters,
) -> tuple[Array, Array]:
    """The best-scoring joints keep their best mode alone; the rest keep all, and gain two from the last frame."""
    count = scores.shape[1]
    candidates, candidate_scores = np.empty((JOINT_COUNT, count + 2, 3)), np.empty((JOINT_COUNT, count + 2))
    for joint in range(JOINT_COUNT):
        better = 0
        for other in range(JOINT_COUNT):
            better += scores[other, 0] > scores[joint, 0]
        free = better >= parameters.fixed_joints or scores[joint, 0] == 0
        for k in range(count):
            candidate_scores[joint, k] = scores[joint, k] * (free or k == 0)
            for axis in range(3):
                candidates[joint, k, axis] = modes[joint, k, axis]
        candidate_scores[joint, count] = last_scores[joint] * parameters.last_weight * free
        candidate_scores[joint, count + 1] = last_scores[joint] * parameters.projected_weight * free
        for axis in range(3):
            candidates[joint, count, axis] = last[joint, axis]
            candidates[joint, count + 1, axis] = projected[joint, axis]
        if scores[joint, 0] == 0:  # no pixel voted for it, so it is hidden: behind its parent
            candidate_scores[joint, 0] = _UNVOTED
            for axis in range(3 if joint else 0):
                candidates[joint, 0, axis] = candidates[PARENTS[joint], 0, axis] + lengths[joint] * (axis == 2)
    return candidates, candidate_scores
