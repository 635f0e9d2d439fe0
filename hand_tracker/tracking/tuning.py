"""The tracking stage's thresholds."""

from dataclasses import dataclass


@dataclass(frozen=True)
class TrackingTuning:
    """The fit's own weights are `fit.gauss_newton.Weights`, and the paper's are `mrf.solver.MrfParameters`."""

    hand_gain: float = 0.35
    """The weight of the newest look in the running mean of a track's log odds of being a hand."""
    rarity_log_odds: float = 1.5
    """A new hand must show this much more than `min_confidence` asks. Hands are rarer before a camera than among the
    places that the verdict is calibrated on, and a false one is worse than a missed one."""
    luck_log_odds: float = 1.5
    """It must also show this, divided by the number of looks so far."""
    lasting_hand_gain: float = 0.1
    """The least weight of the newest look in a second, longer mean."""
    lucky_rise_log_odds: float = 1.5
    """Up to this much of the first mean's rise above the second may be luck, and does not count for a new hand."""
    keep_share: float = 0.5
    """Of `min_confidence`. A confirmed hand stays until it falls below this, so that it does not flicker."""
    side_memory_s: float = 1.0
    """The time constant of the mean of a track's evidence for its side."""
    side_hysteresis: float = 0.25
    """That mean runs from -1 to 1, and must be this far on the other side of 0 to change the side."""
    clear_side_share: float = 0.9
    """A new hand whose mean is nearer to 0 than this waits."""
    side_wait_s: float = 0.15
    """The longest that it waits, from its first joints."""

    gate_m: float = 0.07
    """A hand may be this far from its last place, plus `gate_m_per_s` for the time since, up to `widest_gate_m`."""
    gate_m_per_s: float = 2.0
    widest_gate_m: float = 0.35
    other_side_cost_m: float = 0.1
    """In the assignment, a region that looks like the other side counts as this much farther."""
    doubt_cost_m: float = 0.2
    """The same, for one that is surely no hand. A less doubtful one gets its share of this."""
    side_gate_s: float = 0.2
    """After this long out of sight, only a hand that looks like the same side can be the same hand."""
    lost_s: float = 0.9
    """A lost track is kept for this long, which lets one hand pass behind the other."""
    same_hand_m: float = 0.055
    """Two skeletons whose middles are this near are one hand, seen from two regions."""
    bystander_m: float = 0.15
    """A hand this far from all that are published is certainly another one."""

    hidden_confidence_share: float = 0.75
    """Scales the confidence of a joint that the hand itself covers."""
    cut_off_confidence: float = 0.1
    """The most that a joint gets which is out of the image, or behind something else."""
    velocity_memory_s: float = 0.05
    """The time constant of the palm's velocity."""


TUNING = TrackingTuning()
