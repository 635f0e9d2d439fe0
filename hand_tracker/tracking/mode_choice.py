"""Poudel's tracking (section 3.3): from each joint's modes and the last frames to one set of joints."""

from typing import NamedTuple

import numpy as np

from hand_tracker.anatomy.joints import JOINT_COUNT, PARENTS
from hand_tracker.arrays import Array
from hand_tracker.compiled import kernel
from hand_tracker.tracking.bones import BoneLengths
from hand_tracker.tracking.mrf import joint_potentials, most_likely_hand

_CONFIDENT = 0.8
_UNVOTED = 1e-6  # the score of a joint that is only guessed from its parent


class MrfParameters(NamedTuple):
    """The two noises come from the grid search in benchmarks/mrf_grid.py; the rest are the paper's."""

    score_noise: float = 0.015
    length_noise: float = 0.1
    last_weight: float = 0.4
    projected_weight: float = 0.5
    fixed_joints: int = JOINT_COUNT // 2


class ModeChooser:
    """For one hand."""

    def __init__(self, parameters: MrfParameters = MrfParameters()) -> None:  # noqa: B008 (immutable)
        self._parameters = parameters
        self._bones = BoneLengths()
        self._joints, self._velocities = np.zeros((2, JOINT_COUNT, 3))
        self._scores = np.zeros(JOINT_COUNT)

    def update(self, modes: Array, scores: Array, confidence: float, seconds: float) -> tuple[Array, Array]:
        """The joints (21, 3) and their scores (21,), `seconds` after the last ones."""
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
        if confidence >= _CONFIDENT:
            self._bones.learn(joints)
        return joints, self._scores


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
