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
from hand_tracker.pose.patch import pixel_points, sample_pixels
from hand_tracker.pose.proposals import MODES_PER_JOINT

KIND, ALIGNED_FILE_NAME = "joint votes", "aligned_votes.npz"
PIXELS = 400
BEST_VOTES = 500

Voter = Callable[[Array, float], tuple[Array, Array]]
"""`vote_for_joints` with its forest given."""


class JointVoteForest(NamedTuple):
    """Trees, and the votes of their leaves."""

    trees: Trees
    hand_shares: Array
    """(leaves,) uint8: of 255 training pixels that reached a leaf, how many lay on a hand."""
    starts: Array
    """(leaves + 1,) int32: where each leaf's votes begin."""
    votes: Array
    """(n, 5) int8: the joint, the offset to it (x, y, z), and a weight of 1 to 127."""
    bandwidths: Array
    """(21,) float64 metres."""
    thresholds: Array
    """(21,) float64 metres: a longer vote is not cast."""

    @classmethod
    def read(cls, archive: Archive) -> "JointVoteForest":
        """Checked, so that no vote can lead out of an array."""
        trees = Trees.read(archive)
        starts = np.r_[0, np.cumsum(archive.array("vote_counts", np.uint8, (trees.leaf_count,)), dtype=np.int64)]
        votes = np.ascontiguousarray(archive.array("votes", np.int8, (5, int(starts[-1]))).T)
        archive.require(((votes[:, 0] >= 0) & (votes[:, 0] < JOINT_COUNT)).all(), "a vote is for no joint")
        archive.require((votes[:, 4] > 0).all(), "a vote has no weight")
        bandwidths, thresholds = (archive.array(n, np.float64, (JOINT_COUNT,)) for n in ("bandwidths", "thresholds"))
        archive.require(((bandwidths >= 0.001) & (bandwidths <= 1)).all(), "a bandwidth is out of range")
        hand_shares = archive.array("hand_shares", np.uint8, (trees.leaf_count,))
        return cls(trees, hand_shares, starts.astype(np.int32), votes, bandwidths, thresholds)

    def arrays(self) -> dict[str, Array]:
        """What `read` reads."""
        return self.trees.arrays() | {
            "hand_shares": self.hand_shares,
            "vote_counts": np.diff(self.starts).astype(np.uint8),
            "votes": np.ascontiguousarray(self.votes.T),  # compresses better by column
            "bandwidths": self.bandwidths,
            "thresholds": self.thresholds,
        }


def cpu_voter(forest: JointVoteForest) -> Voter:
    """The forest's `Voter` on the CPU."""
    return partial(vote_for_joints, forest)


@kernel
def vote_for_joints(forest: JointVoteForest, image: Array, distance: float) -> tuple[Array, Array]:
    """Each joint's modes (21, 5, 3) in the patch's frame, and their scores (21, 5): votes won, per pixel and tree."""
    pixels = sample_pixels(image, PIXELS, 0.5)
    return count_votes(
        forest, find_leaves(forest.trees, image, pixels), pixel_points(image, distance, pixels), distance
    )


@kernel
def count_votes(forest: JointVoteForest, leaves: Array, points: Array, distance: float) -> tuple[Array, Array]:
    """`vote_for_joints`, from the leaves (trees, n) that a patch's points (n, 3) reached."""
    votes, counts = _cast(forest, leaves, points, distance)
    modes = np.empty((JOINT_COUNT, MODES_PER_JOINT, 3), np.float32)
    scores = np.empty((JOINT_COUNT, MODES_PER_JOINT), np.float32)
    for joint in range(JOINT_COUNT):
        count = keep_heaviest(votes[joint], counts[joint], BEST_VOTES)
        find_modes(votes[joint], count, forest.bandwidths[joint], modes[joint], scores[joint])
    return modes, scores / np.float32(max(leaves.size, 1))


@kernel
def _cast(forest: JointVoteForest, leaves: Array, points: Array, distance: float) -> tuple[Array, Array]:
    """Each joint's votes (21, 4, n) as `find_modes` takes them, and how many there are (21,)."""
    room, stored, starts = 2 * leaves.size, forest.votes, forest.starts
    votes, counts = np.empty((JOINT_COUNT, 4, room + 1), np.float32), np.zeros(JOINT_COUNT, np.int64)
    longest = (forest.thresholds / VOTE_STEP) ** 2
    step = np.float32(VOTE_STEP)
    for i in range(len(points)):
        x, y, z = points[i, 0], points[i, 1], points[i, 2]
        area = np.float32((1 + z / distance) ** 2 / 127)  # a farther pixel stands for more surface
        for tree in range(len(leaves)):
            for k in range(starts[leaves[tree, i]], starts[leaves[tree, i] + 1]):
                joint, dx, dy, dz = stored[k, 0], stored[k, 1], stored[k, 2], stored[k, 3]
                n = counts[joint]
                votes[joint, 0, n], votes[joint, 1, n] = x + step * np.float32(dx), y + step * np.float32(dy)
                votes[joint, 2, n], votes[joint, 3, n] = z + step * np.float32(dz), area * np.float32(stored[k, 4])
                counts[joint] += (dx * dx + dy * dy + dz * dz <= longest[joint]) & (n < room)
    return votes, counts


@kernel
def keep_heaviest(votes: Array, count: int, most: int) -> int:
    """Move the `most` heaviest of `count` votes (4, n) to the front; returns how many are kept."""
    if count <= most:
        return count
    ranks, tally = np.minimum(votes[3, :count] * 200, 255).astype(np.uint8), np.zeros(256, np.int64)
    for rank in ranks:
        tally[rank] += 1
    lightest, ties = 255, most
    while tally[lightest] < ties:
        ties -= tally[lightest]
        lightest -= 1
    kept = 0
    for i in range(count):
        for row in range(4):
            votes[row, kept] = votes[row, i]
        ties -= ranks[i] == lightest
        kept += (ranks[i] > lightest) | ((ranks[i] == lightest) & (ties >= 0))
    return kept
