"""Lets the entropy split learn continuous targets, by labelling a node's pixels with their cluster.

This is the mapping of Dollár and Zitnick's structured forests: the signs of the leading principal components.
"""

import numpy as np

from hand_tracker._util.arrays import Array
from hand_tracker._util.compiled import helper, kernel

_MOST_COMPONENTS = 3  # Each gives one bit of the label.
_POWER_ITERATIONS = 4  # For each component.
_LEAST_VARIANCE_SHARE = 0.35  # Of the strongest component's. A weaker one would only add noise to the labels.


@kernel
def label_by_cluster(pixels: Array, targets: Array) -> None:
    """Overwrites each pixel's label with the cluster of its patch's row in `targets`, (patches, k) float32."""
    count = len(pixels)
    size = targets.shape[1]
    values = np.empty((count, size), np.float32)
    mean = np.zeros(size, np.float32)
    for i in range(count):
        for k in range(size):
            values[i, k] = targets[pixels[i]["patch"], k]
        pixels[i]["label"] = 0
        for k in range(size):
            mean[k] += values[i, k] / count
    values -= mean

    largest_variance = 0.0
    for component in range(_MOST_COMPONENTS):
        direction = _principal_direction(values)
        projections = np.dot(values, direction)
        variance = float(np.dot(projections, projections))  # Times `count`, which cancels.
        largest_variance = max(largest_variance, variance)
        if variance < _LEAST_VARIANCE_SHARE * largest_variance:
            break
        for i in range(count):
            if projections[i] > 0:
                pixels[i]["label"] += 1 << component
            for k in range(size):  # Deflation: the next component is found in what this one leaves.
                values[i, k] -= projections[i] * direction[k]


@helper
def _principal_direction(values: Array) -> Array:
    """Finds the unit direction (k,) in which centred `values` (n, k) vary most, by power iteration."""
    row = np.random.randint(len(values))  # noqa: NPY002 (seeded by the grower)
    direction: Array = values[row] + np.float32(1e-6)
    for _ in range(_POWER_ITERATIONS):
        direction = np.dot(np.dot(values, direction), values)
        direction /= np.float32(np.sqrt((direction * direction).sum()) + 1e-20)
    return direction
