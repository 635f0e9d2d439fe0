"""What the threads of one block do together: shared memory, sums, a scan and a sort.

In this package, each function that all the threads work in ends with a barrier, so that they are in step after it.
"""

from typing import NamedTuple

import numpy as np
from numba import cuda

from hand_tracker._util.arrays import Array
from hand_tracker.forest.pose_shift import CLIMB_SIZE, SEEDS, SUMS, VOTE_SIZE
from hand_tracker.models.patch_format import PATCH_SIDE
from hand_tracker.pose.ghand.base import PIXELS, VIEWS

MOST_BASE_TREES = 3
"""The most trees that a base forest may have, since shared memory is sized when compiling."""
MOST_VOTES = VIEWS * PIXELS * MOST_BASE_TREES
SORTED = 512
"""How many keys are sorted: the smallest power of two that holds `MOST_VOTES`."""


class Shared(NamedTuple):
    """A block's working memory, 40 kB."""

    pixels: Array
    """The row and column of each sampled pixel."""
    leaves: Array
    """The leaf that each pixel reached in each tree."""
    votes: Array
    """The votes for the palm, one to a column."""
    keys: Array
    """The `cell_key` of each vote."""
    counts: Array
    """The two rows that `scan` works in."""
    scratch: Array
    """A row of floats, for the weights of cells or candidates, and for a result that one thread gives to all."""
    partials: Array
    """The rows that `add_up` adds."""
    sums: Array
    """The totals that `add_up` gives."""
    climbs: Array
    """The state of mean shift from each seed."""


@cuda.jit(device=True)
def shared_memory() -> Shared:
    """Allocates a block's working memory. A kernel must call this only once."""
    pixels = cuda.shared.array((PIXELS, 2), np.uint8)
    leaves = cuda.shared.array(MOST_VOTES, np.int32)
    votes = cuda.shared.array((VOTE_SIZE, MOST_VOTES), np.float32)
    keys = cuda.shared.array(SORTED, np.int64)
    counts = cuda.shared.array((2, SORTED), np.int16)
    scratch = cuda.shared.array(MOST_VOTES, np.float64)
    partials = cuda.shared.array((PATCH_SIDE, SUMS), np.float64)
    sums = cuda.shared.array((SEEDS, SUMS), np.float64)
    climbs = cuda.shared.array((SEEDS, CLIMB_SIZE), np.float64)
    return Shared(pixels, leaves, votes, keys, counts, scratch, partials, sums, climbs)


@cuda.jit(device=True)
def add_up(partials: Array, groups: int, sums: Array) -> None:
    """Splits the rows of `partials` into `groups` equal runs, and writes each run's total to a row of `sums`."""
    rows_per_group = len(partials) // groups
    columns = partials.shape[1]
    for task in range(cuda.threadIdx.x, groups * columns, cuda.blockDim.x):
        group = task // columns
        column = task % columns
        total = 0.0
        for row in range(group * rows_per_group, (group + 1) * rows_per_group):
            total += partials[row, column]
        sums[group, column] = total
    cuda.syncthreads()


@cuda.jit(device=True)
def scan(counts: Array, length: int) -> None:
    """Turns `counts[0, :length]` into its running totals (Hillis and Steele). `counts[1]` is scratch space."""
    offset = 1
    while offset < length:
        for source in range(2):  # Passes come in pairs, so that the result ends in the first row.
            target = 1 - source
            for i in range(cuda.threadIdx.x, length, cuda.blockDim.x):
                counts[target, i] = counts[source, i] + (counts[source, i - offset] if i >= offset else 0)
            cuda.syncthreads()
            offset *= 2


@cuda.jit(device=True)
def sort(keys: Array) -> None:
    """Sorts `keys` in place, smallest first. It is a bitonic sort, so their number must be a power of two."""
    size = 2
    while size <= len(keys):
        stride = size // 2
        while stride > 0:
            for pair in range(cuda.threadIdx.x, len(keys) // 2, cuda.blockDim.x):
                low = 2 * pair - pair % stride
                high = low + stride
                low_key = keys[low]
                high_key = keys[high]
                should_ascend = (low & size) == 0
                descends = low_key > high_key
                if descends == should_ascend:
                    keys[low] = high_key
                    keys[high] = low_key
            cuda.syncthreads()
            stride //= 2
        size *= 2
