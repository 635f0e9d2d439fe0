"""What the threads of one block do together. Each function here and beside it ends with all of them in step."""

from typing import NamedTuple

import numpy as np
from numba import cuda

from hand_tracker._util.arrays import Array
from hand_tracker.forest.pose_shift import SEEDS, SUMS
from hand_tracker.models.patch_format import PATCH_SIDE
from hand_tracker.pose.ghand.base import PIXELS

MOST_BASE_TREES = 3
MOST_VOTES = 2 * PIXELS * MOST_BASE_TREES
SORTED = 512
"""The power of two that holds them."""


class Shared(NamedTuple):
    """A block's working memory, 40 kB."""

    pixels: Array
    leaves: Array
    votes: Array
    keys: Array
    counts: Array
    """Two rows, for `scan`."""
    weights: Array
    partials: Array
    sums: Array
    climbs: Array


@cuda.jit(device=True)
def shared_memory() -> Shared:
    """Once for each kernel."""
    pixels = cuda.shared.array((PIXELS, 2), np.uint8)
    leaves = cuda.shared.array(MOST_VOTES, np.int32)
    votes = cuda.shared.array((8, MOST_VOTES), np.float32)
    keys = cuda.shared.array(SORTED, np.int64)
    counts = cuda.shared.array((2, SORTED), np.int16)
    weights = cuda.shared.array(MOST_VOTES, np.float64)
    partials = cuda.shared.array((PATCH_SIDE, SUMS), np.float64)
    sums = cuda.shared.array((SEEDS, SUMS), np.float64)
    climbs = cuda.shared.array((SEEDS, SUMS), np.float64)
    return Shared(pixels, leaves, votes, keys, counts, weights, partials, sums, climbs)


@cuda.jit(device=True)
def add_up(partials: Array, groups: int, sums: Array) -> None:
    """Fill the first `groups` rows of `sums`, each from as many consecutive rows of `partials`."""
    rows, columns = len(partials) // groups, partials.shape[1]
    for task in range(cuda.threadIdx.x, groups * columns, cuda.blockDim.x):
        group, column, total = task // columns, task % columns, 0.0
        for row in range(group * rows, (group + 1) * rows):
            total += partials[row, column]
        sums[group, column] = total
    cuda.syncthreads()


@cuda.jit(device=True)
def scan(counts: Array, length: int) -> None:
    """Turn the start of the first of two rows into its running totals (Hillis and Steele)."""
    reach = 1
    while reach < length:
        for source in range(2):
            for i in range(cuda.threadIdx.x, length, cuda.blockDim.x):
                counts[1 - source, i] = counts[source, i] + (counts[source, i - reach] if i >= reach else 0)
            cuda.syncthreads()
            reach *= 2


@cuda.jit(device=True)
def sort(keys: Array) -> None:
    """Bitonic, so their number must be a power of two."""
    size = 2
    while size <= len(keys):
        stride = size // 2
        while stride:
            for pair in range(cuda.threadIdx.x, len(keys) // 2, cuda.blockDim.x):
                low = 2 * pair - pair % stride
                a, b = keys[low], keys[low + stride]
                if (a > b) == (low & size == 0):
                    keys[low], keys[low + stride] = b, a
            cuda.syncthreads()
            stride //= 2
        size *= 2
