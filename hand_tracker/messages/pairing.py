"""Which colour image goes with a depth image."""

from collections import deque
from typing import Any, NamedTuple

from hand_tracker.errors import HandTrackerError
from hand_tracker.messages.decoding import seconds

MAX_GAP_S = 0.05
"""How far apart the stamps may be. It admits the previous frame at 30 Hz, for drivers that send colour after depth."""
KEPT_IMAGES = 4
"""How many of the latest colour images a depth image can choose from."""
_MOST_MISSES = 5  # New colour images in a row that fit no depth. Fewer happen when a bag loops, or colour stalls.


class _StampedImage(NamedTuple):
    stamp: float
    image: Any


class ColorPairing:
    """Keeps the latest colour images. A depth image takes one that is there already, and never waits."""

    def __init__(self) -> None:
        self._newest_first: deque[_StampedImage] = deque(maxlen=KEPT_IMAGES)
        self._depth_stamp = 0.0
        self._has_new_image = False
        self._misses = 0

    def add(self, image: Any) -> None:
        """Keeps a colour image. One that is stamped zero counts as being as old as the depth image before it."""
        stamp = seconds(image.header.stamp)
        if stamp == 0:
            stamp = self._depth_stamp
        self._newest_first.appendleft(_StampedImage(stamp, image))
        self._has_new_image = True

    def match(self, depth_stamp: float) -> Any:
        """Returns the image nearest in time, or None if none is near. Raises if images keep coming and none is."""
        self._depth_stamp = depth_stamp
        has_new_image = self._has_new_image
        self._has_new_image = False
        if not self._newest_first:
            return None
        nearest = min(self._newest_first, key=lambda candidate: abs(candidate.stamp - depth_stamp))
        gap = abs(nearest.stamp - depth_stamp)
        if gap <= MAX_GAP_S:
            self._misses = 0
            return nearest.image
        if has_new_image:
            self._misses += 1
            if self._misses > _MOST_MISSES:
                raise HandTrackerError(
                    f"its stamps are {gap:.2f} s from the depth's, so it is late or on another clock: "
                    "make the driver stamp both from one clock, or turn colour off"
                )
        return None
