"""Whether a track is a hand, and of which side, over time."""

import math
from typing import NamedTuple

from hand_tracker.hand import Side
from hand_tracker.pose.proposals import Proposals, probability
from hand_tracker.tracking.tuning import TUNING


def updated_hand_log_odds(before: float | None, proposals: Proposals) -> float:
    """Returns the running mean after one more look. It goes by looks, not time, so that one lucky look never wins."""
    if before is None:
        return proposals.hand_log_odds
    return before + TUNING.hand_gain * (proposals.hand_log_odds - before)


class SideBelief(NamedTuple):
    """A fading vote on the side, in which each frame weighs as much as it looks like a hand."""

    side: Side | None = None
    """None until a frame has had joints."""
    votes_for_right: float = 0.0
    """Negative for left."""
    votes_cast: float = 0.0

    def updated(self, proposals: Proposals, seconds: float) -> "SideBelief":
        """Returns the belief after one more frame, `seconds` after the last."""
        if not proposals.hypotheses:
            return self
        memory = math.exp(-seconds / TUNING.side_memory_s)
        weight = probability(proposals.hand_log_odds)
        votes_for_right = memory * self.votes_for_right + weight * (2 * probability(proposals.right_log_odds) - 1)
        votes_cast = memory * self.votes_cast + weight
        side = self.side
        if side is None or abs(votes_for_right) > TUNING.side_hysteresis * votes_cast:
            side = "right" if votes_for_right >= 0 else "left"
        return SideBelief(side, votes_for_right, votes_cast)
