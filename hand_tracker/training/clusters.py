"""Lets the entropy split learn continuous targets, by labelling a node's pixels with their cluster.

This is the mapping of Dollár and Zitnick's structured forests: the signs of the leading principal components.
"""

import numpy as np

from hand_tracker._util.arrays import Array
from hand_tracker._util.compiled import kernel

_COMPONENTS, _POWER_STEPS = 3, 4
_LEAST_VARIANCE = 0.35  # of the first component's: a weaker one would only add noise to the labels


@kernel
def label_by_cluster(pixels: Array, targets: Array) -> None:
    """Overwrite the pixels' labels, from their patches' `targets` (patches, k)."""
    count, size = len(pixels), targets.shape[1]
    values, mean = np.empty((count, size), np.float32), np.zeros(size, np.float32)
    for i in range(count):
        for k in range(size):
            values[i, k] = targets[pixels[i]["patch"], k]
        pixels[i]["label"] = 0
        for k in range(size):
            mean[k] += values[i, k] / count
    values -= mean
    first = 0.0
    for component in range(_COMPONENTS):
        direction = values[np.random.randint(count)] + np.float32(1e-6)  # noqa: NPY002 (seeded by the grower)
        for _ in range(_POWER_STEPS):
            direction = np.dot(np.dot(values, direction), values)
            direction /= np.float32(np.sqrt((direction * direction).sum()) + 1e-20)
        along = np.dot(values, direction)
        first = max(first, float(np.dot(along, along)))
        if np.dot(along, along) < _LEAST_VARIANCE * first:
            break
        for i in range(count):
            pixels[i]["label"] += (along[i] > 0) << component
            for k in range(size):
                values[i, k] -= along[i] * direction[k]
