"""Poudel's regression forest (section 3.2): pixels vote for joints, and mean shift finds each joint's modes."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

from hand_tracker._util.arrays import Array
from hand_tracker._util.compiled import kernel
from hand_tracker.anatomy.joints import JOINT_COUNT
from hand_tracker.forest.mean_shift import find_modes
from hand_tracker.forest.trees import Trees, find_leaves
from hand_tracker.models.archive import Archive
from hand_tracker.models.patch_format import VOTE_STEP
from hand_tracker.pose.patch import CENTERED_PHASE, pixel_points, sample_pixels
from hand_tracker.pose.proposals import MODES_PER_JOINT

KIND = "joint votes"
ALIGNED_FILE_NAME = "aligned_votes.npz"

PIXELS = 400
"""How many of a patch's pixels vote."""
BEST_VOTES = 500
"""Mean shift takes this many of a joint's heaviest votes. It is the paper's N."""

# A stored vote is a joint, the offset to it (x, y, z), and a weight.
STORED_SIZE = 5
STORED_JOINT = 0
STORED_OFFSET = 1  # The first of three.
STORED_WEIGHT = 4
_FULL_WEIGHT = 127  # The stored weight that stands for 1.

# A cast vote is a point (x, y, z) and a weight.
_CAST_SIZE = 4
_CAST_WEIGHT = 3

# `keep_heaviest` compares weights by a histogram.
_BINS = 256
_BINS_PER_UNIT_WEIGHT = 200

Voter = Callable[[Array, float], tuple[Array, Array]]
"""A function from a patch's image and distance to what `vote_for_joints` returns."""


class JointVoteForest(NamedTuple):
    """A forest whose leaves hold votes for the joints' positions."""

    trees: Trees
    starts: Array
    """(leaves + 1,) int32: where each leaf's votes begin."""
    votes: Array
    """(n, 5) int8: the joint, the offset to it (x, y, z), and a weight of 1 to 127."""
    bandwidths: Array
    """(21,) float64 metres: each joint's bandwidth for mean shift."""
    thresholds: Array
    """(21,) float64 metres: a longer vote is not cast."""

    @classmethod
    def read(cls, archive: Archive) -> "JointVoteForest":
        """Reads the forest of a model file, and checks that no vote can lead out of an array."""
        trees = Trees.read(archive)
        vote_counts = archive.array("vote_counts", np.uint8, (trees.leaf_count,))
        starts = np.r_[0, np.cumsum(vote_counts, dtype=np.int64)]
        columns = archive.array("votes", np.int8, (STORED_SIZE, int(starts[-1])))
        votes = np.ascontiguousarray(columns.T)
        joints = votes[:, STORED_JOINT]
        archive.require(((joints >= 0) & (joints < JOINT_COUNT)).all(), "a vote is for no joint")
        archive.require((votes[:, STORED_WEIGHT] > 0).all(), "a vote has no weight")
        bandwidths = archive.array("bandwidths", np.float64, (JOINT_COUNT,))
        thresholds = archive.array("thresholds", np.float64, (JOINT_COUNT,))
        archive.require(((bandwidths >= 0.001) & (bandwidths <= 1)).all(), "a bandwidth is out of range")
        return cls(trees, starts.astype(np.int32), votes, bandwidths, thresholds)

    def arrays(self) -> dict[str, Array]:
        """Returns the arrays to store in a model file, which `read` reads back."""
        return self.trees.arrays() | {
            "vote_counts": np.diff(self.starts).astype(np.uint8),
            "votes": np.ascontiguousarray(self.votes.T),  # compresses better by column
            "bandwidths": self.bandwidths,
            "thresholds": self.thresholds,
        }


def cpu_voter(forest: JointVoteForest) -> Voter:
    """Returns a `Voter` that runs the forest on the CPU."""
    return partial(vote_for_joints, forest)


@kernel
def vote_for_joints(forest: JointVoteForest, image: Array, distance: float) -> tuple[Array, Array]:
    """Returns each joint's modes (21, 5, 3) in the patch's frame, and their scores (21, 5).

    A score is the weight of the votes that a mode won, per pixel and tree.
    """
    pixels = sample_pixels(image, PIXELS, CENTERED_PHASE)
    leaves = find_leaves(forest.trees, image, pixels)
    points = pixel_points(image, distance, pixels)
    return count_votes(forest, leaves, points, distance)


@kernel
def count_votes(forest: JointVoteForest, leaves: Array, points: Array, distance: float) -> tuple[Array, Array]:
    """Returns what `vote_for_joints` does, given the leaves (trees, n) that a patch's points (n, 3) reached."""
    votes, counts = _cast(forest, leaves, points, distance)
    modes = np.empty((JOINT_COUNT, MODES_PER_JOINT, 3), np.float32)
    scores = np.empty((JOINT_COUNT, MODES_PER_JOINT), np.float32)
    for joint in range(JOINT_COUNT):
        count = keep_heaviest(votes[joint], counts[joint], BEST_VOTES)
        find_modes(votes[joint], count, forest.bandwidths[joint], modes[joint], scores[joint])
    return modes, scores / np.float32(max(leaves.size, 1))


@kernel
def _cast(forest: JointVoteForest, leaves: Array, points: Array, distance: float) -> tuple[Array, Array]:
    """Returns each joint's votes (21, 4, n) as `find_modes` takes them, and how many there are (21,)."""
    capacity = 2 * leaves.size
    stored = forest.votes
    starts = forest.starts
    votes = np.empty((JOINT_COUNT, _CAST_SIZE, capacity + 1), np.float32)
    counts = np.zeros(JOINT_COUNT, np.int64)
    squared_thresholds = (forest.thresholds / VOTE_STEP) ** 2
    step = np.float32(VOTE_STEP)
    for i in range(len(points)):
        x, y, z = points[i, 0], points[i, 1], points[i, 2]
        weight_scale = np.float32((1 + z / distance) ** 2 / _FULL_WEIGHT)  # A farther pixel stands for more surface.
        for tree in range(len(leaves)):
            leaf = leaves[tree, i]
            for k in range(starts[leaf], starts[leaf + 1]):
                joint = stored[k, STORED_JOINT]
                dx, dy, dz = stored[k, 1], stored[k, 2], stored[k, 3]
                # To avoid a branch, every vote is written, and the next one overwrites it unless it was counted.
                n = counts[joint]
                votes[joint, 0, n] = x + step * np.float32(dx)
                votes[joint, 1, n] = y + step * np.float32(dy)
                votes[joint, 2, n] = z + step * np.float32(dz)
                votes[joint, _CAST_WEIGHT, n] = weight_scale * np.float32(stored[k, STORED_WEIGHT])
                is_short = dx * dx + dy * dy + dz * dz <= squared_thresholds[joint]
                counts[joint] += is_short & (n < capacity)
    return votes, counts


@kernel
def keep_heaviest(votes: Array, count: int, most: int) -> int:
    """Moves the `most` heaviest of `count` votes (4, n) to the front, and returns how many are kept.

    It bins the weights instead of sorting them. Of the lightest bin that is needed, it keeps the first votes.
    """
    if count <= most:
        return count
    bins = np.minimum(votes[_CAST_WEIGHT, :count] * _BINS_PER_UNIT_WEIGHT, _BINS - 1).astype(np.uint8)
    histogram = np.zeros(_BINS, np.int64)
    for vote_bin in bins:
        histogram[vote_bin] += 1

    lightest_bin = _BINS - 1
    places_left = most
    while histogram[lightest_bin] < places_left:
        places_left -= histogram[lightest_bin]
        lightest_bin -= 1

    kept = 0
    for i in range(count):
        # To avoid a branch, every vote is copied, and the next one overwrites it unless it was counted.
        for row in range(_CAST_SIZE):
            votes[row, kept] = votes[row, i]
        is_heavier = bins[i] > lightest_bin
        is_tied = bins[i] == lightest_bin
        places_left -= is_tied
        kept += is_heavier | (is_tied & (places_left >= 0))
    return kept
