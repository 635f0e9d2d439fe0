import itertools

import numpy as np
import pytest

from hand_tracker.anatomy.chain import AVERAGE_SHAPE
from hand_tracker.anatomy.joints import BONES, bone_lengths
from hand_tracker.tracking.mrf.belief_propagation import joint_potentials, most_likely_hand


def likelihood(candidates, scores, lengths, choices):
    """Equations 4 and 5, as the paper writes them."""
    joints = candidates[np.arange(21), choices]
    unary = np.prod(1 / (1 + np.exp(-scores[np.arange(21), choices] / 0.015)))
    misfits = [abs(np.linalg.norm(joints[a] - joints[b]) - lengths[b]) for a, b in BONES]
    return unary * np.prod(np.exp(-np.array(misfits) / 0.02))


@pytest.mark.parametrize("seed", range(8))
def test_belief_propagation_finds_what_brute_force_finds(seed):
    rng, lengths = np.random.default_rng(seed), bone_lengths(AVERAGE_SHAPE)
    candidates, scores = AVERAGE_SHAPE[:, None] + rng.normal(0, 0.02, (21, 3, 3)), rng.uniform(0.001, 0.04, (21, 3))
    free = {0, *range(5 + 4 * (seed % 4), 9 + 4 * (seed % 4)), *rng.choice(21, 1)}
    scores[[joint not in free for joint in range(21)], 1:] = 0
    every_hand = itertools.product(*(range(3 if joint in free else 1) for joint in range(21)))
    best = max(every_hand, key=lambda choices: likelihood(candidates, scores, lengths, list(choices)))
    assert tuple(most_likely_hand(candidates, joint_potentials(scores, 0.015), lengths, 0.02)) == best
