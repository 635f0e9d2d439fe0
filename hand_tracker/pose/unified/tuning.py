"""The thresholds of the pose stage of `method: unified`."""

from dataclasses import dataclass


@dataclass(frozen=True)
class PoseTuning:
    """Log odds are a verdict's. A logit is the pose network's own, and decides when the judge looks."""

    hopeless_log_odds: float = -3.0
    """If the judge alone gives less, the pose network is not asked."""
    same_direction_cosine: float = 0.7
    """A followed hand that points this nearly as the judge says is not read at the judge's palm."""
    least_log_odds: float = -2.0
    """Below this, a region gets no joints."""
    sure_log_odds: float = 3.0
    """From here up, a hand is sure."""
    sure_side_log_odds: float = 2.0
    """From here up, the other side is ruled out."""
    both_sides_s: float = 0.5
    """A side is still read for this long after it is ruled out, while tracking makes up its mind."""
    least_logit: float = 1.0
    """A reading with a lower logit, for a hand or for its side, is in doubt."""

    fewest_first_looks: int = 3
    """A new hand is judged in this many frames running."""
    most_first_looks: int = 10
    """Or in this many, while there is doubt."""
    looks_after_doubt: int = 5
    """A hand that has been in doubt needs this many sure looks running, which outweigh the doubt in tracking."""
    doubtful_look_s: float = 0.09
    """Between later looks, while there is doubt."""
    sure_look_s: float = 0.7
    """Between them otherwise, since a wrong alignment can read well enough to last."""

    moving_rest_s: float = 0.12
    """Between looks at a moving region that is no hand."""
    still_rest_s: float = 0.45
    """Between those at a still one."""
    rest_share_of_age: float = 1 / 2
    """A new region rests for less, since a hand that has just appeared may be half hidden."""
    still_m: float = 0.036
    """A resting region that has moved less than this since its last look is still."""


TUNING = PoseTuning()
