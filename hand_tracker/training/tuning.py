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

_MISS = 0.1  # the error of a joint that gets no vote, and the most that any joint counts for
_CLUSTERINGS = [Clustering(*pair) for pair in itertools.product((0.005, 0.01, 0.015), (0.1, 0.15))]
_BANDWIDTHS, _THRESHOLDS = (0.005, 0.008, 0.012, 0.018), (0.03, 0.05, 0.075, 0.11, 0.15)


def joint_errors(forest: JointVoteForest, hands: PatchSet) -> Array:
    """The best mode's distance from each true joint, (patches, 21) in metres."""
    return np.concatenate(in_threads(lambda a, b: _errors(forest, hands.rows(slice(a, b))), len(hands.images), 8))


def search_clustering(trial: Grown, patches: PatchSet, held_out: PatchSet) -> Clustering:
    """The training bandwidth and threshold that suit a small trial forest best."""
    errors = [
        joint_errors(learn_votes(trial, patches, clustering, 0), held_out).mean()
        for clustering in tqdm(_CLUSTERINGS, "searching training bandwidths")
    ]
    return _CLUSTERINGS[np.argmin(errors)]


def search_joint_parameters(forest: JointVoteForest, held_out: PatchSet) -> JointVoteForest:
    """With each joint's best bandwidth and threshold. Joints are independent, so one pass tries a pair for all."""
    grid = np.array(list(itertools.product(_BANDWIDTHS, _THRESHOLDS)))
    errors = [
        joint_errors(
            forest._replace(bandwidths=np.full(JOINT_COUNT, bandwidth), thresholds=np.full(JOINT_COUNT, threshold)),
            held_out,
        ).mean(axis=0)
        for bandwidth, threshold in tqdm(grid, "searching each joint's bandwidth")
    ]
    bandwidths, thresholds = np.ascontiguousarray(grid[np.argmin(errors, axis=0)].T)
    return forest._replace(bandwidths=bandwidths, thresholds=thresholds)


@kernel
def _errors(forest: JointVoteForest, hands: PatchSet) -> Array:
    errors = np.empty((len(hands.images), JOINT_COUNT))
    for i in range(len(errors)):
        modes, scores = vote_for_joints(forest, hands.images[i], hands.distances[i])
        distances = np.sqrt(((modes[:, 0] - hands.joints[i]) ** 2).sum(axis=1))
        errors[i] = np.where(scores[:, 0] > 0, np.minimum(distances, _MISS), _MISS)
    return errors
