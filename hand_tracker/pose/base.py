"""GHand's base forest: pixels vote for the palm's position and orientation, and for the side.

It comes in two: a coarse forest finds which way the hand points at any rotation, and a fine one, on the patch
aligned to that, finds its twist and side.
"""

import math
from pathlib import Path
from typing import NamedTuple

import numpy as np

from hand_tracker.arrays import Array
from hand_tracker.compiled import kernel
from hand_tracker.forest.pose_shift import densest_pose
from hand_tracker.forest.trees import Trees, find_leaves
from hand_tracker.geometry import pose_matrix
from hand_tracker.hand import SIDES, Side
from hand_tracker.models.archive import load_archive
from hand_tracker.pose.joint_votes import VOTE_STEP
from hand_tracker.pose.patch import Patch, pixel_points, sample_pixels

COARSE_FILE_NAME, FINE_FILE_NAME, KIND = "coarse_base.npz", "fine_base.npz", "base votes"
BANDWIDTH, ANGULAR_BANDWIDTH = 0.045, 0.8

_PIXELS = 64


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
        modes = [densest_pose(*side, BANDWIDTH, ANGULAR_BANDWIDTH) for side in zip(votes, counts, strict=True)]
        bases = [Base(s, patch.to_camera @ pose_matrix(m[0]), m[1] + 1e-4) for s, m in zip(SIDES, modes, strict=False)]
        return sorted(bases, key=lambda base: -base.density)


def load_base_forests(folder: Path) -> tuple[BaseForest, BaseForest]:
    """The coarse one and the fine one."""
    return BaseForest.load(folder / COARSE_FILE_NAME, 1), BaseForest.load(folder / FINE_FILE_NAME, 2)


@kernel
def _cast(forest: BaseForest, image: Array, distance: float) -> tuple[Array, Array]:
    """Each side's votes (sides, 8, n) and their counts. The mirror image votes too, so neither side is favoured."""
    sides = forest.votes.shape[1]
    votes, counts = np.empty((sides, 8, 2 * _PIXELS * forest.trees.tree_count), np.float32), np.zeros(sides, np.int64)
    for mirrored in range(2):
        seen = image[:, ::-1].copy() if mirrored else image.copy()
        pixels = sample_pixels(seen, _PIXELS, 0.5)
        points, leaves = pixel_points(seen, distance, pixels), find_leaves(forest.trees, seen, pixels)
        for tree in range(len(leaves)):
            for i in range(len(pixels)):
                for voted_side in range(sides):
                    vote, side = forest.votes[leaves[tree, i], voted_side], (voted_side ^ mirrored) % sides
                    if vote[7] > 0:
                        out, n = votes[side], counts[side]
                        for k in range(3):
                            out[k, n] = points[i, k] + VOTE_STEP * vote[k]
                        norm = math.sqrt(vote[3] ** 2 + vote[4] ** 2 + vote[5] ** 2 + vote[6] ** 2 + 1e-9)
                        x, y, z, w = vote[3] / norm, vote[4] / norm, vote[5] / norm, vote[6] / norm
                        if mirrored:  # the image's x and the palm's y both change sign
                            out[0, n], x, y, z, w = -out[0, n], -y, -x, w, z
                        out[3, n], out[4, n], out[5, n], out[6, n] = x, y, z, w
                        out[7, n] = vote[7] / (127 * 2 * leaves.size)
                        counts[side] += 1
    return votes, counts
