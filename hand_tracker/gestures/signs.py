"""The built-in hand shapes, as rules.

Each rule gives a margin: positive if the hand has that shape, and above -1 if it is near enough to keep it.
So `min` is "and", `max` is "or", and a minus sign is "not". A finger is straight, or folded, or neither, as at rest.
"""

from typing import Any, NamedTuple

import numpy as np

from hand_tracker._util.arrays import Array
from hand_tracker._util.compiled import helper, kernel
from hand_tracker.gestures.measures import Measures

NAMES = ("open", "fist", "point", "pinch", "thumbs_up", "victory", "ok")

# The fingers' places in the tuples of `Measures`.
_INDEX = 0
_MIDDLE = 1
_RING = 2
_LITTLE = 3
_INDEX_AND_MIDDLE = slice(_INDEX, _RING)
_RING_AND_LITTLE = slice(_RING, None)
_ALL_BUT_INDEX = slice(_MIDDLE, None)
_ALL_BUT_LITTLE = slice(_INDEX, _LITTLE)


class _Threshold(NamedTuple):
    """Where a measure starts to meet a rule, and how far back it may go before the rule is let go."""

    value: float
    hysteresis: float


# A straight finger is below both of these.
_STRAIGHT_CURL_DEGREES = _Threshold(27.0, hysteresis=5.0)
_STRAIGHT_BEND_DEGREES = _Threshold(50.0, hysteresis=10.0)
# A shut finger reaches less than this.
_SHUT_REACH = _Threshold(0.72, hysteresis=0.05)
# A folded finger is shut, or curls more than this: beside a straight finger, it folds at its middle joint alone.
_FOLDED_CURL_DEGREES = _Threshold(74.0, hysteresis=8.0)
# A fingertip that is clear of the palm reaches farther than this.
_CLEAR_OF_PALM_REACH = _Threshold(0.5, hysteresis=0.03)
# A fingertip that touches the thumb's tip is nearer to it than this.
_TOUCHING_GAP_MM = _Threshold(34.0, hysteresis=8.0)
# A hooked index finger's tip is farther from the thumb's than this.
_HOOK_GAP_MM = _Threshold(18.0, hysteresis=8.0)
# A raised index finger bends less than the first at its knuckle, or less than the middle finger by the second.
_RAISED_BEND_DEGREES = _Threshold(32.0, hysteresis=8.0)
_RAISED_ABOVE_MIDDLE_DEGREES = _Threshold(20.0, hysteresis=8.0)

# A straight thumb is farther from the fingers than this.
_THUMB_STRAIGHT_FREE_MM = _Threshold(38.0, hysteresis=8.0)
# A thumb that is out is straight, and stands farther aside than this.
_THUMB_OUT_ASIDE_MM = _Threshold(25.0, hysteresis=10.0)
# A thumb that is in is below either of these.
_THUMB_IN_ASIDE_MM = _Threshold(15.0, hysteresis=10.0)
_THUMB_IN_FREE_MM = _Threshold(30.0, hysteresis=8.0)
# A thumb that is up is farther from the fingers than this.
_THUMB_UP_FREE_MM = _Threshold(42.0, hysteresis=8.0)

# Added to a margin, these move its threshold by so many times its hysteresis.
_ROUGHLY = 2
_CLEARLY = -1
_TIGHTLY = -2


class _Ramp(NamedTuple):
    """The values of a measure at which a strength is 0 and 1. It is linear between them."""

    zero: float
    one: float


_PINCH_GAP_MM = _Ramp(zero=80.0, one=22.0)
_PINCH_INDEX_REACH = _Ramp(zero=0.5, one=0.61)
_PINCH_MIDDLE_REACH = _Ramp(zero=0.6, one=0.75)
_GRAB_REACH = _Ramp(zero=0.97, one=0.52)


@kernel
def margins(hand: Measures) -> tuple[Array, Array, Array]:
    """Returns the margins of the numbers 1 to 10 (10,), of `NAMES` (7,), and of each digit's being straight (5,)."""
    # Each finger's state, (4,).
    bends = np.array(hand.bends)
    curls = np.array(hand.curls)
    reaches = np.array(hand.reaches)
    straight = np.minimum(_below(curls, _STRAIGHT_CURL_DEGREES), _below(bends, _STRAIGHT_BEND_DEGREES))
    shut = _below(reaches, _SHUT_REACH)
    folded = np.maximum(shut, _above(curls, _FOLDED_CURL_DEGREES))
    clear_of_palm = _above(reaches, _CLEAR_OF_PALM_REACH)
    touching_thumb = _below(np.array(hand.gaps), _TOUCHING_GAP_MM)
    shut_or_touching = np.maximum(shut, touching_thumb)

    # The thumb's state.
    thumb_straight = _above(hand.thumb_clearance, _THUMB_STRAIGHT_FREE_MM)
    thumb_out = min(_above(hand.thumb_aside, _THUMB_OUT_ASIDE_MM), thumb_straight)
    thumb_in = max(_below(hand.thumb_aside, _THUMB_IN_ASIDE_MM), _below(hand.thumb_clearance, _THUMB_IN_FREE_MM))
    thumb_up = _above(hand.thumb_clearance, _THUMB_UP_FREE_MM)

    # The index finger's state, which tells a hook from a fist.
    less_bent_than_middle = _above(bends[_MIDDLE] - bends[_INDEX], _RAISED_ABOVE_MIDDLE_DEGREES)
    index_above_others = min(less_bent_than_middle, clear_of_palm[_INDEX] + _CLEARLY)
    index_raised = max(_below(bends[_INDEX], _RAISED_BEND_DEGREES), index_above_others)
    index_hooked = min(-straight[_INDEX], index_raised, _above(hand.gaps[_INDEX], _HOOK_GAP_MM))

    # The parts that signs are made of.
    pointing = min(straight[_INDEX], folded[_ALL_BUT_INDEX].min())
    closed = min(shut.min() + _TIGHTLY, -index_raised)
    pinching = min(touching_thumb[_INDEX], clear_of_palm[_INDEX])
    beak = min(pinching, touching_thumb[_MIDDLE], clear_of_palm[_MIDDLE], shut_or_touching[_RING_AND_LITTLE].min())
    first_three_up = min(straight[_ALL_BUT_LITTLE].min(), folded[_LITTLE] + _ROUGHLY)
    last_three_up = min(max(folded[_INDEX], pinching), straight[_ALL_BUT_INDEX].min())

    one = min(pointing, thumb_in)
    two = min(straight[_INDEX_AND_MIDDLE].min(), folded[_RING_AND_LITTLE].min(), thumb_in)
    three = min(max(first_three_up, last_three_up), thumb_in)
    four = min(straight.min(), thumb_in)
    five = min(straight.min(), thumb_out)
    six = min(folded[_ALL_BUT_LITTLE].min(), straight[_LITTLE] + _ROUGHLY, thumb_out)
    seven = beak
    eight = min(pointing, thumb_out)
    nine = min(index_hooked, shut[_ALL_BUT_INDEX].min() + _TIGHTLY, -beak, thumb_in)
    ten = min(closed, thumb_in, -beak)

    open_hand = five
    fist = min(ten, -pinching)
    point = pointing
    ok = min(pinching, straight[_ALL_BUT_INDEX].min())
    pinch = min(pinching, -ok)
    thumbs_up = min(closed, thumb_up)
    victory = two

    numbers = np.array((one, two, three, four, five, six, seven, eight, nine, ten))
    names = np.array((open_hand, fist, point, pinch, thumbs_up, victory, ok))
    return numbers, names, np.append(thumb_straight, straight)


@helper
def pinch_strength(hand: Measures) -> float:
    """Returns 0 with the tips of thumb and index finger apart, to 1 with them touching.

    The tips are close in a fist too, so it fades as both the index and the middle finger come into the palm.
    """
    closeness = _on_ramp(hand.gaps[_INDEX], _PINCH_GAP_MM)
    index_out = _on_ramp(hand.reaches[_INDEX], _PINCH_INDEX_REACH)
    middle_out = _on_ramp(hand.reaches[_MIDDLE], _PINCH_MIDDLE_REACH)
    return closeness * max(index_out, middle_out)


@helper
def grab_strength(hand: Measures) -> float:
    """Returns 0 for a flat hand, to 1 for a fist. The most open finger counts extra, so that pointing is no grab."""
    closures = [_on_ramp(reach, _GRAB_REACH) for reach in hand.reaches]
    mean_closure = sum(closures) / len(closures)
    return (mean_closure + min(closures)) / 2


@helper
def _above(measure: Array | float, threshold: _Threshold) -> Any:
    """Returns the margin by which a measure, or each of an array of them, is above a threshold."""
    return (measure - threshold.value) / threshold.hysteresis


@helper
def _below(measure: Array | float, threshold: _Threshold) -> Any:
    """Returns the margin by which a measure, or each of an array of them, is below a threshold."""
    return (threshold.value - measure) / threshold.hysteresis


@helper
def _on_ramp(measure: float, ramp: _Ramp) -> float:
    share = (measure - ramp.zero) / (ramp.one - ramp.zero)
    return min(max(share, 0.0), 1.0)
