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

# The few nodes near the root decide most and cost least, so they try more features on more pixels.
_SAMPLES_PER_EFFORT = 8  # A node's effort is how often it holds this many times `Growth.pixels_per_node`.
_MOST_EFFORT = 4

# The columns of a node's choice of split.
_FEATURE = 0  # A row of the pool, or -1 for a leaf.
_THRESHOLD = 1
_BOUNDARY = 2  # Where, in the pixels, the left child ends and the right one begins.

_NO_TARGETS = np.empty((0, 0, 0), np.float32)  # The trees then learn the pixels' own labels.


class Growth(NamedTuple):
    """The limits on a tree's size, and on the search for each of its splits."""

    depth: int = 20
    """The most splits from the root to a leaf."""
    least_in_leaf: int = 60
    """A split must leave about this many pixels on each side."""
    features_per_node: int = 160
    """A node tries this many features, drawn from the pool."""
    thresholds: int = 32
    """A node tries this many thresholds for each feature."""
    pixels_per_node: int = 1200
    """A larger node chooses its split from this many of its pixels."""


class Grown(NamedTuple):
    """Trees, and which training pixels reached each leaf."""

    trees: Trees
    pixels: Array
    """Of type `PIXEL`, ordered so that each leaf's lie together."""
    leaf_spans: Array
    """(leaves, 2): start and stop in `pixels`."""


def grow(
    images: Array,
    tree_pixels: Sequence[Array],
    pool: Array,
    growth: Growth,
    rng: np.random.Generator,
    targets: Array = _NO_TARGETS,
) -> Grown:
    """Grows one tree for each set of pixels, splitting on features from `pool` (k, 4).

    With `targets` (trees, patches, m), float32, each tree learns its own in place of the pixels' labels; the
    sets must then be equally long.
    """
    pixels = np.concatenate(tree_pixels)
    ends = np.cumsum([0, *map(len, tree_pixels)])
    spans = np.c_[ends[:-1], ends[1:]]  # The start and stop in `pixels` of each node of the current level.
    is_split_by_level = []
    splits_by_level = []
    leaf_spans_by_level = []
    for _ in tqdm(range(growth.depth), "growing trees", unit="level"):
        choices = np.full((len(spans), 3), -1)
        seeds = rng.integers(2**31, size=len(spans))
        in_threads(partial(_split_nodes, images, pixels, pool, growth, targets, spans, seeds, choices), len(spans))
        is_split = choices[:, _FEATURE] >= 0
        is_split_by_level.append(is_split)
        splits_by_level.append(choices[is_split])
        leaf_spans_by_level.append(spans[~is_split])
        spans = _child_spans(spans[is_split], choices[is_split, _BOUNDARY])
    # Every node of the deepest level is a leaf.
    is_split_by_level.append(np.zeros(len(spans), bool))
    leaf_spans_by_level.append(spans)

    splits = np.concatenate(splits_by_level)
    trees = Trees.assemble(np.concatenate(is_split_by_level), pool[splits[:, _FEATURE]], splits[:, _THRESHOLD])
    return Grown(trees, pixels, np.concatenate(leaf_spans_by_level))


def _child_spans(spans: Array, boundaries: Array) -> Array:
    """Cuts each of the spans (n, 2) at its boundary. Returns (2n, 2), with each left child before its right one."""
    starts, stops = spans.T
    children: Array = np.c_[starts, boundaries, boundaries, stops].reshape(-1, 2)
    return children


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
    start: int,
    stop: int,
) -> None:
    """Splits the nodes from `start` to `stop` of one level: fills their `choices` (nodes, 3), and reorders `pixels`."""
    for node in range(start, stop):
        members = pixels[spans[node, 0] : spans[node, 1]]
        if len(members) < 2 * growth.least_in_leaf:
            continue
        np.random.seed(seeds[node])  # noqa: NPY002 (Numba's own state, one for each thread)
        effort = min(max(len(members) // (_SAMPLES_PER_EFFORT * growth.pixels_per_node), 1), _MOST_EFFORT)
        sample_size = min(len(members), effort * growth.pixels_per_node)
        sample = members[np.arange(sample_size) * len(members) // sample_size]
        if targets.size:
            tree = spans[node, 0] * len(targets) // len(pixels)
            label_by_cluster(sample, targets[tree])
        tried = np.random.randint(0, len(pool), effort * growth.features_per_node)  # noqa: NPY002
        least_in_sample = max(1, growth.least_in_leaf * sample_size // len(members))
        best, threshold, _ = best_split(images, sample, pool[tried], growth.thresholds, least_in_sample)
        if best >= 0:
            left_count = partition(images, members, pool, tried[best], threshold)
            choices[node, _FEATURE] = tried[best]
            choices[node, _THRESHOLD] = threshold
            choices[node, _BOUNDARY] = spans[node, 0] + left_count
