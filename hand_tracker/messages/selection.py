"""Which hand a topic or a TF frame follows."""

import math
from collections.abc import Sequence

from hand_tracker._util.clock import UNSTAMPED_STEP
from hand_tracker.hand import Hand

HANDOVER_SECONDS = 0.5


class HandSelector:
    """Stays on one hand, and pauses before taking another, so that a robot is never jerked between two."""

    def __init__(self, side: str) -> None:
        self._side = side
        self._chosen_id: int | None = None
        self._seen_at = -math.inf
        self._stamp = -math.inf

    def select(self, hands: Sequence[Hand], stamp: float) -> int | None:
        """The index of the chosen hand among `hands` (oldest first), or None for silence."""
        if stamp < self._stamp and self._seen_at > -math.inf:
            # The tracks have started afresh, so the same id need not be the same hand.
            self._chosen_id, self._seen_at = None, stamp
        elif stamp == self._stamp:  # a driver that does not stamp its frames
            self._seen_at -= UNSTAMPED_STEP
        self._stamp = stamp
        eligible = {hand.id: index for index, hand in enumerate(hands) if self._side in ("any", hand.side)}
        if self._chosen_id not in eligible:
            if not eligible or stamp - self._seen_at < HANDOVER_SECONDS:
                return None
            self._chosen_id = next(iter(eligible))
        self._seen_at = stamp
        return eligible[self._chosen_id]
