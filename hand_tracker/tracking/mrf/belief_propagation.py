"""Poudel's tree-shaped Markov random field over joint candidates (section 3.3)."""

import math

import numpy as np

from hand_tracker._util.arrays import Array
from hand_tracker._util.compiled import helper, kernel
from hand_tracker._util.geometry import squared_distance
from hand_tracker.anatomy.joints import JOINT_COUNT, PARENTS


@kernel
def joint_potentials(scores: Array, score_noise: float) -> Array:
    """Equation 4, as logarithms. A score of 0 marks a candidate that does not exist, and gets -inf."""
    return np.where(scores > 0, -np.log1p(np.exp(-scores / score_noise)), -np.inf)


@helper
def _bone_potential(a: Array, b: Array, length: float, length_noise: float) -> float:
    """Equation 5, as a logarithm."""
    return -abs(math.sqrt(squared_distance(a, b)) - length) / length_noise


@kernel
def most_likely_hand(candidates: Array, potentials: Array, lengths: Array, length_noise: float) -> Array:
    """Max-product belief propagation: which of each joint's candidates (21, k, 3) make the likeliest hand, (21,).

    `potentials` (21, k) are logarithms, with at least one finite for each joint. `lengths` (21,) is each joint's
    expected distance from its parent. Equation 6 has a sum where this has a maximum: sums give each joint its own
    best guess, and those need not belong to one hand.
    """
    count = potentials.shape[1]
    beliefs, best_given_parent = potentials.copy(), np.zeros((JOINT_COUNT, count), np.int64)
    for joint in range(JOINT_COUNT - 1, 0, -1):  # children first, so that a joint has heard from all of its own
        parent = PARENTS[joint]
        for theirs in range(count):
            message = -np.inf
            for own in range(count):
                bone = _bone_potential(candidates[joint, own], candidates[parent, theirs], lengths[joint], length_noise)
                if beliefs[joint, own] + bone > message:  # equation 6
                    message, best_given_parent[joint, theirs] = beliefs[joint, own] + bone, own
            beliefs[parent, theirs] += message  # equation 7
    choices = np.full(JOINT_COUNT, beliefs[0].argmax())
    for joint in range(1, JOINT_COUNT):
        choices[joint] = best_given_parent[joint, choices[PARENTS[joint]]]
    return choices
