"""A node's rate, latency and drops, for /diagnostics."""

from collections import deque
from statistics import median


class Meter:
    """Times are in seconds."""

    def __init__(self, now: float) -> None:
        self.dropped = 0
        self._since = now
        self._frames: deque[tuple[float, float]] = deque(maxlen=1000)
        self._sequence = 0

    def count_sequence(self, sequence: int) -> None:
        """Counts the gaps in the numbers that the node before gives its messages."""
        if 0 < self._sequence < sequence:
            self.dropped += sequence - self._sequence - 1
        self._sequence = sequence

    def record(self, processing: float, latency: float) -> None:
        """Notes a frame that was passed on."""
        self._frames.append((processing, latency))

    def report(self, now: float) -> dict[str, str]:
        """The rate and median times since the last report, and all drops so far."""
        rate = len(self._frames) / max(now - self._since, 1e-3)
        values = {"rate_hz": f"{rate:.1f}", "dropped_frames": str(self.dropped)}
        for name, times in zip(("processing_ms", "latency_ms"), zip(*self._frames, strict=True), strict=False):
            values[name] = f"{1000 * median(times):.1f}"
        self._since = now
        self._frames.clear()
        return values
