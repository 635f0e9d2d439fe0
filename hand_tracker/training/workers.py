"""Spreads work over the cores."""

import multiprocessing
import os
import signal
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from itertools import islice, starmap
from typing import TypeVar

import cv2
import numpy as np
from tqdm import tqdm

Result = TypeVar("Result")

CORES = len(os.sched_getaffinity(0))
BATCH = 500
"""How many renders a process makes at a time, from one seed."""

_BATCHES_AHEAD_PER_CORE = 4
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
    render: Callable[[int, np.random.SeedSequence], Result], count: int, seed: tuple[int, ...], first_batch: int = 0
) -> Iterator[Result]:
    """Yields `render(size, seed)` for batches that add up to `count`, with the same results on any number of cores.

    It renders only a little ahead of the caller, and skips the batches before `first_batch`.
    """
    sizes = [min(BATCH, count - start) for start in range(0, count, BATCH)]
    jobs = list(zip(sizes, np.random.SeedSequence(seed).spawn(len(sizes)), strict=True))[first_batch:]
    if len(jobs) < _FEWEST_BATCHES_FOR_POOL:
        yield from starmap(render, jobs)
        return
    pool = ProcessPoolExecutor(CORES, multiprocessing.get_context("spawn"), initializer=_start_worker)
    try:
        submitted = (pool.submit(render, *job) for job in jobs)
        pending = deque(islice(submitted, _BATCHES_AHEAD_PER_CORE * CORES))
        for _ in tqdm(jobs, "rendering", unit="batch"):
            pending.extend(islice(submitted, 1))
            yield pending.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)


def _start_worker() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The main process stops the workers itself.
    cv2.setNumThreads(1)  # There is a worker for each core already.
