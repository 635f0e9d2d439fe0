"""Poudel's feature pool (section 4): the features that trial trees of every window size use most."""

import numpy as np

from hand_tracker._util.arrays import Array
from hand_tracker.training.grower import Growth, grow
from hand_tracker.training.patches import PatchSet
from hand_tracker.training.pixels import draw_pixels

POOL_SIZE = 3200
WINDOWS = (4, 8, 16, 28, 44)
"""How far an offset may reach, in pixels of the patch."""

_TRIAL = Growth(depth=13, least_in_leaf=25, features_per_node=120, pixels_per_node=400)


def random_features(window: int, count: int, rng: np.random.Generator) -> Array:
    """Uniform offsets (count, 4) as int8. Half compare with the pixel itself."""
    features = rng.integers(-window, window + 1, (count, 4), np.int8)
    features[: count // 2, 2:] = 0
    return features


def mixed_features(windows: tuple[int, ...], rng: np.random.Generator) -> Array:
    """A large unselected pool, with as many features of each window."""
    return np.concatenate([random_features(window, 2 * POOL_SIZE, rng) for window in windows])


def feature_pool(patches: PatchSet, rng: np.random.Generator) -> Array:
    """The `POOL_SIZE` most used features (n, 4)."""
    used = []
    for window in WINDOWS:
        features = random_features(window, POOL_SIZE, rng)
        grown = grow(patches.images, [draw_pixels(patches, 40, rng)], features, _TRIAL, rng)
        used.append(grown.trees.arrays()["split_offsets"])
    features, uses = np.unique(np.concatenate(used), axis=0, return_counts=True)
    pool: Array = features[np.argsort(-uses + rng.random(len(uses)))[:POOL_SIZE]]
    return pool
