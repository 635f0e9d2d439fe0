"""Forest traversal: a thread for each pixel and tree."""

import numpy as np
from numba import cuda

from hand_tracker._util.arrays import Array, Scalar
from hand_tracker.forest.trees import Trees, descend


def upload_trees(trees: Trees) -> Trees:
    """With the nodes in the device's memory."""
    return trees._replace(nodes=cuda.to_device(trees.nodes))


@cuda.jit(device=True)
def leaf_of(trees: Trees, tree: int, image: Array, row: Scalar, column: Scalar) -> int:
    """By one thread alone."""
    at = tree
    while trees.nodes[at]["left"] >= 0:
        at = descend(trees.nodes[at], image, np.int64(row), np.int64(column))
    return int(~trees.nodes[at]["left"])


@cuda.jit(device=True)
def walk(trees: Trees, image: Array, pixels: Array, leaves: Array) -> None:
    """`find_leaves`, flattened. Neighbouring threads take neighbouring pixels down one tree, so a warp shares it."""
    for task in range(cuda.threadIdx.x, trees.tree_count * len(pixels), cuda.blockDim.x):
        tree, i = task // len(pixels), task % len(pixels)
        leaves[task] = leaf_of(trees, tree, image, pixels[i, 0], pixels[i, 1])
    cuda.syncthreads()
