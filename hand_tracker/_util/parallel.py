"""Streams that keep a second core busy. Kernels, OpenCV and file reads release the GIL, so threads are enough."""

import os
from collections import deque
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import repeat
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")

_AHEAD = 4
_MOST_THREADS = 4


def in_parallel(
    work: Callable[[Item], Result], items: Iterable[Item], threads: int = min(os.cpu_count() or 1, _MOST_THREADS)
) -> Generator[Result, None, None]:
    """`map`, a few items ahead. Close it before whatever `work` uses."""
    pending: deque[Future[Result]] = deque()
    pool = ThreadPoolExecutor(threads)
    try:
        for item in items:
            pending.append(pool.submit(work, item))
            if len(pending) > _AHEAD:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)


def ahead(items: Iterable[Item]) -> Generator[Item, None, None]:
    """The same items, none of them None, made in another thread. Close it before whatever they are read from."""
    made = in_parallel(lambda source: next(source, None), repeat(iter(items)), threads=1)
    try:
        while (item := next(made)) is not None:
            yield item
    finally:
        made.close()
