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
from hand_tracker.pose.patch import CENTERED_PHASE, pixel_points, sample_pixels

_IMAGE_BYTES = PATCH_SIDE**2


@cuda.jit(cache=True)
@versioned
def walk_patch(trees: Trees, image: Array, pixels: Array, count: int, leaves: Array) -> None:
    """Fills `leaves` (trees * count,) with the leaves that the first `count` of `pixels` (n, 2) reach."""
    walk(trees, image, pixels[:count], leaves)


class CudaVoter:
    """A `Voter` that walks the trees on the device."""

    def __init__(self, forest: JointVoteForest) -> None:
        require_cuda()
        self._forest = forest
        self._trees = upload_trees(forest.trees)
        # The image and the pixels share a buffer, so that one transfer uploads both.
        self._packed = cuda.device_array(_IMAGE_BYTES + 2 * PIXELS, np.uint8)
        self._image = self._packed[:_IMAGE_BYTES].reshape(PATCH_SIDE, PATCH_SIDE)
        self._pixels = self._packed[_IMAGE_BYTES:].reshape(PIXELS, 2)
        self._leaves = cuda.device_array(forest.trees.tree_count * PIXELS, np.int32)

    def __call__(self, image: Array, distance: float) -> tuple[Array, Array]:
        pixels = sample_pixels(image, PIXELS, CENTERED_PHASE)
        packed = np.concatenate([image.ravel(), pixels.ravel()])
        self._packed[: len(packed)].copy_to_device(packed)
        launch(walk_patch, 1, self._trees, self._image, self._pixels, len(pixels), self._leaves)
        tree_count = self._trees.tree_count
        flat_leaves = self._leaves.copy_to_host()[: tree_count * len(pixels)]
        leaves = flat_leaves.reshape(tree_count, len(pixels))
        return count_votes(self._forest, leaves, pixel_points(image, distance, pixels), distance)
