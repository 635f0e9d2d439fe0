import threading
from itertools import count

import pytest

from hand_tracker._util.parallel import ahead, in_parallel


@pytest.mark.parametrize("length", [0, 1, 50])
def test_order_is_kept(length):
    assert list(ahead(range(length))) == list(range(length))
    assert list(in_parallel(str, range(length))) == list(map(str, range(length)))


def test_an_error_comes_after_the_items_before_it():
    items = ahead(1 // n for n in (1, 1, 0, 1))
    assert [next(items), next(items)] == [1, 1]
    with pytest.raises(ZeroDivisionError):
        next(items)


def test_an_endless_stream_is_read_only_a_little_ahead_and_closing_stops_it():
    numbers, threads = count(), threading.active_count()
    items = ahead(numbers)
    assert next(items) == 0
    items.close()
    assert next(numbers) <= 5
    assert threading.active_count() <= threads
