"""The joint-angle forest and DOT: remap, describe, compare, and blend the candidates."""

from typing import NamedTuple

import numpy as np
from numba import cuda

from hand_tracker._util.arrays import Array
from hand_tracker.anatomy.joints import DIGITS, JOINT_COUNT
from hand_tracker.forest.trees import Trees
from hand_tracker.models.patch_format import PATCH_SIDE
from hand_tracker.pose.cuda.block import Shared
from hand_tracker.pose.cuda.trees import leaf_of, upload_trees
from hand_tracker.pose.ghand.angles import REMAPS, AngleForest, median_joint, remapped_level, undo_remap, weigh_matches
from hand_tracker.pose.ghand.dot import BLOCKS, block_orientation, mismatches

MOST_ANGLE_TREES = 16
"""The most trees that a joint-angle forest may have, since shared memory is sized when compiling."""
REMAP_COUNT = len(REMAPS)
MOST_CANDIDATES = REMAP_COUNT * MOST_ANGLE_TREES

_DIGIT_COUNT = len(DIGITS)
_CENTER_PX = PATCH_SIDE // 2  # The row and the column of the one pixel that goes down the trees.


class Leaves(NamedTuple):
    """An `AngleForest` on the device. Its poses are joints already, since the chain is slow on a single thread."""

    trees: Trees
    joints: Array
    spreads: Array
    templates: Array


def upload_angles(forest: AngleForest) -> Leaves:
    """Copies a joint-angle forest into the device's memory."""
    return Leaves(
        upload_trees(forest.trees),
        cuda.to_device(forest.joints()),
        cuda.to_device(forest.spreads),
        cuda.to_device(forest.templates),
    )


@cuda.jit(device=True)
def describe_remaps(image: Array, remapped: Array, descriptors: Array) -> None:
    """Fills in the patch's remappings (4, 96, 96) and their descriptors (4, 144)."""
    for task in range(cuda.threadIdx.x, REMAP_COUNT * PATCH_SIDE**2, cuda.blockDim.x):
        remap = task // PATCH_SIDE**2
        row = task // PATCH_SIDE % PATCH_SIDE
        column = task % PATCH_SIDE
        shift_and_turn = (REMAPS[remap, 0], REMAPS[remap, 1], REMAPS[remap, 2], REMAPS[remap, 3])
        remapped[remap, row, column] = remapped_level(image, shift_and_turn, row, column)
    cuda.syncthreads()
    for task in range(cuda.threadIdx.x, REMAP_COUNT * BLOCKS, cuda.blockDim.x):
        remap = task // BLOCKS
        block = task % BLOCKS
        descriptors[remap, block] = block_orientation(remapped[remap], block)
    cuda.syncthreads()


@cuda.jit(device=True)
def best_hand(
    forest: Leaves, sharpness: float, image: Array, remapped: Array, hands: Array, joints: Array, shared: Shared
) -> None:
    """Does what `AngleForest.best_hand` does, short of fitting the chain.

    Fills `joints` (21, 3) in the patch's frame.
    `remapped` (4, 96, 96) and `hands` (candidates, 21, 3) are scratch space.
    """
    descriptors = cuda.shared.array((REMAP_COUNT, BLOCKS), np.uint8)
    spreads = cuda.shared.array((MOST_CANDIDATES, _DIGIT_COUNT), np.uint8)
    count = REMAP_COUNT * forest.trees.tree_count
    misses = shared.scratch[:count]
    weights = shared.scratch[count : 2 * count]
    describe_remaps(image, remapped, descriptors)
    for n in range(cuda.threadIdx.x, count, cuda.blockDim.x):
        remap = n // forest.trees.tree_count
        tree = n % forest.trees.tree_count
        leaf = leaf_of(forest.trees, tree, remapped[remap], _CENTER_PX, _CENTER_PX)
        undo_remap(forest.joints[leaf], REMAPS[remap], hands[n])
        misses[n] = mismatches(descriptors[remap], forest.templates[leaf])
        for digit in range(spreads.shape[1]):
            spreads[n, digit] = forest.spreads[leaf, digit]
    cuda.syncthreads()
    if cuda.threadIdx.x == 0:
        weigh_matches(misses, sharpness, weights)
    cuda.syncthreads()
    for joint in range(cuda.threadIdx.x, JOINT_COUNT, cuda.blockDim.x):
        joints[joint, 0], joints[joint, 1], joints[joint, 2] = median_joint(hands, spreads, weights, joint)
    cuda.syncthreads()
