"""How long a silence means that the camera has stopped."""

from collections import deque
from statistics import median_low

MISSED_FRAMES = 3
MIN_TIMEOUT_SECONDS = 0.2


class FrameRate:
    """Measured from arrival times, not stamps, so that it is also right for a bag that plays slowly."""

    def __init__(self) -> None:
        self._intervals: deque[float] = deque(maxlen=9)
        self._arrival: float | None = None

    def record(self, arrival: float) -> None:
        """Notes that a frame came, at this time in seconds."""
        if self._arrival is not None:
            self._intervals.append(arrival - self._arrival)
        self._arrival = arrival

    @property
    def timeout(self) -> float:
        """Seconds. The median keeps earlier pauses from counting as the frame period."""
        return max(MIN_TIMEOUT_SECONDS, MISSED_FRAMES * median_low(self._intervals or [0.0]))
