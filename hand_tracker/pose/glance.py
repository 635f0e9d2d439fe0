"""A quick test of whether a patch shows a hand, from the leaves that a few of its pixels reach in a forest."""

import math

from hand_tracker._util.arrays import Array
from hand_tracker._util.compiled import helper, kernel
from hand_tracker.forest.trees import Trees, find_leaves
from hand_tracker.pose.patch import CENTERED_PHASE, sample_pixels

GLANCE_PIXELS = 32
"""How many pixels the quick test sends down the trees."""
LEAST_LOG_ODDS = 0.6
"""A patch with lower log odds of being a hand fails the quick test."""

_FULL_SHARE = 255  # The stored hand share of a leaf that only pixels on hands reached.
# These bounds on the mean share keep its log odds finite.
_LEAST_SHARE = 0.01
_MOST_SHARE = 0.99


@helper
def log_odds_of(hand_shares: Array, leaves: Array) -> float:
    """Returns the log odds of the mean of `hand_shares` (leaves,), each 0 to 255, over `leaves` (n,)."""
    total = 0.0
    for i in range(len(leaves)):
        total += hand_shares[leaves[i]]
    mean_share = total / (_FULL_SHARE * max(len(leaves), 1))
    share = min(max(mean_share, _LEAST_SHARE), _MOST_SHARE)
    return math.log(share / (1 - share))


@kernel
def hand_log_odds(trees: Trees, hand_shares: Array, image: Array, pixel_count: int) -> float:
    """Returns the log odds that a patch shows a hand, from the leaves that `pixel_count` of its pixels reach."""
    pixels = sample_pixels(image, pixel_count, CENTERED_PHASE)
    leaves = find_leaves(trees, image, pixels)
    return log_odds_of(hand_shares, leaves.ravel())


def may_be_hand(trees: Trees, hand_shares: Array, image: Array) -> bool:
    """Returns False for a patch that is plainly no hand, so that it costs no more time."""
    return hand_log_odds(trees, hand_shares, image, GLANCE_PIXELS) >= LEAST_LOG_ODDS
