"""Spreading work over the cores."""

import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

Result = TypeVar("Result")

CORES = len(os.sched_getaffinity(0))


def in_threads(work: Callable[[int, int], Result], count: int, pieces: int = 32) -> list[Result]:
    """`work(start, stop)` over pieces of `range(count)`, in order. For kernels, which release the GIL."""
    pieces = max(1, min(pieces, count))
    ends = [count * i // pieces for i in range(pieces + 1)]
    with ThreadPoolExecutor(CORES) as pool:
        return list(pool.map(work, ends[:-1], ends[1:]))
