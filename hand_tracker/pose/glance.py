"""A forest's quick opinion on whether a patch shows a hand."""

import math

from hand_tracker._util.arrays import Array
from hand_tracker._util.compiled import helper, kernel
from hand_tracker.forest.trees import Trees, find_leaves
from hand_tracker.pose.patch import sample_pixels

GLANCE_PIXELS, LEAST_ODDS = 32, 0.6


@helper
def odds_of(hand_shares: Array, leaves: Array) -> float:
    """The log odds of the mean of `hand_shares` (leaves,), 0 to 255, over `leaves` (n,)."""
    total = 0.0
    for i in range(len(leaves)):
        total += hand_shares[leaves[i]]
    share = min(max(total / (255 * max(len(leaves), 1)), 0.01), 0.99)
    return math.log(share / (1 - share))


@kernel
def hand_odds(trees: Trees, hand_shares: Array, image: Array, pixel_count: int) -> float:
    """`odds_of` the leaves that a patch reaches."""
    return odds_of(hand_shares, find_leaves(trees, image, sample_pixels(image, pixel_count, 0.5)).ravel())


def worth_a_look(trees: Trees, hand_shares: Array, image: Array) -> bool:
    """False for what is plainly no hand, so that it costs no more time."""
    return hand_odds(trees, hand_shares, image, GLANCE_PIXELS) >= LEAST_ODDS
