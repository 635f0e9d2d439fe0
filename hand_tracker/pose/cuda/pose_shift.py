"""Mean shift in six dimensions: votes are sorted into a grid, whose heaviest cells seed climbs side by side."""

from numba import cuda

from hand_tracker._util.arrays import Array
from hand_tracker.forest.pose_shift import (
    MOST_STEPS,
    SEEDS,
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

_NO_VOTE = 2**63 - 1  # sorts last


@cuda.jit(device=True)
def find_densest(count: int, bandwidths: Bandwidths, mode: Array, shared: Shared) -> None:
    """`densest_pose` of the first `count` of `shared.votes`, which may include some of no weight."""
    seeds = _seed(_sort_into_cells(count, bandwidths, shared), shared)
    lanes = len(shared.partials) // SEEDS
    for _ in range(MOST_STEPS):
        for task in range(cuda.threadIdx.x, seeds * lanes, cuda.blockDim.x):
            climb, lane = shared.climbs[task // lanes], task % lanes
            if climb[8]:
                first, stop = count * lane // lanes, count * (lane + 1) // lanes
                window_sums(shared.votes, first, stop, climb, bandwidths, shared.partials[task])
        cuda.syncthreads()
        add_up(shared.partials, SEEDS, shared.sums)
        for seed in range(cuda.threadIdx.x, seeds, cuda.blockDim.x):
            if shared.climbs[seed, 8]:
                shift(shared.climbs[seed], shared.sums[seed])
        cuda.syncthreads()
    if cuda.threadIdx.x == 0:
        take_densest(shared.climbs[:seeds], mode)
    cuda.syncthreads()


@cuda.jit(device=True)
def _sort_into_cells(count: int, bandwidths: Bandwidths, shared: Shared) -> int:
    """Returns how many cells hold votes. The second row of `shared.counts` is where each starts in `shared.keys`."""
    keys, numbers, starts = shared.keys, shared.counts[0], shared.counts[1]
    for i in range(cuda.threadIdx.x, len(keys), cuda.blockDim.x):
        keys[i] = cell_key(shared.votes, i, bandwidths) if i < count and shared.votes[7, i] > 0 else _NO_VOTE
    cuda.syncthreads()
    sort(keys)
    for i in range(cuda.threadIdx.x, count + 1, cuda.blockDim.x):
        numbers[i] = starts_cell(keys, i)
    cuda.syncthreads()
    scan(shared.counts, count + 1)
    for i in range(cuda.threadIdx.x, count + 1, cuda.blockDim.x):
        if starts_cell(keys, i):
            starts[numbers[i] - 1] = i
    cuda.syncthreads()
    return int(numbers[count]) - 1  # the last is where the votes end


@cuda.jit(device=True)
def _seed(cells: int, shared: Shared) -> int:
    """Start a climb in each of the heaviest cells, and return their number."""
    keys, starts, weights = shared.keys, shared.counts[1], shared.weights
    for cell in range(cuda.threadIdx.x, cells, cuda.blockDim.x):
        weights[cell] = cell_weight(shared.votes, keys[starts[cell] : starts[cell + 1]])
    cuda.syncthreads()
    for cell in range(cuda.threadIdx.x, cells, cuda.blockDim.x):
        rank = other = 0
        while other < cells and rank < SEEDS:
            if weights[other] > weights[cell] or (weights[other] == weights[cell] and other < cell):
                rank += 1
            other += 1
        if rank < SEEDS:
            start_at_centroid(shared.climbs[rank], shared.votes, keys[starts[cell] : starts[cell + 1]])
    cuda.syncthreads()
    return min(cells, SEEDS)
