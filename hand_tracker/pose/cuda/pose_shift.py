"""Mean shift in six dimensions: votes are sorted into a grid, whose heaviest cells seed climbs side by side."""

from numba import cuda

from hand_tracker._util.arrays import Array
from hand_tracker.forest.pose_shift import (
    MOST_STEPS,
    MOVING,
    SEEDS,
    WEIGHT,
    Bandwidths,
    cell_key,
    cell_weight,
    shift,
    start_at_centroid,
    starts_cell,
    take_densest,
    window_sums,
)
from hand_tracker.pose.cuda.block import Shared, add_up, scan, sort

_NO_VOTE = 2**63 - 1  # The key of a missing or weightless vote, which sorts last.


@cuda.jit(device=True)
def find_densest(count: int, bandwidths: Bandwidths, mode: Array, shared: Shared) -> None:
    """Fills `mode` (8,) as `densest_pose` does, from the first `count` of `shared.votes`. Some may have no weight."""
    cells = _sort_into_cells(count, bandwidths, shared)
    seeds = _start_climbs(cells, shared)
    lanes = len(shared.partials) // SEEDS  # This many tasks share the votes of one climb's step.
    for _ in range(MOST_STEPS):
        for task in range(cuda.threadIdx.x, seeds * lanes, cuda.blockDim.x):
            climb = shared.climbs[task // lanes]
            lane = task % lanes
            if climb[MOVING]:
                first = count * lane // lanes
                stop = count * (lane + 1) // lanes
                window_sums(shared.votes, first, stop, climb, bandwidths, shared.partials[task])
        cuda.syncthreads()
        add_up(shared.partials, SEEDS, shared.sums)
        for seed in range(cuda.threadIdx.x, seeds, cuda.blockDim.x):
            if shared.climbs[seed, MOVING]:
                shift(shared.climbs[seed], shared.sums[seed])
        cuda.syncthreads()
    if cuda.threadIdx.x == 0:
        take_densest(shared.climbs[:seeds], mode)
    cuda.syncthreads()


@cuda.jit(device=True)
def _sort_into_cells(count: int, bandwidths: Bandwidths, shared: Shared) -> int:
    """Sorts the votes' keys into `shared.keys`, and returns how many cells hold votes.

    Afterwards, the second row of `shared.counts` says where each cell starts in `shared.keys`.
    """
    keys = shared.keys
    cells_so_far = shared.counts[0]
    starts = shared.counts[1]
    for i in range(cuda.threadIdx.x, len(keys), cuda.blockDim.x):
        if i < count and shared.votes[WEIGHT, i] > 0:
            keys[i] = cell_key(shared.votes, i, bandwidths)
        else:
            keys[i] = _NO_VOTE
    cuda.syncthreads()
    sort(keys)
    for i in range(cuda.threadIdx.x, count + 1, cuda.blockDim.x):
        cells_so_far[i] = starts_cell(keys, i)
    cuda.syncthreads()
    scan(shared.counts, count + 1)
    for i in range(cuda.threadIdx.x, count + 1, cuda.blockDim.x):
        if starts_cell(keys, i):
            starts[cells_so_far[i] - 1] = i
    cuda.syncthreads()
    return int(cells_so_far[count]) - 1  # The last cell is that of `_NO_VOTE`, and marks where the votes end.


@cuda.jit(device=True)
def _start_climbs(cells: int, shared: Shared) -> int:
    """Starts a climb in each of the heaviest cells, and returns their number."""
    keys = shared.keys
    starts = shared.counts[1]
    weights = shared.scratch
    for cell in range(cuda.threadIdx.x, cells, cuda.blockDim.x):
        weights[cell] = cell_weight(shared.votes, keys[starts[cell] : starts[cell + 1]])
    cuda.syncthreads()
    for cell in range(cuda.threadIdx.x, cells, cuda.blockDim.x):
        rank = 0  # How many cells are heavier, or as heavy and earlier.
        other = 0
        while other < cells and rank < SEEDS:
            if weights[other] > weights[cell] or (weights[other] == weights[cell] and other < cell):
                rank += 1
            other += 1
        if rank < SEEDS:
            start_at_centroid(shared.climbs[rank], shared.votes, keys[starts[cell] : starts[cell + 1]])
    cuda.syncthreads()
    return min(cells, SEEDS)
