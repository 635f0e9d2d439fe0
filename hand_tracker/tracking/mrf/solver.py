"""Poudel's tracking (section 3.3): from each joint's modes and the last frames to one set of joints."""

from typing import NamedTuple

import numpy as np

from hand_tracker._util.arrays import Array
from hand_tracker._util.compiled import kernel
from hand_tracker.anatomy.joints import JOINT_COUNT, PARENTS, WRIST
from hand_tracker.pose.proposals import Hypothesis, Proposals, probability
from hand_tracker.tracking.mrf.belief_propagation import joint_potentials, most_likely_hand
from hand_tracker.tracking.mrf.bones import BoneLengths
from hand_tracker.tracking.skeleton import Skeleton

_LEARNING_CONFIDENCE = 0.8  # Bone lengths are learned from frames that are at least this surely of a hand.
_SURE_SCORE = 0.015  # A joint with this score gets a confidence of 1 - 1/e.
_CANDIDATE_SCORE = np.float32(1e-4)  # A whole hand's joint scores this over its expected error in metres.
_UNVOTED_SCORE = 1e-6  # Of a joint that is only guessed from its parent.
_ALL_JOINTS = np.arange(JOINT_COUNT)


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
        self._velocities = np.zeros((JOINT_COUNT, 3))
        self._scores = np.zeros(JOINT_COUNT)

    def update(
        self, proposals: Proposals, hypothesis: Hypothesis, last_joints: Array | None, seconds: float
    ) -> Skeleton:
        modes, scores = _all_modes(hypothesis)
        if last_joints is None:
            self._velocities = np.zeros((JOINT_COUNT, 3))
            self._scores = np.zeros(JOINT_COUNT)  # A candidate with a score of 0 is never chosen.
        last = np.zeros((JOINT_COUNT, 3)) if last_joints is None else last_joints
        projected = last + self._velocities * seconds
        candidates, candidate_scores = _candidates(
            modes, scores, last, projected, self._scores, self._bones.lengths, self._parameters
        )
        potentials = joint_potentials(candidate_scores, self._parameters.score_noise)
        choices = most_likely_hand(candidates, potentials, self._bones.lengths, self._parameters.length_noise)
        joints = candidates[_ALL_JOINTS, choices]
        self._scores = candidate_scores[_ALL_JOINTS, choices]
        if last_joints is not None:
            self._velocities = (joints - last_joints) / seconds
        if probability(proposals.hand_log_odds) >= _LEARNING_CONFIDENCE:
            self._bones.learn(joints)
        return Skeleton(joints, -np.expm1(-self._scores / _SURE_SCORE), np.empty(0))

    def move_camera(self, camera_motion: Array) -> None:
        self._velocities = self._velocities @ camera_motion[:3, :3].T


def _all_modes(hypothesis: Hypothesis) -> tuple[Array, Array]:
    """Returns each joint's modes and their scores, best first, with the joints of any whole hands among them."""
    if not len(hypothesis.candidates):
        return hypothesis.modes, hypothesis.scores
    modes = np.concatenate([hypothesis.modes, hypothesis.candidates.transpose(1, 0, 2)], axis=1)
    scores = np.concatenate([hypothesis.scores, _CANDIDATE_SCORE / hypothesis.candidate_errors.T], axis=1)
    best_first = _ALL_JOINTS[:, None], np.argsort(-scores, axis=1)
    return modes[best_first], scores[best_first]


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
    """Returns each joint's candidates (21, k + 2, 3) and their scores, from its k modes.

    The best-scoring joints keep their best mode alone. The rest keep all, and gain two from the last frame.
    """
    count = scores.shape[1]
    candidates = np.empty((JOINT_COUNT, count + 2, 3))
    candidate_scores = np.zeros((JOINT_COUNT, count + 2))
    for joint in range(JOINT_COUNT):
        for axis in range(3):
            for mode in range(count):
                candidates[joint, mode, axis] = modes[joint, mode, axis]
            candidates[joint, count, axis] = last[joint, axis]
            candidates[joint, count + 1, axis] = projected[joint, axis]

        better_joints = 0
        for other in range(JOINT_COUNT):
            if scores[other, 0] > scores[joint, 0]:
                better_joints += 1
        has_votes = scores[joint, 0] > 0
        candidate_scores[joint, 0] = scores[joint, 0]
        if better_joints >= parameters.fixed_joints or not has_votes:
            for mode in range(1, count):
                candidate_scores[joint, mode] = scores[joint, mode]
            candidate_scores[joint, count] = last_scores[joint] * parameters.last_weight
            candidate_scores[joint, count + 1] = last_scores[joint] * parameters.projected_weight

        if not has_votes:  # Then it is hidden, so it is guessed to be right behind its parent.
            candidate_scores[joint, 0] = _UNVOTED_SCORE
            if joint != WRIST:
                for axis in range(3):
                    candidates[joint, 0, axis] = candidates[PARENTS[joint], 0, axis]
                candidates[joint, 0, 2] += lengths[joint]
    return candidates, candidate_scores
