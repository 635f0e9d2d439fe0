"""The joint-vote forest, with GHand's traversal. Its votes are counted on the CPU."""

import numpy as np
from numba import cuda

from hand_tracker._util.arrays import Array
from hand_tracker._util.compiled import versioned
from hand_tracker.forest.trees import Trees
from hand_tracker.models.patch_format import PATCH_SIDE
from hand_tracker.pose.cuda import require_cuda
from hand_tracker.pose.cuda.launch import launch
from hand_tracker.pose.cuda.trees import upload_trees, walk
from hand_tracker.pose.paper.joint_votes import PIXELS, JointVoteForest, count_votes
from hand_tracker.pose.patch import pixel_points, sample_pixels

_IMAGE = PATCH_SIDE**2


@cuda.jit(cache=True)
@versioned
def walk_patch(trees: Trees, image: Array, pixels: Array, count: int, leaves: Array) -> None:
    """`walk`, for the first `count` pixels."""
    walk(trees, image, pixels[:count], leaves)


class CudaVoter:
    """A `Voter`."""

    def __init__(self, forest: JointVoteForest) -> None:
        require_cuda()
        self._forest, self._trees = forest, upload_trees(forest.trees)
        self._packed = cuda.device_array(_IMAGE + 2 * PIXELS, np.uint8)
        self._image = self._packed[:_IMAGE].reshape(PATCH_SIDE, PATCH_SIDE)
        self._pixels = self._packed[_IMAGE:].reshape(PIXELS, 2)
        self._leaves = cuda.device_array(forest.trees.tree_count * PIXELS, np.int32)

    def __call__(self, image: Array, distance: float) -> tuple[Array, Array]:
        pixels, trees = sample_pixels(image, PIXELS, 0.5), self._trees.tree_count
        packed = np.concatenate([image.ravel(), pixels.ravel()])
        self._packed[: len(packed)].copy_to_device(packed)
        launch(walk_patch, 1, self._trees, self._image, self._pixels, len(pixels), self._leaves)
        leaves = self._leaves.copy_to_host()[: trees * len(pixels)].reshape(trees, len(pixels))
        return count_votes(self._forest, leaves, pixel_points(image, distance, pixels), distance)
