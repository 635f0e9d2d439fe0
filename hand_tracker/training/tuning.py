"""Grid searches for a joint-vote forest's bandwidths and thresholds (Poudel, "Learning parameters")."""

import itertools

import numpy as np
from tqdm import tqdm

from hand_tracker._util.arrays import Array
from hand_tracker._util.compiled import kernel
from hand_tracker.anatomy.joints import JOINT_COUNT
from hand_tracker.pose.paper.joint_votes import JointVoteForest, vote_for_joints
from hand_tracker.training.grower import Grown
from hand_tracker.training.patches import PatchSet
from hand_tracker.training.vote_leaves import Clustering, learn_votes
from hand_tracker.training.workers import in_threads

_MISS_M = 0.1  # The error of a joint that gets no vote, and the most that any joint counts for.

# The grid for training, where a leaf's offsets are clustered into votes.
_TRAINING_BANDWIDTHS_M = (0.005, 0.01, 0.015)
_TRAINING_THRESHOLDS_M = (0.1, 0.15)

# The grid for inference, where each joint's votes are clustered into modes.
_JOINT_BANDWIDTHS_M = (0.005, 0.008, 0.012, 0.018)
_JOINT_THRESHOLDS_M = (0.03, 0.05, 0.075, 0.11, 0.15)


def joint_errors(forest: JointVoteForest, hands: PatchSet) -> Array:
    """Returns the best mode's distance from each true joint, (patches, 21) in metres."""

    def errors_of(start: int, stop: int) -> Array:
        return _errors(forest, hands.rows(slice(start, stop)))

    return np.concatenate(in_threads(errors_of, len(hands.images), pieces=8))


def search_clustering(trial: Grown, patches: PatchSet, held_out: PatchSet) -> Clustering:
    """Returns the training bandwidth and threshold that suit a small trial forest best."""
    grid = [Clustering(*pair) for pair in itertools.product(_TRAINING_BANDWIDTHS_M, _TRAINING_THRESHOLDS_M)]
    errors = []
    for clustering in tqdm(grid, "searching training bandwidths"):
        forest = learn_votes(trial, patches, clustering, seed=0)
        errors.append(joint_errors(forest, held_out).mean())
    return grid[np.argmin(errors)]


def search_joint_parameters(forest: JointVoteForest, held_out: PatchSet) -> JointVoteForest:
    """Returns the forest with each joint's best bandwidth and threshold.

    Joints are independent, so one pass tries a pair for all of them.
    """
    grid = np.array(list(itertools.product(_JOINT_BANDWIDTHS_M, _JOINT_THRESHOLDS_M)))
    errors = []
    for bandwidth, threshold in tqdm(grid, "searching each joint's bandwidth"):
        trial = forest._replace(bandwidths=np.full(JOINT_COUNT, bandwidth), thresholds=np.full(JOINT_COUNT, threshold))
        errors.append(joint_errors(trial, held_out).mean(axis=0))
    best_pairs = grid[np.argmin(errors, axis=0)]
    bandwidths, thresholds = np.ascontiguousarray(best_pairs.T)
    return forest._replace(bandwidths=bandwidths, thresholds=thresholds)


@kernel
def _errors(forest: JointVoteForest, hands: PatchSet) -> Array:
    """Computes `joint_errors`, (patches, 21) in metres, on one thread."""
    errors = np.empty((len(hands.images), JOINT_COUNT))
    for i in range(len(errors)):
        modes, scores = vote_for_joints(forest, hands.images[i], hands.distances[i])
        distances = np.sqrt(((modes[:, 0] - hands.joints[i]) ** 2).sum(axis=1))
        has_votes = scores[:, 0] > 0
        errors[i] = np.where(has_votes, np.minimum(distances, _MISS_M), _MISS_M)
    return errors
