"""Steady time, from the stamps that drivers really give their frames."""

import itertools
import math
import time
from collections import deque
from typing import NamedTuple

from hand_tracker.errors import HandTrackerError

LONGEST_GAP = 1.0
"""Seconds without a frame after which nothing about the last one is assumed."""
LONGEST_STEP_BACK = 0.25
"""Seconds by which a stamp may precede the last one, and still belong to the same stream."""
UNSTAMPED_STEP = 1 / 30
"""Seconds between frames whose stamps do not tell."""

_SHORTEST_PERIOD_SECONDS = 0.0025  # No depth camera is faster than 400 Hz.
_WINDOW_FRAMES = 32  # Longer than any bunch, even with stamps in whole seconds at 30 Hz.
_EPOCHS = itertools.count(time.time_ns())  # So that a restarted node never repeats one.


class FrameTime(NamedTuple):
    """When a frame was taken. Every stage goes by this, and none by the stamp."""

    epoch: int
    """Changes when the stream starts afresh."""
    seconds: float
    """Always increases. Its origin means nothing."""

    def since(self, earlier: "FrameTime | None") -> float | None:
        """Returns the seconds since an earlier frame, or None if all that was known then must be forgotten."""
        if earlier is None or earlier.epoch != self.epoch:
            return None
        elapsed = self.seconds - earlier.seconds
        return elapsed if 0 < elapsed <= LONGEST_GAP + _SHORTEST_PERIOD_SECONDS else None


class FrameClock:
    """Evens out stamps that bunch up, repeat or step back a little, and keeps the gaps of frames that were dropped."""

    def __init__(self) -> None:
        self._stamps: deque[float] = deque(maxlen=_WINDOW_FRAMES)
        self._first_stamp = 0.0
        self._time = FrameTime(next(_EPOCHS), 0.0)

    def reset(self) -> None:
        """Makes the next frame start a new epoch."""
        self._stamps.clear()

    def tick(self, stamp: float) -> FrameTime:
        """Returns the time of the next frame, which has this stamp in seconds."""
        stamp = _checked(stamp)
        if self._stamps and not self._is_jump(stamp):
            self._time = FrameTime(self._time.epoch, self._time.seconds + self._step_to(stamp))
        else:
            gap = stamp - self._stamps[-1] if self._stamps else 0.0
            self._time = FrameTime(next(_EPOCHS), self._time.seconds + min(max(gap, UNSTAMPED_STEP), LONGEST_GAP))
            self._stamps.clear()
            self._first_stamp = stamp
        self._stamps.append(stamp)
        return self._time

    def _is_jump(self, stamp: float) -> bool:
        step = stamp - self._stamps[-1]
        has_looped = stamp == self._first_stamp and step < 0  # A short recording loops by less than the limit.
        return has_looped or not -LONGEST_STEP_BACK <= step <= LONGEST_GAP

    def _step_to(self, stamp: float) -> float:
        """Frames are at least a period apart. So a stamp shows a longer step only if it is later than that explains."""
        period = _camera_period([*self._stamps, stamp])
        last_frame_at = max(earlier + age * period for age, earlier in enumerate(reversed(self._stamps)))
        return min(max(stamp - last_frame_at, period), LONGEST_GAP)


def _camera_period(stamps: list[float]) -> float:
    """Estimates the seconds between a camera's frames, from the stamps of two or more that came in a row."""
    steps = sorted(later - earlier for earlier, later in itertools.pairwise(stamps))
    mean = sum(steps) / len(steps)
    lower_quartile = steps[len(steps) // 4]
    # Dropped frames raise the mean, and leave the short steps alone. Bunching does the opposite.
    period = lower_quartile if lower_quartile > mean / 3 else mean
    return period if period >= _SHORTEST_PERIOD_SECONDS else UNSTAMPED_STEP


def _checked(stamp: float) -> float:
    try:
        if math.isfinite(stamp):
            return float(stamp)
    except TypeError:
        pass
    raise HandTrackerError(f"the stamp is {stamp}: give the frame's time in seconds")
