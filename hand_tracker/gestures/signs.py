"""The built-in hand shapes, as rules.

Each rule gives a margin: positive if the hand has that shape, and above -1 if it is near enough to keep it.
So `min` is "and", and `max` is "or". A finger is straight, or folded, or neither, as it is at rest.
"""

import numpy as np

from hand_tracker._util.arrays import Array
from hand_tracker._util.compiled import helper, kernel
from hand_tracker.gestures.measures import Measures

NAMES = ("open", "fist", "point", "pinch", "thumbs_up", "victory", "ok")


@kernel
def margins(hand: Measures) -> tuple[Array, Array, Array]:
    """Of the numbers 1 to 10, of `NAMES`, and of each digit's being straight."""
    reaches, gaps = np.array(hand.reaches), np.array(hand.gaps)
    straight = np.minimum((27 - np.array(hand.curls)) / 5, (50 - np.array(hand.bends)) / 10)
    shut, touching, clear_of_palm = (0.72 - reaches) / 0.05, (34 - gaps) / 8, (reaches - 0.5) / 0.03
    folded = np.maximum(shut, (np.array(hand.curls) - 74) / 8)  # beside a straight finger, at its middle joint alone
    thumb_out = min((hand.thumb_aside - 25) / 10, (hand.thumb_free - 38) / 8)
    thumb_in = max((15 - hand.thumb_aside) / 10, (30 - hand.thumb_free) / 8)
    above_the_others = min((hand.bends[1] - hand.bends[0] - 20) / 8, clear_of_palm[0] - 1)
    knuckle_raised = max((32 - hand.bends[0]) / 8, above_the_others)

    pointing = min(straight[0], folded[1:].min())
    closed = min(shut.min() - 2, -knuckle_raised)
    pinching = min(touching[0], clear_of_palm[0])
    beak = min(pinching, touching[1], clear_of_palm[1], np.maximum(shut, touching)[2:].min())
    first_three = min(straight[:3].min(), folded[3] + 2)
    last_three = min(max(folded[0], pinching), straight[1:].min())
    numbers = (
        min(pointing, thumb_in),
        min(straight[:2].min(), folded[2:].min(), thumb_in),
        min(max(first_three, last_three), thumb_in),
        min(straight.min(), thumb_in),
        min(straight.min(), thumb_out),
        min(folded[:3].min(), straight[3] + 2, thumb_out),
        beak,
        min(pointing, thumb_out),
        min(-straight[0], knuckle_raised, (gaps[0] - 18) / 8, shut[1:].min() - 2, -beak, thumb_in),
        min(closed, thumb_in, -beak),
    )
    ok, thumbs_up = min(pinching, straight[1:].min()), min(closed, (hand.thumb_free - 42) / 8)
    names = (numbers[4], min(numbers[9], -pinching), pointing, min(pinching, -ok), thumbs_up, numbers[1], ok)
    return np.array(numbers), np.array(names), np.append((hand.thumb_free - 38) / 8, straight)


@helper
def pinch_strength(hand: Measures) -> float:
    """The tips are close in a fist too, so it fades as both the index and the middle finger come into the palm."""
    return _ramp(hand.gaps[0], 80, 22) * max(_ramp(hand.reaches[0], 0.5, 0.61), _ramp(hand.reaches[1], 0.6, 0.75))


@helper
def grab_strength(hand: Measures) -> float:
    """The most open finger counts extra, so that pointing is no grab."""
    closures = [_ramp(reach, 0.97, 0.52) for reach in hand.reaches]
    return (sum(closures) / len(closures) + min(closures)) / 2


@helper
def _ramp(value: float, zero: float, one: float) -> float:
    return min(max((value - zero) / (one - zero), 0.0), 1.0)
