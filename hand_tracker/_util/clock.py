"""Time steps from frame stamps."""

import math

from hand_tracker.errors import HandTrackerError

LONGEST_GAP = 1.0
"""Seconds without a frame after which nothing about the last one is assumed."""
GRACE = 0.35
"""Seconds for which every stage remembers a region that has gone from view."""
UNSTAMPED_STEP = 1 / 30


class FrameClock:
    """Remembers the last stamp."""

    def __init__(self) -> None:
        self._stamp = -math.inf

    def step(self, stamp: float) -> float | None:
        """Seconds since the last frame; None for the first, after a long gap, and after a jump back."""
        if not math.isfinite(stamp):
            raise HandTrackerError(f"the stamp is {stamp}: give the frame's time in seconds")
        seconds, self._stamp = stamp - self._stamp, stamp
        if seconds == 0:  # a driver that does not stamp its frames
            return UNSTAMPED_STEP
        return seconds if 0 < seconds <= LONGEST_GAP else None
