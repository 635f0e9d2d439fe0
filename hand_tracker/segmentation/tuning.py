"""The segmentation stage's thresholds."""

from dataclasses import dataclass


@dataclass(frozen=True)
class SegmentationTuning:
    """Log odds are the verifier's, that a place holds a hand."""

    found_log_odds: float = -1.5
    """A place becomes a region from here up."""
    kept_log_odds: float = -3.0
    """A region is followed down to here."""
    doubtful_log_odds: float = 0.0
    """A region that has never reached this may be dropped for a better one."""
    likely_log_odds: float = 1.5
    """From here up, a region is a hand more often than it is clutter."""
    least_vote_area_cm2: float = 2.3
    """The detector's votes for a place must cover this before the verifier looks at it."""
    most_places: int = 8
    """The verifier looks at no more of the detector's places in one search."""
    off_centre_m: float = 0.025
    """A hand this far from where the verifier looked gets a second, centred look."""
    second_look_log_odds: float = 2.0
    """The most that a second look is expected to add."""

    keen_search_s: float = 0.06
    """Between searches of the whole frame while no region is likely, or one has just been lost."""
    idle_search_s: float = 0.29
    """Between them otherwise."""
    keen_after_loss_s: float = 1.0
    """How long the search stays keen after a region that has been likely is lost."""
    velocity_share: float = 0.6
    """How much of its last velocity a region is expected to keep."""

    spare_regions: int = 1
    """A new region must rank within `max_hands` plus this, since a cup or an elbow may outrank a hand."""
    most_regions: int = 8
    """Of all kinds. It bounds the time that a crowd can cost."""
    skin_rank_m: float = 0.15
    """A region that is all skin ranks as if it were this much nearer."""
    log_odds_rank_m: float = 0.2
    """The same, for each unit of its log odds."""
    frames_to_protect: int = 3
    """A region that has ranked first in this many frames is not dropped for a better one, whatever its log odds."""


TUNING = SegmentationTuning()
