"""GHand's base forest: pixels vote for the palm's position and orientation.

It comes in two: a coarse forest finds which way the hand points at any rotation, and a fine one, on the patch
aligned to that, finds its twist.
"""

import math
from pathlib import Path
from typing import NamedTuple

import numpy as np

from hand_tracker._util.arrays import Array
from hand_tracker._util.compiled import helper, kernel
from hand_tracker._util.geometry import Vector, pose_matrix
from hand_tracker.forest.pose_shift import VOTE_SIZE, WEIGHT, densest_pose
from hand_tracker.forest.trees import Trees, find_leaves
from hand_tracker.hand import SIDES, Side
from hand_tracker.models.archive import load_archive
from hand_tracker.models.patch_format import VOTE_STEP
from hand_tracker.pose.patch import CENTERED_PHASE, Patch, pixel_point, sample_pixels

COARSE_FILE_NAME = "coarse_base.npz"
FINE_FILE_NAME = "fine_base.npz"
KIND = "base votes"

BANDWIDTHS = (0.045, 0.8)
"""The bandwidths of mean shift: metres of position, and radians of rotation."""
PIXELS = 64
"""How many of a patch's pixels vote. As many of its mirror image's vote too."""
VIEWS = 2
"""A patch votes as it is and mirrored, so that neither side is favoured."""

_FULL_WEIGHT = 127  # The stored weight that stands for 1.


class BaseForest(NamedTuple):
    """A forest whose leaves vote for the palm's pose. Each leaf has one vote for each side, or one for both."""

    trees: Trees
    votes: Array
    """(leaves, sides, 8) int8, right first: the offset to the palm, its quaternion, and a weight of 0 to 127."""

    @classmethod
    def load(cls, path: Path, sides: int) -> "BaseForest":
        """Reads a model file. `sides` is 1 for the coarse forest and 2 for the fine one."""
        archive = load_archive(path, KIND)
        trees = Trees.read(archive)
        columns = archive.array("votes", np.int8, (VOTE_SIZE, sides, trees.leaf_count))
        return cls(trees, np.ascontiguousarray(columns.T))

    def arrays(self) -> dict[str, Array]:
        """Returns the arrays to store in a model file, which `load` reads back."""
        return self.trees.arrays() | {"votes": np.ascontiguousarray(self.votes.T)}

    def find_palm(self, patch: Patch, side: Side) -> Array:
        """Returns the palm's frame (4, 4) in the camera's, for a hand of this side. The patch must not be mirrored."""
        votes, count = _cast(self, patch.image, patch.distance, SIDES.index(side))
        palm_to_camera: Array = patch.to_camera @ pose_matrix(densest_pose(votes, count, BANDWIDTHS))
        return palm_to_camera


def load_base_forests(folder: Path) -> tuple[BaseForest, BaseForest]:
    """Reads the coarse forest and the fine one from a folder of models."""
    coarse = BaseForest.load(folder / COARSE_FILE_NAME, sides=1)
    fine = BaseForest.load(folder / FINE_FILE_NAME, sides=2)
    return coarse, fine


@helper
def cast_vote(leaf: Array, side: int, mirrored: bool, point: Vector, voters: int, vote: Array) -> None:
    """Fills `vote` (8,) for `side`, from a leaf's stored votes (sides, 8) and the point that reached the leaf.

    `voters` is the number of pixels times trees in the point's image. If that image is `mirrored`, the vote is
    mirrored back.
    """
    seen_side = 1 - side if mirrored else side
    stored = leaf[seen_side % len(leaf)]  # A leaf with one vote gives it for both sides.
    qx, qy, qz, qw = np.float64(stored[3]), np.float64(stored[4]), np.float64(stored[5]), np.float64(stored[6])
    norm = math.sqrt(qx * qx + qy * qy + qz * qz + qw * qw + 1e-9)
    vote[0] = point[0] + VOTE_STEP * stored[0]
    vote[1] = point[1] + VOTE_STEP * stored[1]
    vote[2] = point[2] + VOTE_STEP * stored[2]
    vote[WEIGHT] = max(np.float64(stored[WEIGHT]), 0.0) / (_FULL_WEIGHT * VIEWS * voters)
    if mirrored:  # The image's x and the palm's y both change sign.
        vote[0] = -vote[0]
        qx, qy, qz, qw = -qy, -qx, qw, qz
    vote[3], vote[4], vote[5], vote[6] = qx / norm, qy / norm, qz / norm, qw / norm


@kernel
def _cast(forest: BaseForest, image: Array, distance: float, side: int) -> tuple[Array, int]:
    """Returns one side's votes (8, n) from a patch and its mirror image, and their count."""
    votes = np.empty((VOTE_SIZE, VIEWS * PIXELS * forest.trees.tree_count), np.float32)
    count = 0
    for mirrored in (False, True):
        seen = image[:, ::-1].copy() if mirrored else image.copy()
        pixels = sample_pixels(seen, PIXELS, CENTERED_PHASE)
        leaves = find_leaves(forest.trees, seen, pixels)
        for i in range(len(pixels)):
            point = pixel_point(seen, distance, pixels[i, 0], pixels[i, 1])
            for leaf in leaves[:, i]:
                # To avoid a branch, every vote is written, and the next one overwrites it if it has no weight.
                cast_vote(forest.votes[leaf], side, mirrored, point, leaves.size, votes[:, count])
                count += votes[WEIGHT, count] > 0
    return votes, count
