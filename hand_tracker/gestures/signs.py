"""The built-in hand shapes, as rules.

Each rule gives a margin: positive if the hand has that shape, and above -1 if it is near enough to keep it.
So `min` is "and", and `max` is "or". A finger is straight, or folded, or neither, as it is at rest.
"""

from typing import NamedTuple

from hand_tracker.gestures.measures import Measures


class Margins(NamedTuple):
    """Of one hand."""

    numbers: dict[int, float]
    names: dict[str, float]
    straight: list[float]
    """Thumb to little finger."""


def margins(hand: Measures) -> Margins:
    """Of every shape."""
    straight = [min((27 - curl) / 5, (50 - bend) / 10) for curl, bend in zip(hand.curls, hand.bends, strict=True)]
    folded = [(0.72 - reach) / 0.05 for reach in hand.reaches]
    touching = [(34 - gap) / 8 for gap in hand.gaps]
    clear_of_palm = [(reach - 0.5) / 0.03 for reach in hand.reaches]
    thumb_out = min((hand.thumb_aside - 25) / 10, (hand.thumb_free - 38) / 8)
    thumb_in = max((15 - hand.thumb_aside) / 10, (30 - hand.thumb_free) / 8)
    knuckle_raised = (32 - hand.bends[0]) / 8

    pointing = min(straight[0], *folded[1:])
    closed = min(min(folded) - 2, -knuckle_raised)
    pinching = min(touching[0], clear_of_palm[0])
    beak = min(pinching, touching[1], clear_of_palm[1], *map(max, folded[2:], touching[2:]))
    numbers = {
        1: min(pointing, thumb_in),
        2: min(*straight[:2], *folded[2:], thumb_in),
        3: max(min(*straight[:3], folded[3] + 2, thumb_in), min(max(folded[0], pinching), *straight[1:], thumb_in)),
        4: min(*straight, thumb_in),
        5: min(*straight, thumb_out),
        6: min(*folded[:3], straight[3], thumb_out),
        7: beak,
        8: min(pointing, thumb_out),
        9: min(-straight[0], knuckle_raised, (hand.gaps[0] - 18) / 8, min(folded[1:]) - 2, -beak, thumb_in),
        10: min(closed, thumb_in, -beak),
    }
    ok = min(pinching, *straight[1:])
    names = {
        "open": numbers[5],
        "fist": min(numbers[10], -pinching),
        "point": pointing,
        "pinch": min(pinching, -ok),
        "thumbs_up": min(closed, (hand.thumb_free - 42) / 8),
        "victory": numbers[2],
        "ok": ok,
    }
    return Margins(numbers, names, [(hand.thumb_free - 38) / 8, *straight])


def pinch_strength(hand: Measures) -> float:
    """The tips are close in a fist too, so it fades as the index finger comes into the palm."""
    return _ramp(hand.gaps[0], 80, 22) * _ramp(hand.reaches[0], 0.5, 0.61)


def grab_strength(hand: Measures) -> float:
    """The most open finger counts extra, so that pointing is no grab."""
    closures = [_ramp(reach, 0.97, 0.52) for reach in hand.reaches]
    return (sum(closures) / len(closures) + min(closures)) / 2


def _ramp(value: float, zero: float, one: float) -> float:
    return min(max((value - zero) / (one - zero), 0.0), 1.0)
