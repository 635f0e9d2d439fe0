"""Which track each region continues. This is the only place where a hand is re-identified."""

import math
from typing import NamedTuple

from hand_tracker.pose.proposals import Proposals, probability
from hand_tracker.tracking.belief import HandBelief
from hand_tracker.tracking.track import Status, Track
from hand_tracker.tracking.tuning import TUNING

_ROUNDING_S = 1e-6  # So that a camera at exactly 5 Hz is always on one side of `side_gate_s`.


class Match(NamedTuple):
    """A track, or None for a new one, and its belief in a hand once it has taken these proposals."""

    track: Track | None
    proposals: Proposals
    belief: HandBelief


def assign(tracks: list[Track], proposals: list[Proposals], min_confidence: float, now: float) -> list[Match]:
    """Returns a match for each of the proposals, in their order.

    Pairs that pass the gate are taken greedily, cheapest first, and tracks that have an id choose before the others.
    """
    owners = {track.region_id: track for track in tracks}
    pairs = []
    for each in proposals:
        owner = owners.get(each.region.id)
        for track in tracks:
            # The evidence stays with the region, so that a hand never lends its confidence to clutter beside it.
            witness = owner or (track if track.status == Status.TENTATIVE else None)
            belief = witness.belief if witness else HandBelief()
            match = Match(track, each, belief.updated(each))
            if track is owner or _is_within_gate(track, match, owner, min_confidence, now):
                pairs.append((track.status == Status.TENTATIVE, _cost(track, each), match))

    matches: dict[Proposals, Match] = {}
    matched_tracks = set()
    for _, _, match in sorted(pairs, key=lambda pair: pair[:2]):
        if match.proposals not in matches and match.track not in matched_tracks:
            matches[match.proposals] = match
            matched_tracks.add(match.track)
    return [matches.get(each) or Match(None, each, HandBelief().updated(each)) for each in proposals]


def _is_within_gate(track: Track, match: Match, owner: Track | None, min_confidence: float, now: float) -> bool:
    """Whether a track may move to a region that is not its own."""
    distance = math.dist(track.center, match.proposals.region.center)
    if track.status == Status.TENTATIVE:
        return distance < TUNING.gate_m
    seconds = now - track.anchored_at
    if distance > track.gate_m(now):
        return False
    if owner and (owner.is_bystander or (owner.status == Status.CONFIRMED and track.status == Status.LOST)):
        return False
    if seconds > TUNING.side_gate_s + _ROUNDING_S and _other_side_probability(track, match.proposals) > 0.5:
        return False
    is_hand = match.belief.new_hand_probability() >= min_confidence
    return is_hand and bool(match.proposals.hypotheses)


def _cost(track: Track, proposals: Proposals) -> float:
    """Returns a distance in metres, with penalties added."""
    return (
        math.dist(track.center, proposals.region.center)
        + TUNING.other_side_cost_m * _other_side_probability(track, proposals)
        + TUNING.doubt_cost_m * probability(-proposals.hand_log_odds)
    )


def _other_side_probability(track: Track, proposals: Proposals) -> float:
    return probability(proposals.right_log_odds if track.side == "left" else -proposals.right_log_odds)
