"""Turns cues into probabilities."""

import numpy as np
from scipy.optimize import minimize

from hand_tracker._util.arrays import Array


def fit_log_odds(cues: Array, truths: Array) -> Array:
    """Logistic regression: weights (k,) for cues (n, k), with the true and false cases counting equally."""
    signs, shares = np.where(truths, 1, -1), 1 / np.where(truths, truths.sum(), (~truths).sum())

    def loss(weights: Array) -> float:
        return float(shares @ np.logaddexp(0, -signs * (cues @ weights)) + 1e-4 * weights @ weights)

    weights: Array = minimize(loss, np.zeros(cues.shape[1])).x
    return weights
