"""GHand's base forest: pixels vote for the palm's position and orientation, and for the side.

It comes in two: a coarse forest finds which way the hand points at any rotation, and a fine one, on the patch
aligned to that, finds its twist and side.
"""

import math
from pathlib import Path
from typing import NamedTuple

import numpy as np

from hand_tracker._util.arrays import Array
from hand_tracker._util.compiled import helper, kernel
from hand_tracker._util.geometry import Vector, pose_matrix
from hand_tracker.forest.pose_shift import densest_pose
from hand_tracker.forest.trees import Trees, find_leaves
from hand_tracker.hand import SIDES, Side
from hand_tracker.models.archive import load_archive
from hand_tracker.models.patch_format import VOTE_STEP
from hand_tracker.pose.patch import Patch, pixel_point, sample_pixels

COARSE_FILE_NAME, FINE_FILE_NAME, KIND = "coarse_base.npz", "fine_base.npz", "base votes"
BANDWIDTHS = (0.045, 0.8)
PIXELS = 64
LEAST_DENSITY = 1e-4


class Base(NamedTuple):
    """Where the palm is if the hand is of this side."""

    side: Side
    palm_to_camera: Array
    density: float
    """The share of the votes that agree."""


class BaseForest(NamedTuple):
    """Each leaf has one vote for each side, or one for both."""

    trees: Trees
    votes: Array
    """(leaves, sides, 8) int8, right first: the offset to the palm, its quaternion, and a weight of 0 to 127."""
    hand_shares: Array
    """(leaves,) uint8, as in `JointVoteForest`."""

    @classmethod
    def load(cls, path: Path, sides: int) -> "BaseForest":
        """`sides` is 1 for the coarse forest and 2 for the fine one."""
        archive = load_archive(path, KIND)
        trees = Trees.read(archive)
        votes = np.ascontiguousarray(archive.array("votes", np.int8, (8, sides, trees.leaf_count)).T)
        return cls(trees, votes, archive.array("hand_shares", np.uint8, (trees.leaf_count,)))

    def arrays(self) -> dict[str, Array]:
        """What `load` reads."""
        return self.trees.arrays() | {"votes": np.ascontiguousarray(self.votes.T), "hand_shares": self.hand_shares}

    def find(self, patch: Patch) -> list[Base]:
        """One base for each side that it knows, the likelier first. The patch must not be mirrored."""
        votes, counts = _cast(self, patch.image, patch.distance)
        modes = [densest_pose(*side, BANDWIDTHS) for side in zip(votes, counts, strict=True)]
        bases = [
            Base(side, patch.to_camera @ pose_matrix(mode), mode[7] + LEAST_DENSITY)
            for side, mode in zip(SIDES, modes, strict=False)
        ]
        return sorted(bases, key=lambda base: -base.density)


def load_base_forests(folder: Path) -> tuple[BaseForest, BaseForest]:
    """The coarse one and the fine one."""
    return BaseForest.load(folder / COARSE_FILE_NAME, 1), BaseForest.load(folder / FINE_FILE_NAME, 2)


@helper
def cast_vote(leaf: Array, side: int, mirrored: int, point: Vector, voters: int, vote: Array) -> None:
    """Fill `vote` (8,) for `side` from a leaf's votes and the point that reached it, one of `voters` in its image."""
    stored = leaf[(side ^ mirrored) % len(leaf)]
    x, y, z, w = np.float64(stored[3]), np.float64(stored[4]), np.float64(stored[5]), np.float64(stored[6])
    norm = math.sqrt(x * x + y * y + z * z + w * w + 1e-9)
    vote[0], vote[1] = point[0] + VOTE_STEP * stored[0], point[1] + VOTE_STEP * stored[1]
    vote[2], vote[7] = point[2] + VOTE_STEP * stored[2], max(np.float64(stored[7]), 0.0) / (127 * 2 * voters)
    if mirrored:  # the image's x and the palm's y both change sign
        vote[0], x, y, z, w = -vote[0], -y, -x, w, z
    vote[3], vote[4], vote[5], vote[6] = x / norm, y / norm, z / norm, w / norm


@kernel
def _cast(forest: BaseForest, image: Array, distance: float) -> tuple[Array, Array]:
    """Each side's votes (sides, 8, n) and their counts. The mirror image votes too, so neither side is favoured."""
    sides = forest.votes.shape[1]
    votes, counts = np.empty((sides, 8, 2 * PIXELS * forest.trees.tree_count), np.float32), np.zeros(sides, np.int64)
    for mirrored in range(2):
        seen = image[:, ::-1].copy() if mirrored else image.copy()
        pixels = sample_pixels(seen, PIXELS, 0.5)
        leaves = find_leaves(forest.trees, seen, pixels)
        for i in range(len(pixels)):
            point = pixel_point(seen, distance, pixels[i, 0], pixels[i, 1])
            for leaf in leaves[:, i]:
                for side in range(sides):
                    cast_vote(forest.votes[leaf], side, mirrored, point, leaves.size, votes[side, :, counts[side]])
                    counts[side] += votes[side, 7, counts[side]] > 0
    return votes, counts
