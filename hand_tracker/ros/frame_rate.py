"""How long a silence means that the camera has stopped."""

from collections import deque
from statistics import median_low

MISSED_FRAMES = 3  # The camera counts as stopped after this many frame periods of silence,
MIN_TIMEOUT_SECONDS = 0.2  # but never sooner than this.
_WINDOW_INTERVALS = 9  # The frame period is the median of this many.


class FrameRate:
    """Measures the frame period from arrival times, not stamps, so that it is right for a bag that plays slowly."""

    def __init__(self) -> None:
        self._intervals: deque[float] = deque(maxlen=_WINDOW_INTERVALS)
        self._arrival: float | None = None

    def record(self, arrival: float) -> None:
        """Notes that a frame came, at this time in seconds."""
        if self._arrival is not None:
            self._intervals.append(arrival - self._arrival)
        self._arrival = arrival

    @property
    def timeout(self) -> float:
        """The seconds of silence that mean a stop. The median keeps earlier pauses from counting as the period."""
        if not self._intervals:
            return MIN_TIMEOUT_SECONDS
        return max(MIN_TIMEOUT_SECONDS, MISSED_FRAMES * median_low(self._intervals))
