"""The thresholds of the pose stage of `method: unified`."""

from dataclasses import dataclass


@dataclass(frozen=True)
class PoseTuning:
    """A logit is the network's raw output. It runs high, since the network learned from more hands than clutter."""

    even_odds_score: float = 4.4
    """The sum of a region's scores at which it is as likely a hand as not."""
    score_per_log_odds: float = 3.6
    verifier_weight: float = 0.25
    """Of the verifier's log odds in that sum, where they are positive."""
    sharpness_weight: float = 4.0
    """Of `View.sharpness` above `least_sharpness`. A hand that holds something is blurred, and no less a hand."""
    least_sharpness: float = 0.5

    found_log_odds: float = -0.45
    """Below this, a region that has never looked like a hand gets no joints."""
    kept_log_odds: float = -1.4
    """The same, for one that has."""
    realignment_log_odds: float = 0.9
    """The most that aligning a region again is expected to add."""

    no_retry_logit: float = 5.5
    """A fresh alignment that reads above this is not tried in another direction."""
    realignment_s: float = 1.0
    """Between fresh alignments of a followed hand, since a wrong alignment can read well enough to last."""
    both_sides_s: float = 1.0
    """Both sides are read for this long after the better one changes, while tracking makes up its mind."""

    moving_rest_s: float = 0.09
    """Between looks at a moving region that is no hand."""
    still_rest_s: float = 0.35
    """Between those at a still one."""
    rest_share_of_age: float = 1 / 3
    """A new region rests for less, since a hand that has just appeared may be half hidden."""
    still_m: float = 0.036
    """A resting region that has moved less than this since its last look is still."""


TUNING = PoseTuning()
