"""What the leaves of a joint-vote forest store: up to two offsets to each joint (Poudel, section 3.2)."""

from functools import partial
from typing import NamedTuple

import numpy as np

from hand_tracker._util.arrays import Array
from hand_tracker._util.compiled import kernel
from hand_tracker.anatomy.joints import JOINT_COUNT
from hand_tracker.forest.mean_shift import find_modes
from hand_tracker.models.patch_format import VOTE_STEP
from hand_tracker.pose.paper.joint_votes import JointVoteForest
from hand_tracker.training.grower import Grown
from hand_tracker.training.patches import PatchSet
from hand_tracker.training.pixels import points_of
from hand_tracker.training.workers import in_threads

RESERVOIR = 400
_VOTES_PER_JOINT = 2


class Clustering(NamedTuple):
    """The paper's training bandwidth and voting threshold, in metres."""

    bandwidth: float
    longest: float


def learn_votes(grown: Grown, patches: PatchSet, clustering: Clustering, seed: int) -> JointVoteForest:
    """A forest with all its votes; `tuning` then finds each joint's bandwidth and threshold."""
    leaves = len(grown.leaf_spans)
    votes, shares = np.zeros((leaves, JOINT_COUNT * _VOTES_PER_JOINT, 5), np.int8), np.zeros(leaves, np.uint8)
    in_threads(partial(_fill_leaves, patches, grown.pixels, grown.leaf_spans, clustering, seed, votes, shares), leaves)
    cast = votes[..., 4] > 0
    starts = np.r_[0, np.cumsum(cast.sum(axis=1))].astype(np.int32)
    bandwidths, thresholds = np.full(JOINT_COUNT, 0.012), np.full(JOINT_COUNT, clustering.longest)
    return JointVoteForest(grown.trees, shares, starts, votes[cast], bandwidths, thresholds)


def prune_votes(forest: JointVoteForest, most: int) -> JointVoteForest:
    """Without the votes that are too long to be cast, and with at most `most` of the rest: each joint's heaviest."""
    joints, weights = forest.votes[:, 0], forest.votes[:, 4]
    keep = np.linalg.norm(forest.votes[:, 1:4], axis=1) * VOTE_STEP <= forest.thresholds[joints]
    for joint in range(JOINT_COUNT):
        own = np.flatnonzero(keep & (joints == joint))
        keep[own[np.argsort(-weights[own], kind="stable")[most // JOINT_COUNT :]]] = False
    starts = np.r_[0, np.cumsum(keep)][forest.starts].astype(np.int32)
    return forest._replace(starts=starts, votes=forest.votes[keep])


@kernel
def reservoir_sample(count: int, size: int, seed: int) -> Array:
    """Vitter's algorithm R: `size` of `range(count)`, each as likely as any other."""
    np.random.seed(seed)  # noqa: NPY002 (Numba's own state, one for each thread)
    reservoir = np.arange(min(count, size))
    for i in range(size, count):
        slot = np.random.randint(0, i + 1)  # noqa: NPY002
        if slot < size:
            reservoir[slot] = i
    return reservoir


@kernel
def _fill_leaves(
    patches: PatchSet,
    pixels: Array,
    spans: Array,
    clustering: Clustering,
    seed: int,
    votes: Array,
    hand_shares: Array,
    first: int,
    last: int,
) -> None:
    offsets = np.ones((4, RESERVOIR), np.float32)
    modes, sizes = np.empty((_VOTES_PER_JOINT, 3), np.float32), np.empty(_VOTES_PER_JOINT, np.float32)
    for leaf in range(first, last):
        own = pixels[spans[leaf, 0] + reservoir_sample(spans[leaf, 1] - spans[leaf, 0], RESERVOIR, seed + leaf)]
        points, joints = points_of(patches, own), patches.joints[own["patch"]]
        hand_shares[leaf] = round(255 * patches.is_hand[own["patch"]].sum() / max(len(own), 1))
        for joint in range(JOINT_COUNT):
            count = 0
            for i in range(len(own)):
                for axis in range(3):
                    offsets[axis, count] = joints[i, joint, axis] - points[i, axis]
                count += (
                    offsets[0, count] ** 2 + offsets[1, count] ** 2 + offsets[2, count] ** 2 < clustering.longest**2
                )
            find_modes(offsets, count, clustering.bandwidth, modes, sizes)
            for k in range(_VOTES_PER_JOINT):
                vote = votes[leaf, joint * _VOTES_PER_JOINT + k]
                vote[0], vote[4] = joint, round(127 * sizes[k] / max(len(own), 1))
                for axis in range(3):
                    vote[1 + axis] = round(modes[k, axis] / VOTE_STEP)
