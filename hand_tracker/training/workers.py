"""Spreads work over the cores."""

import multiprocessing
import os
import signal
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from functools import partial
from typing import TypeVar

import numpy as np
from tqdm import tqdm

Result = TypeVar("Result")

CORES = len(os.sched_getaffinity(0))
BATCH = 500
"""How many renders a process makes at a time, from one seed."""

_FEWEST_BATCHES_FOR_POOL = 3  # Fewer are rendered in this process.


def in_threads(work: Callable[[int, int], Result], count: int, pieces: int = 32) -> list[Result]:
    """Calls `work(start, stop)` on pieces of `range(count)`, and returns the results in order.

    This suits kernels, which release the GIL.
    """
    pieces = max(1, min(pieces, count))
    ends = [count * i // pieces for i in range(pieces + 1)]
    with ThreadPoolExecutor(CORES) as pool:
        return list(pool.map(work, ends[:-1], ends[1:]))


def in_processes(
    render: Callable[[int, np.random.SeedSequence], Result], count: int, seed: tuple[int, ...]
) -> Iterator[Result]:
    """Yields `render(size, seed)` for batches that add up to `count`, with the same results on any number of cores."""
    sizes = [min(BATCH, count - start) for start in range(0, count, BATCH)]
    seeds = np.random.SeedSequence(seed).spawn(len(sizes))
    ignore_ctrl_c = partial(signal.signal, signal.SIGINT, signal.SIG_IGN)  # This process stops the workers itself.
    pool = ProcessPoolExecutor(CORES, multiprocessing.get_context("spawn"), initializer=ignore_ctrl_c)
    try:
        if len(sizes) >= _FEWEST_BATCHES_FOR_POOL:
            batches = pool.map(render, sizes, seeds)
        else:
            batches = map(render, sizes, seeds)
        yield from tqdm(batches, "rendering", len(sizes), unit="batch")
    finally:
        pool.shutdown(cancel_futures=True)
