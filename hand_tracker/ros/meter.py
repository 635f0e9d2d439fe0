"""A node's rate, latency and drops, for /diagnostics."""

from collections import deque
from statistics import median

_KEPT_FRAMES = 1000  # The most that one report covers.
_SHORTEST_REPORT_SECONDS = 1e-3  # Keeps the rate finite.


class Meter:
    """Collects each frame's processing time and latency between two reports. It takes times in seconds."""

    def __init__(self, now: float) -> None:
        self.dropped = 0
        self._since = now
        self._processing_times: deque[float] = deque(maxlen=_KEPT_FRAMES)
        self._latencies: deque[float] = deque(maxlen=_KEPT_FRAMES)
        self._sequence = 0

    def count_sequence(self, sequence: int) -> None:
        """Counts the gaps in the numbers that the node before gives its messages."""
        if 0 < self._sequence < sequence:
            self.dropped += sequence - self._sequence - 1
        self._sequence = sequence

    def record(self, processing: float, latency: float) -> None:
        """Notes a frame that was passed on."""
        self._processing_times.append(processing)
        self._latencies.append(latency)

    def report(self, now: float) -> dict[str, str]:
        """Returns the rate and median times since the last report, and all drops so far."""
        frames = len(self._processing_times)
        rate = frames / max(now - self._since, _SHORTEST_REPORT_SECONDS)
        values = {"rate_hz": f"{rate:.1f}", "dropped_frames": str(self.dropped)}
        if frames:
            values["processing_ms"] = f"{1000 * median(self._processing_times):.1f}"
            values["latency_ms"] = f"{1000 * median(self._latencies):.1f}"
        self._since = now
        self._processing_times.clear()
        self._latencies.clear()
        return values
