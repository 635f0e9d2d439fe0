"""The joint-angle forest and DOT: remap, describe, compare, and blend the candidates."""

from typing import NamedTuple

import numpy as np
from numba import cuda

from hand_tracker._util.arrays import Array
from hand_tracker.anatomy.joints import JOINT_COUNT
from hand_tracker.forest.trees import Trees
from hand_tracker.models.patch_format import PATCH_SIDE
from hand_tracker.pose.cuda.block import Shared
from hand_tracker.pose.cuda.trees import leaf_of, upload_trees
from hand_tracker.pose.ghand.angles import REMAPS, AngleForest, median_joint, remapped_level, undo_remap, weigh_matches
from hand_tracker.pose.ghand.dot import BLOCKS, block_orientation, mismatches

MOST_ANGLE_TREES = 16
REMAP_COUNT = len(REMAPS)
MOST_CANDIDATES = REMAP_COUNT * MOST_ANGLE_TREES


class Leaves(NamedTuple):
    """An `AngleForest` on the device. Its poses are joints already, since the chain is slow on a single thread."""

    trees: Trees
    joints: Array
    spreads: Array
    templates: Array


def upload_angles(forest: AngleForest) -> Leaves:
    """Into the device's memory."""
    return Leaves(upload_trees(forest.trees), *map(cuda.to_device, (forest.joints(), forest.spreads, forest.templates)))


@cuda.jit(device=True)
def describe_remaps(image: Array, remapped: Array, descriptors: Array) -> None:
    """Fill in the patch's remappings (4, 96, 96) and their descriptors (4, 144)."""
    for task in range(cuda.threadIdx.x, REMAP_COUNT * PATCH_SIDE**2, cuda.blockDim.x):
        r, row, column = task // PATCH_SIDE**2, task // PATCH_SIDE % PATCH_SIDE, task % PATCH_SIDE
        remap = (REMAPS[r, 0], REMAPS[r, 1], REMAPS[r, 2], REMAPS[r, 3])
        remapped[r, row, column] = remapped_level(image, remap, row, column)
    cuda.syncthreads()
    for task in range(cuda.threadIdx.x, REMAP_COUNT * BLOCKS, cuda.blockDim.x):
        descriptors[task // BLOCKS, task % BLOCKS] = block_orientation(remapped[task // BLOCKS], task % BLOCKS)
    cuda.syncthreads()


@cuda.jit(device=True)
def best_hand(
    forest: Leaves, sharpness: float, image: Array, remapped: Array, hands: Array, joints: Array, shared: Shared
) -> float:
    """`AngleForest.best_hand`, short of the chain: `joints` are in the patch's frame. `hands` is room to work in."""
    descriptors = cuda.shared.array((REMAP_COUNT, BLOCKS), np.uint8)
    spreads = cuda.shared.array((MOST_CANDIDATES, 5), np.uint8)
    count, weights = REMAP_COUNT * forest.trees.tree_count, shared.weights
    misses, matches = weights[1 : count + 1], weights[count + 1 : 2 * count + 1]
    describe_remaps(image, remapped, descriptors)
    for n in range(cuda.threadIdx.x, count, cuda.blockDim.x):
        r, tree = n // forest.trees.tree_count, n % forest.trees.tree_count
        leaf = leaf_of(forest.trees, tree, remapped[r], PATCH_SIDE // 2, PATCH_SIDE // 2)
        undo_remap(forest.joints[leaf], REMAPS[r], hands[n])
        misses[n] = mismatches(descriptors[r], forest.templates[leaf])
        for digit in range(spreads.shape[1]):
            spreads[n, digit] = forest.spreads[leaf, digit]
    cuda.syncthreads()
    if cuda.threadIdx.x == 0:
        weights[0] = weigh_matches(misses, sharpness, matches)
    cuda.syncthreads()
    for joint in range(cuda.threadIdx.x, JOINT_COUNT, cuda.blockDim.x):
        joints[joint, 0], joints[joint, 1], joints[joint, 2] = median_joint(hands, spreads, matches, joint)
    cuda.syncthreads()
    return float(weights[0])
