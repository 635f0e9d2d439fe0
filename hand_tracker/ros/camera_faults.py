"""The signs of a camera that sends well-formed images and is of no use: covered, frozen, or mixed with another."""

import math
from collections import deque
from itertools import pairwise

import numpy as np

from hand_tracker._util.arrays import Array
from hand_tracker._util.clock import LONGEST_GAP
from hand_tracker._util.units import PLAUSIBLE_METRES, metres_per_unit
from hand_tracker.frame import Frame
from hand_tracker.settings import Settings

_SAMPLES_A_SIDE = 64  # The most rows, and columns, of the grid on which an image is examined.
_KEPT_SAMPLES = 8  # The grids of this many recent frames are compared.
_SAME_SURFACE = 0.05  # Two readings that differ by less than this share of their depth are on one surface.
_LEAST_SEEN_SHARE = 0.05  # Of the image. A covered stereo camera still has a few readings, at random depths.
_EARLY_STAMP_SECONDS = 0.1  # A single driver's stamps may step back by less than this.
_DOUBT_SECONDS = 0.3  # After one change of view. A second camera at 5 Hz or more shows itself again within it.
_MIXED_SECONDS = 2.0  # Two changes of view within this time mean two cameras.
_NOISE_SIGMAS = 3  # The noise in a count of changed readings is taken as this many times its square root.
_LEAST_JUMP_SHARE = 0.7  # A jump back to an earlier view changes more than this share of the largest recent change.


def is_blind(depth: Array, settings: Settings) -> bool:
    """Whether next to none of the image shows a surface beyond `min_distance`."""
    unit = metres_per_unit(depth, settings.depth_unit)
    here = _sample(depth) * unit
    beside = _sample(depth, offset=1) * unit
    with np.errstate(invalid="ignore"):
        on_surface = abs(here - beside) < _SAME_SURFACE * here
    in_range = (here >= settings.min_distance) & (here < PLAUSIBLE_METRES[1])
    open_space = np.isposinf(here)  # REP 117: the camera looked, and nothing was there.
    return bool(((on_surface & in_range) | open_space).mean() < _LEAST_SEEN_SHARE)


def is_repeat(frame: Frame, last: Frame | None) -> bool:
    """Whether both the stamp and every reading are those of the last frame. Either alone is normal for some drivers."""
    return last is not None and frame.stamp == last.stamp and np.array_equal(frame.depth, last.depth, equal_nan=True)


class MixedCameras:
    """Notices that a topic carries two cameras' images.

    A second publisher does not prove it: one that has crashed stays in the graph for a while, and some drivers
    advertise a topic twice. So the view must also jump back and forth. Times are seconds on a monotonic clock.
    """

    def __init__(self) -> None:
        self._last: Frame | None = None
        self._last_at = -math.inf
        self._samples: deque[Array] = deque(maxlen=_KEPT_SAMPLES)
        self._switched_at = -math.inf
        self._mixed_until = -math.inf
        self._doubtful_until = -math.inf

    def add(self, frame: Frame, publishers: int, now: float) -> None:
        """Notes a frame, and how many publishers the depth topics have at the moment."""
        last = self._last if now - self._last_at < LONGEST_GAP else None
        self._last = frame
        self._last_at = now
        if last is None or publishers < 2 or frame.depth.shape != last.depth.shape:
            self._samples.clear()
        if publishers > 1:
            self._samples.append(np.nan_to_num(_sample(frame.depth), posinf=0, neginf=0))
        if last is None:
            return
        # One publisher, such as a bag or a relay, may also pass on two cameras. It may loop or change size, too.
        if frame.frame_id != last.frame_id or (publishers > 1 and self._has_switched(frame, last)):
            if now - self._switched_at < _MIXED_SECONDS:
                self._mixed_until = now + _MIXED_SECONDS
            if publishers > 1:
                self._doubtful_until = now + _DOUBT_SECONDS
            self._switched_at = now

    def is_mixed(self, now: float) -> bool:
        return now < self._mixed_until

    def is_doubtful(self, now: float) -> bool:
        """Whether the view has just changed, in a way that a second camera would explain."""
        return now < self._doubtful_until

    def _has_switched(self, frame: Frame, last: Frame) -> bool:
        """Returns whether the calibration, the stamp or the view has jumped, as it would to another camera's."""
        stamp_follows = -_EARLY_STAMP_SECONDS < frame.stamp - last.stamp <= LONGEST_GAP
        if frame.camera != last.camera or not stamp_follows:
            return True
        changes = [_changed_count(before, after) for before, after in pairwise(self._samples)]
        if not changes:
            return False
        since_last_frame = changes[-1]
        if since_last_frame > self._samples[-1].size / 2:
            return True
        if len(changes) < 2:
            return False
        # The view has jumped back to that of two frames ago, by more than the noise in such a count. A waving hand
        # also comes back, but at its slowest.
        since_two_frames_ago = _changed_count(self._samples[-3], self._samples[-1])
        noise = _NOISE_SIGMAS * math.sqrt(since_last_frame)
        has_returned = since_last_frame - since_two_frames_ago > noise
        return has_returned and since_last_frame > _LEAST_JUMP_SHARE * max(changes)


def _sample(depth: Array, offset: int = 0) -> Array:
    """Returns a coarse grid of float32 readings. An `offset` of 1 gives the right-hand neighbour of each."""
    height, width = depth.shape
    row_step = height // _SAMPLES_A_SIDE + 1
    column_step = width // _SAMPLES_A_SIDE + 1
    columns = slice(offset, width - 1 + offset, column_step)
    return depth[::row_step, columns].astype(np.float32)


def _changed_count(before: Array, after: Array) -> int:
    """Counts the readings that are on another surface than they were."""
    changed = abs(after - before) > _SAME_SURFACE * np.maximum(before, after)
    return int(np.count_nonzero(changed))
