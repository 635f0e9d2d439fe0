"""Turns cues into probabilities."""

import numpy as np
from scipy.optimize import minimize

from hand_tracker._util.arrays import Array

_L2_PENALTY = 1e-5  # Multiplies the sum of the squared weights in the loss.


def fit_log_odds(cues: Array, truths: Array) -> Array:
    """Fits a logistic regression, and returns the weights (k,) that turn cues (n, k) into log odds.

    The true cases of `truths` (n,) count as much as the false ones, however many there are of each.
    """
    signs = np.where(truths, 1, -1)
    class_sizes = np.where(truths, truths.sum(), (~truths).sum())
    case_weights = 1 / class_sizes

    def loss(weights: Array) -> float:
        log_losses = np.logaddexp(0, -signs * (cues @ weights))
        return float(case_weights @ log_losses + _L2_PENALTY * weights @ weights)

    weights: Array = minimize(loss, np.zeros(cues.shape[1])).x
    return weights
