"""Grows a forest breadth first, a level at a time."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
from tqdm import tqdm

from hand_tracker._util.arrays import Array
from hand_tracker._util.compiled import kernel
from hand_tracker.forest.trees import Trees
from hand_tracker.training.clusters import label_by_cluster
from hand_tracker.training.splits import best_split, partition
from hand_tracker.training.workers import in_threads


class Growth(NamedTuple):
    """How far and how carefully to grow."""

    depth: int = 20
    least_in_leaf: int = 60
    features_per_node: int = 160
    thresholds: int = 32
    pixels_per_node: int = 1200
    """A larger node chooses its split from this many of its pixels."""


class Grown(NamedTuple):
    """Trees, and which training pixels reached each leaf."""

    trees: Trees
    pixels: Array
    leaf_spans: Array
    """(leaves, 2): start and stop in `pixels`."""


_OWN_LABELS = np.empty((0, 0, 0), np.float32)


def grow(
    images: Array,
    tree_pixels: Sequence[Array],
    pool: Array,
    growth: Growth,
    rng: np.random.Generator,
    targets: Array = _OWN_LABELS,
) -> Grown:
    """One tree for each set of pixels, splitting on features from `pool` (k, 4).

    With `targets` (trees, patches, m), float32, each tree learns its own in place of the pixels' labels; the
    sets must then be equally long.
    """
    pixels, ends = np.concatenate(tree_pixels), np.cumsum([0, *map(len, tree_pixels)])
    spans = np.c_[ends[:-1], ends[1:]]
    is_split, splits, leaf_spans = [], [], []
    for _ in tqdm(range(growth.depth), "growing trees", unit="level"):
        choices = np.full((len(spans), 3), -1)  # row of the pool, threshold, end of the left child
        seeds = rng.integers(2**31, size=len(spans))
        in_threads(partial(_split_nodes, images, pixels, pool, growth, targets, spans, seeds, choices), len(spans))
        split = choices[:, 0] >= 0
        is_split.append(split)
        splits.append(choices[split])
        leaf_spans.append(spans[~split])
        spans = np.c_[spans[split, 0], choices[split, 2], choices[split, 2], spans[split, 1]].reshape(-1, 2)
    chosen = np.concatenate(splits)
    trees = Trees.assemble(np.concatenate([*is_split, np.zeros(len(spans), bool)]), pool[chosen[:, 0]], chosen[:, 1])
    return Grown(trees, pixels, np.concatenate([*leaf_spans, spans]))


@kernel
def _split_nodes(
    images: Array,
    pixels: Array,
    pool: Array,
    growth: Growth,
    targets: Array,
    spans: Array,
    seeds: Array,
    choices: Array,
    first: int,
    last: int,
) -> None:
    for node in range(first, last):
        own = pixels[spans[node, 0] : spans[node, 1]]
        if len(own) < 2 * growth.least_in_leaf:
            continue
        np.random.seed(seeds[node])  # noqa: NPY002 (Numba's own state, one for each thread)
        # The few nodes near the root decide most and cost least, so they look harder.
        effort = min(max(len(own) // (8 * growth.pixels_per_node), 1), 4)
        count = min(len(own), effort * growth.pixels_per_node)
        sample = own[np.arange(count) * len(own) // count]
        if targets.size:
            label_by_cluster(sample, targets[spans[node, 0] * len(targets) // len(pixels)])
        rows = np.random.randint(0, len(pool), effort * growth.features_per_node)  # noqa: NPY002
        least = max(1, growth.least_in_leaf * count // len(own))
        best, threshold, _ = best_split(images, sample, pool[rows], growth.thresholds, least)
        if best >= 0:
            lefts = partition(images, own, pool, rows[best], threshold)
            choices[node, 0], choices[node, 1], choices[node, 2] = rows[best], threshold, spans[node, 0] + lefts
