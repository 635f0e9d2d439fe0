"""Forest traversal: a thread for each pixel and tree."""

import numpy as np
from numba import cuda

from hand_tracker._util.arrays import Array, Scalar
from hand_tracker.forest.trees import Trees, descend


def upload_trees(trees: Trees) -> Trees:
    """Copies the trees' nodes into the device's memory."""
    return trees._replace(nodes=cuda.to_device(trees.nodes))


@cuda.jit(device=True)
def leaf_of(trees: Trees, tree: int, image: Array, row: Scalar, column: Scalar) -> int:
    """Returns the leaf number that one pixel reaches in one tree. Each thread calls this on its own."""
    at = tree
    while trees.nodes[at]["left"] >= 0:
        at = descend(trees.nodes[at], image, np.int64(row), np.int64(column))
    return int(~trees.nodes[at]["left"])


@cuda.jit(device=True)
def walk(trees: Trees, image: Array, pixels: Array, leaves: Array) -> None:
    """Fills `leaves` (trees * n,) with what `find_leaves` gives for pixels (n, 2), flattened.

    Neighbouring threads take neighbouring pixels down one tree, so that a warp shares the tree.
    """
    for task in range(cuda.threadIdx.x, trees.tree_count * len(pixels), cuda.blockDim.x):
        tree = task // len(pixels)
        i = task % len(pixels)
        leaves[task] = leaf_of(trees, tree, image, pixels[i, 0], pixels[i, 1])
    cuda.syncthreads()
