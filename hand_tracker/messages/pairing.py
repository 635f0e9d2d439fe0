"""Which colour image goes with a depth image."""

from collections import deque
from typing import Any

from hand_tracker.errors import HandTrackerError
from hand_tracker.messages.decoding import seconds

MAX_GAP_S = 0.05
"""Admits the previous frame at 30 Hz, for drivers that send colour just after depth."""
KEPT_IMAGES = 4
_MOST_MISSES = 5  # New colour images in a row that fit no depth. Fewer happen when a bag loops, or colour stalls.


class ColorPairing:
    """Give it each colour image as it arrives. Depth takes what is there already, and never waits."""

    def __init__(self) -> None:
        self._newest_first: deque[tuple[float, Any]] = deque(maxlen=KEPT_IMAGES)
        self._depth_stamp = 0.0
        self._has_new_image = False
        self._misses = 0

    def add(self, image: Any) -> None:
        """An image that is stamped zero counts as being as old as the depth image that came before it."""
        self._newest_first.appendleft((seconds(image.header.stamp) or self._depth_stamp, image))
        self._has_new_image = True

    def match(self, depth_stamp: float) -> Any:
        """The image that is nearest in time, or None if none is near. Raises if images keep coming and none is."""
        self._depth_stamp = depth_stamp
        has_new_image = self._has_new_image
        self._has_new_image = False
        if not self._newest_first:
            return None
        stamp, nearest = min(self._newest_first, key=lambda candidate: abs(candidate[0] - depth_stamp))
        gap = abs(stamp - depth_stamp)
        if gap <= MAX_GAP_S:
            self._misses = 0
            return nearest
        if has_new_image:
            self._misses += 1
            if self._misses > _MOST_MISSES:
                raise HandTrackerError(
                    f"its stamps are {gap:.2f} s from the depth's, so it is late or on another clock: "
                    "make the driver stamp both from one clock, or turn colour off"
                )
        return None
