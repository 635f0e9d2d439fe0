"""Streams that keep a second core busy. Kernels, OpenCV and file reads release the GIL, so threads are enough."""

import os
from collections import deque
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import repeat
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")

_ITEMS_AHEAD = 4
"""How many items are worked on before they are asked for."""
_MOST_THREADS = 4
_DEFAULT_THREADS = min(os.cpu_count() or 1, _MOST_THREADS)


def in_parallel(
    work: Callable[[Item], Result], items: Iterable[Item], threads: int = _DEFAULT_THREADS
) -> Generator[Result, None, None]:
    """Yields `work(item)` for each item in order, while threads work a few items ahead.

    Close the generator before closing whatever `work` uses.
    """
    pending: deque[Future[Result]] = deque()
    pool = ThreadPoolExecutor(threads)
    try:
        for item in items:
            pending.append(pool.submit(work, item))
            if len(pending) > _ITEMS_AHEAD:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)


def ahead(items: Iterable[Item]) -> Generator[Item, None, None]:
    """Yields the same items, while another thread fetches the next few. No item may be None, which marks the end.

    Close the generator before closing whatever the items are read from.
    """
    source = iter(items)
    fetched = in_parallel(lambda _: next(source, None), repeat(None), threads=1)
    try:
        for item in fetched:
            if item is None:
                return
            yield item
    finally:
        fetched.close()
