"""Poudel's feature pool (section 4): the features that trial trees of every window size use most."""

import numpy as np

from hand_tracker._util.arrays import Array
from hand_tracker.training.grower import Growth, grow
from hand_tracker.training.patches import PatchSet
from hand_tracker.training.pixels import draw_pixels

POOL_SIZE = 3200
"""How many features the pool keeps."""
WINDOWS = (4, 8, 16, 28, 44)
"""How far an offset may reach, in pixels of the patch."""

_TRIAL_GROWTH = Growth(depth=13, least_in_leaf=25, features_per_node=120, pixels_per_node=400)
_TRIAL_PIXELS_PER_PATCH = 40


def random_features(window: int, count: int, rng: np.random.Generator) -> Array:
    """Draws features (count, 4), int8: two uniform offsets of up to `window` pixels. In half, the second is zero."""
    features = rng.integers(-window, window + 1, (count, 4), np.int8)
    features[: count // 2, 2:] = 0
    return features


def mixed_features(windows: tuple[int, ...], rng: np.random.Generator) -> Array:
    """Draws a large pool (n, 4) without any selection, with equally many features for each window."""
    return np.concatenate([random_features(window, 2 * POOL_SIZE, rng) for window in windows])


def feature_pool(patches: PatchSet, rng: np.random.Generator) -> Array:
    """Grows a trial tree for each window, and returns the `POOL_SIZE` features (n, 4) that they use most."""
    used = []
    for window in WINDOWS:
        candidates = random_features(window, POOL_SIZE, rng)
        pixels = draw_pixels(patches, _TRIAL_PIXELS_PER_PATCH, rng)
        grown = grow(patches.images, [pixels], candidates, _TRIAL_GROWTH, rng)
        used.append(grown.trees.arrays()["split_offsets"])
    features, uses = np.unique(np.concatenate(used), axis=0, return_counts=True)
    tie_breakers = rng.random(len(uses))
    most_used_first = np.argsort(-uses + tie_breakers)
    pool: Array = features[most_used_first[:POOL_SIZE]]
    return pool
