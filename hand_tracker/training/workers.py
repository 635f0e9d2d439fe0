"""Spreading work over the cores."""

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


def in_threads(work: Callable[[int, int], Result], count: int, pieces: int = 32) -> list[Result]:
    """`work(start, stop)` over pieces of `range(count)`, in order. For kernels, which release the GIL."""
    pieces = max(1, min(pieces, count))
    ends = [count * i // pieces for i in range(pieces + 1)]
    with ThreadPoolExecutor(CORES) as pool:
        return list(pool.map(work, ends[:-1], ends[1:]))


def in_processes(
    render: Callable[[int, np.random.SeedSequence], Result], count: int, seed: tuple[int, ...]
) -> Iterator[Result]:
    """`render(size, seed)` for batches that add up to `count`. The result does not depend on the number of cores."""
    sizes = [min(BATCH, count - start) for start in range(0, count, BATCH)]
    seeds = np.random.SeedSequence(seed).spawn(len(sizes))
    leave_ctrl_c_to_us = partial(signal.signal, signal.SIGINT, signal.SIG_IGN)
    pool = ProcessPoolExecutor(CORES, multiprocessing.get_context("spawn"), leave_ctrl_c_to_us)
    try:
        batches = pool.map(render, sizes, seeds) if len(sizes) > 2 else map(render, sizes, seeds)
        yield from tqdm(batches, "rendering", len(sizes), unit="batch")
    finally:
        pool.shutdown(cancel_futures=True)
