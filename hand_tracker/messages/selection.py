"""Which hand a topic or a TF frame follows."""

import math
from collections.abc import Sequence

from hand_tracker.hand import Hand

HANDOVER_SECONDS = 0.5


class HandSelector:
    """Stays on one hand, and pauses before taking another, so that a robot is never jerked between two."""

    def __init__(self, side: str) -> None:
        self._side = side
        self._chosen_id: int | None = None
        self._seen_at = -math.inf

    def select(self, hands: Sequence[Hand], seconds: float) -> int | None:
        """Returns the index of the chosen hand among `hands` (oldest first), or None for silence.

        `seconds` is the frame's `FrameTime.seconds`, which steps back only if segmentation_node has restarted.
        """
        self._seen_at = min(self._seen_at, seconds)
        eligible = {hand.id: index for index, hand in enumerate(hands) if self._side in ("any", hand.side)}
        if self._chosen_id not in eligible:
            if not eligible or seconds - self._seen_at < HANDOVER_SECONDS:
                return None
            self._chosen_id = next(iter(eligible))
        self._seen_at = seconds
        return eligible[self._chosen_id]
