"""Which colour image goes with a depth image. The nodes and the bag reader share this rule, and so their results."""

from collections import deque
from typing import Any

from hand_tracker.arrays import Array
from hand_tracker.recordings.messages import color_from_image, seconds

MAX_GAP_S = 0.05
"""Admits the previous frame at 30 Hz, for drivers that send colour just after depth."""
KEPT_IMAGES = 4


def lines_up(color_image: Any, depth_image: Any) -> bool:
    """Whether two `Image`s are registered: the same size, and the same non-empty `frame_id`."""
    same_size = (color_image.width, color_image.height) == (depth_image.width, depth_image.height)
    return bool(same_size and color_image.header.frame_id == depth_image.header.frame_id != "")


class ColorPairing:
    """Give it each colour `Image` as it arrives. Depth takes what is there already, and never waits."""

    def __init__(self) -> None:
        self._newest_first: deque[tuple[Any, Array]] = deque(maxlen=KEPT_IMAGES)

    def add(self, color_image: Any) -> None:
        """Remembers a colour `Image`. A malformed one raises `HandTrackerError` and changes nothing."""
        self._newest_first.appendleft((color_image, color_from_image(color_image)))

    def match(self, depth_image: Any) -> Array | None:
        """The RGB pixels that line up with a depth `Image` and are nearest in time, or None if none are near."""
        stamp = seconds(depth_image.header.stamp)
        candidates = [
            (abs(seconds(image.header.stamp) - stamp), rgb)
            for image, rgb in self._newest_first
            if lines_up(image, depth_image)
        ]
        gap, nearest = min(candidates, key=lambda candidate: candidate[0], default=(0.0, None))
        return nearest if gap <= MAX_GAP_S else None
