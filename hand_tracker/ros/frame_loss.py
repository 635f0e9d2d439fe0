"""How many of the camera's depth images never reach the node."""

from collections import deque
from typing import NamedTuple

from hand_tracker._util.clock import LONGEST_GAP

_WINDOW_IMAGES = 90
_FEWEST_IMAGES = 30  # With fewer, one hiccup would look like a steady loss.


class _Arrival(NamedTuple):
    missed: int
    """Images that the gap in the stamps before this one has room for."""
    calibrations: int
    """`CameraInfo` messages since the image before."""


class FrameLoss:
    """Cameras do not number their images, so this compares each step between stamps with the shorter recent steps."""

    def __init__(self) -> None:
        self.missed = 0
        """All so far."""
        self._stamp = 0.0
        self._steps: deque[float] = deque(maxlen=_WINDOW_IMAGES)
        self._arrivals: deque[_Arrival] = deque(maxlen=_WINDOW_IMAGES)
        self._calibrations = 0

    def count_calibration(self) -> None:
        """Notes that the depth's `CameraInfo` came."""
        self._calibrations += 1

    def count_image(self, stamp: float) -> None:
        """Notes that a depth image came, with this stamp in seconds."""
        step = stamp - self._stamp
        self._stamp = stamp
        missed = 0
        if 0 < step <= LONGEST_GAP:
            self._steps.append(step)
            missed = max(round(step / self._period()) - 1, 0)
        self.missed += missed
        self._arrivals.append(_Arrival(missed, self._calibrations))
        self._calibrations = 0

    def start_afresh(self) -> None:
        """Makes `share` describe only what comes from now on."""
        self._arrivals.clear()

    @property
    def share(self) -> float:
        """Of the camera's recent images, 0 to 1."""
        received = len(self._arrivals)
        if received < _FEWEST_IMAGES:
            return 0.0
        missed = sum(arrival.missed for arrival in self._arrivals)
        calibrations = sum(arrival.calibrations for arrival in self._arrivals)
        if calibrations > received / 2:
            # Most drivers send a calibration with each image, and those small messages get through. So if they
            # are no more numerous than the images, the gaps are the driver's own uneven pace.
            missed = min(missed, max(calibrations - received, 0))
        return missed / (missed + received)

    def _period(self) -> float:
        """The lower quartile of the steps, leaving out those between images that a busy driver stamped in a bunch."""
        mean = sum(self._steps) / len(self._steps)
        steps = sorted(step for step in self._steps if step > mean / 8)
        return steps[len(steps) // 4]
