"""Whether a track is a hand, and of which side, over time."""

import math
from typing import NamedTuple

from hand_tracker.hand import Side
from hand_tracker.pose.proposals import Proposals, probability
from hand_tracker.tracking.tuning import TUNING


class HandBelief(NamedTuple):
    """Running means of the log odds of a hand. They go by looks, not time, so that one lucky look never wins."""

    log_odds: float = -math.inf
    looks: int = 0
    lasting_log_odds: float = -math.inf
    """A mean over many more looks, which a lucky run of them hardly moves."""

    def updated(self, proposals: Proposals) -> "HandBelief":
        """Returns the belief after one more frame."""
        seen = proposals.hand_log_odds
        if not self.looks:
            return HandBelief(seen, 1, seen)
        if not proposals.is_judged:
            return self
        looks = self.looks + 1
        log_odds = self.log_odds + TUNING.hand_gain * (seen - self.log_odds)
        lasting_gain = max(1 / looks, TUNING.lasting_hand_gain)
        return HandBelief(log_odds, looks, self.lasting_log_odds + lasting_gain * (seen - self.lasting_log_odds))

    def new_hand_probability(self) -> float:
        """Returns how likely a region that has no hand yet is to be one, which is less so after few looks."""
        lucky_rise = min(max(self.log_odds - self.lasting_log_odds, 0.0), TUNING.lucky_rise_log_odds)
        return probability(self.log_odds - lucky_rise - TUNING.rarity_log_odds - TUNING.luck_log_odds / self.looks)


class SideBelief(NamedTuple):
    """A fading vote on the side, in which each frame weighs as much as it looks like a hand."""

    side: Side | None = None
    """None until a frame has had joints."""
    votes_for_right: float = 0.0
    """Negative for left."""
    votes_cast: float = 0.0

    @property
    def is_clear(self) -> bool:
        return abs(self.votes_for_right) >= TUNING.clear_side_share * self.votes_cast

    def updated(self, proposals: Proposals, seconds: float, is_published: bool) -> "SideBelief":
        """Returns the belief after one more frame, `seconds` after the last. A published side is slow to change."""
        if not proposals.hypotheses:
            return self
        memory = math.exp(-seconds / TUNING.side_memory_s)
        weight = probability(proposals.hand_log_odds)
        votes_for_right = memory * self.votes_for_right + weight * (2 * probability(proposals.right_log_odds) - 1)
        votes_cast = memory * self.votes_cast + weight
        side = self.side
        if not is_published or abs(votes_for_right) > TUNING.side_hysteresis * votes_cast:
            side = "right" if votes_for_right >= 0 else "left"
        return SideBelief(side, votes_for_right, votes_cast)
