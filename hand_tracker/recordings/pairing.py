"""Which colour image goes with a depth image."""

from collections import deque
from typing import Any

from hand_tracker.recordings.messages import seconds

MAX_GAP_S = 0.05
"""Admits the previous frame at 30 Hz, for drivers that send colour just after depth."""
KEPT_IMAGES = 4


class ColorPairing:
    """Give it each colour image as it arrives. Depth takes what is there already, and never waits."""

    def __init__(self) -> None:
        self._newest_first: deque[tuple[float, Any]] = deque(maxlen=KEPT_IMAGES)
        self._depth_stamp = 0.0

    def add(self, image: Any) -> None:
        """An image that is stamped zero counts as being as old as the depth image that came before it."""
        self._newest_first.appendleft((seconds(image.header.stamp) or self._depth_stamp, image))

    def match(self, depth_stamp: float) -> Any:
        """The image that is nearest in time, or None if none is near."""
        self._depth_stamp = depth_stamp
        gaps = ((abs(stamp - depth_stamp), image) for stamp, image in self._newest_first)
        gap, nearest = min(gaps, key=lambda candidate: candidate[0], default=(0.0, None))
        return nearest if gap <= MAX_GAP_S else None
