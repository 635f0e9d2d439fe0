"""What the leaves of a joint-vote forest store: up to two offsets to each joint (Poudel, section 3.2)."""

from functools import partial
from typing import NamedTuple

import numpy as np

from hand_tracker._util.arrays import Array
from hand_tracker._util.compiled import helper, kernel
from hand_tracker.anatomy.joints import JOINT_COUNT
from hand_tracker.forest.mean_shift import find_modes
from hand_tracker.models.patch_format import VOTE_STEP
from hand_tracker.pose.paper.joint_votes import STORED_JOINT, STORED_OFFSET, STORED_SIZE, STORED_WEIGHT, JointVoteForest
from hand_tracker.training.grower import Grown
from hand_tracker.training.patches import PatchSet
from hand_tracker.training.pixels import points_of
from hand_tracker.training.workers import in_threads

_RESERVOIR_PIXELS = 400  # A leaf's votes come from a sample of at most this many of its pixels.
_VOTES_PER_JOINT = 2  # At most, in each leaf.
_UNTUNED_BANDWIDTH_M = 0.012  # Each joint's, until `tuning` replaces it.


class Clustering(NamedTuple):
    """The paper's training bandwidth and voting threshold, in metres."""

    bandwidth: float
    longest: float
    """A pixel that is farther from a joint does not vote for it."""


def learn_votes(grown: Grown, patches: PatchSet, clustering: Clustering, seed: int) -> JointVoteForest:
    """Clusters each leaf's offsets to the joints into votes. `tuning` then finds each joint's parameters."""
    leaf_count = len(grown.leaf_spans)
    votes = np.zeros((leaf_count, JOINT_COUNT * _VOTES_PER_JOINT, STORED_SIZE), np.int8)
    fill = partial(_fill_leaves, patches, grown.pixels, grown.leaf_spans, clustering, seed, votes)
    in_threads(fill, leaf_count)

    has_weight = votes[..., STORED_WEIGHT] > 0
    starts = np.r_[0, np.cumsum(has_weight.sum(axis=1))].astype(np.int32)
    bandwidths = np.full(JOINT_COUNT, _UNTUNED_BANDWIDTH_M)
    thresholds = np.full(JOINT_COUNT, clustering.longest)
    return JointVoteForest(grown.trees, starts, votes[has_weight], bandwidths, thresholds)


def prune_votes(forest: JointVoteForest, most: int) -> JointVoteForest:
    """Drops the votes that are too long to be cast, and keeps at most `most` of the rest: each joint's heaviest."""
    joints = forest.votes[:, STORED_JOINT]
    weights = forest.votes[:, STORED_WEIGHT]
    lengths = np.linalg.norm(forest.votes[:, STORED_OFFSET : STORED_OFFSET + 3], axis=1) * VOTE_STEP
    keep = lengths <= forest.thresholds[joints]
    most_per_joint = most // JOINT_COUNT
    for joint in range(JOINT_COUNT):
        rows = np.flatnonzero(keep & (joints == joint))
        heaviest_first = rows[np.argsort(-weights[rows], kind="stable")]
        keep[heaviest_first[most_per_joint:]] = False
    kept_before = np.r_[0, np.cumsum(keep)]
    starts = kept_before[forest.starts].astype(np.int32)
    return forest._replace(starts=starts, votes=forest.votes[keep])


@kernel
def reservoir_sample(count: int, size: int, seed: int) -> Array:
    """Draws up to `size` numbers from `range(count)`, each as likely as any other, by Vitter's algorithm R."""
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
    start: int,
    stop: int,
) -> None:
    """Fills `votes` (leaves, 42, 5) for the leaves from `start` to `stop`.

    `spans` (leaves, 2) says which `pixels` reached each leaf.
    """
    offsets = np.ones((4, _RESERVOIR_PIXELS), np.float32)  # x, y, z, and a weight that stays 1.
    modes = np.empty((_VOTES_PER_JOINT, 3), np.float32)
    densities = np.empty(_VOTES_PER_JOINT, np.float32)
    for leaf in range(start, stop):
        chosen = reservoir_sample(spans[leaf, 1] - spans[leaf, 0], _RESERVOIR_PIXELS, seed + leaf)
        sample = pixels[spans[leaf, 0] + chosen]
        sample_size = max(len(sample), 1)
        points = points_of(patches, sample)
        joints = patches.joints[sample["patch"]]
        for joint in range(JOINT_COUNT):
            count = _gather_offsets(points, joints, joint, clustering.longest, offsets)
            find_modes(offsets, count, clustering.bandwidth, modes, densities)
            for k in range(_VOTES_PER_JOINT):
                vote = votes[leaf, joint * _VOTES_PER_JOINT + k]
                vote[STORED_JOINT] = joint
                vote[STORED_WEIGHT] = round(127 * densities[k] / sample_size)
                for axis in range(3):
                    vote[STORED_OFFSET + axis] = round(modes[k, axis] / VOTE_STEP)


@helper
def _gather_offsets(points: Array, joints: Array, joint: int, longest: float, offsets: Array) -> int:
    """Writes the offsets from `points` (n, 3) to one of their `joints` (n, 21, 3) into the columns of `offsets`.

    It keeps those that are shorter than `longest` metres, and returns how many they are.
    """
    count = 0
    for i in range(len(points)):
        for axis in range(3):
            offsets[axis, count] = joints[i, joint, axis] - points[i, axis]
        squared_length = offsets[0, count] ** 2 + offsets[1, count] ** 2 + offsets[2, count] ** 2
        count += squared_length < longest**2  # Branch-free, in this hot loop: the next offset overwrites a long one.
    return count
