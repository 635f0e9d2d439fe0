"""When colour is worth subscribing to.

A colour image is several times the size of its depth image, and both pass through one receive buffer. Where that
buffer is small, or the machine is busy, colour makes depth images go missing.
"""

import math

_KEPT_SECONDS = 10.0  # After its last use, so that a driver's colour stream is not switched on and off all the time.
_PAUSE_SECONDS = 60.0  # Before colour that cost depth images, or was unusable, is tried again.


class ColorDemand:
    """Decides whether colour is wanted at the moment.

    Times are seconds on a monotonic clock. `is_costly` says that colour is expected to cost depth images.
    """

    def __init__(self, is_costly: bool) -> None:
        self._is_costly = is_costly
        self._examine_from = -math.inf
        """From this time on, colour is wanted in order to see whether it lines up with the depth."""
        self._needed_at = -math.inf
        self._paused_until = -math.inf

    def note_need(self, now: float) -> None:
        """Notes that something could use colour in this frame."""
        self._needed_at = now

    def note_usable(self) -> None:
        """Notes that a colour image lined up with its depth."""
        self._examine_from = math.inf

    def note_unusable(self, now: float) -> None:
        """Notes that the user has been told why the colour does not line up."""
        self._examine_from = now + _PAUSE_SECONDS

    def note_lost_depth(self, now: float) -> None:
        """Notes that depth images went missing while colour was coming."""
        self._is_costly = True
        self._paused_until = now + _PAUSE_SECONDS

    def is_wanted(self, now: float) -> bool:
        if now < self._paused_until:
            return False
        if not self._is_costly:
            return True
        is_being_examined = now >= self._examine_from
        was_needed_lately = now - self._needed_at < _KEPT_SECONDS
        return is_being_examined or was_needed_lately
