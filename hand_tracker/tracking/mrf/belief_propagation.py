"""Poudel's tree-shaped Markov random field over joint candidates (section 3.3)."""

import math

import numpy as np

from hand_tracker._util.arrays import Array
from hand_tracker._util.compiled import helper, kernel
from hand_tracker._util.geometry import squared_distance
from hand_tracker.anatomy.joints import JOINT_COUNT, PARENTS, WRIST


@kernel
def joint_potentials(scores: Array, score_noise: float) -> Array:
    """Returns the logarithm of equation 4 for scores (21, k). A score of 0 marks a missing candidate, and gets -inf."""
    return np.where(scores > 0, -np.log1p(np.exp(-scores / score_noise)), -np.inf)


@helper
def _bone_potential(a: Array, b: Array, length: float, length_noise: float) -> float:
    """Returns the logarithm of equation 5 for a bone from `a` to `b` (3,) that should be `length` metres long."""
    return -abs(math.sqrt(squared_distance(a, b)) - length) / length_noise


@kernel
def most_likely_hand(candidates: Array, potentials: Array, lengths: Array, length_noise: float) -> Array:
    """Picks the indices (21,) of the candidates (21, k, 3) that make the likeliest hand, by max-product propagation.

    `potentials` (21, k) are logarithms, with at least one finite for each joint. `lengths` (21,) is each joint's
    expected distance from its parent, in metres. Equation 6 has a sum where this has a maximum: sums give each joint
    its own best guess, and those need not belong to one hand.
    """
    count = potentials.shape[1]
    beliefs = potentials.copy()
    best_given_parent = np.zeros((JOINT_COUNT, count), np.int64)
    # Messages go from the tips to the wrist, so that a joint has heard from all its children before it sends.
    for joint in range(JOINT_COUNT - 1, WRIST, -1):
        parent = PARENTS[joint]
        for parent_choice in range(count):
            message = -np.inf
            for choice in range(count):
                bone = _bone_potential(
                    candidates[joint, choice], candidates[parent, parent_choice], lengths[joint], length_noise
                )
                belief = beliefs[joint, choice] + bone
                if belief > message:  # Equation 6.
                    message = belief
                    best_given_parent[joint, parent_choice] = choice
            beliefs[parent, parent_choice] += message  # Equation 7.
    # Backtracking goes the other way, from the wrist's best candidate.
    choices = np.empty(JOINT_COUNT, np.int64)
    choices[WRIST] = beliefs[WRIST].argmax()
    for joint in range(WRIST + 1, JOINT_COUNT):
        parent_choice = choices[PARENTS[joint]]
        choices[joint] = best_given_parent[joint, parent_choice]
    return choices
