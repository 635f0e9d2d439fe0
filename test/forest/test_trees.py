import numpy as np
import pytest

from hand_tracker.forest.trees import Trees, find_leaves, join


def random_trees(rng, tree_count=3, depth=6):
    is_split, level = [], tree_count
    for _ in range(depth):
        is_split += list(rng.random(level) < 0.85)
        level = 2 * sum(is_split[len(is_split) - level :])
    is_split = np.array(is_split + [False] * level)
    splits = is_split.sum()
    return is_split, rng.integers(-60, 60, (splits, 4), np.int8), rng.integers(-170, 170, splits, np.int16)


def walk(is_split, offsets, thresholds, tree, image, row, column):
    def depth_at(r, c):
        return int(image[r, c]) if 0 <= r < len(image) and 0 <= c < len(image) else 255

    node, roots = tree, len(is_split) - 2 * is_split.sum()
    while is_split[node]:
        split = is_split[:node].sum()
        a, b, c, d = offsets[split].tolist()
        difference = np.clip(depth_at(row + a, column + b) - depth_at(row + c, column + d), -167, 167)
        node = roots + 2 * split + (difference > thresholds[split])
    return (~is_split[:node]).sum()


@pytest.mark.parametrize("seed", range(3))
def test_pixels_reach_the_leaves_that_a_plain_walk_reaches(seed):
    rng = np.random.default_rng(seed)
    parts, image = random_trees(rng), rng.integers(0, 256, (96, 96), np.uint8)
    pixels = rng.integers(0, 96, (40, 2), np.uint8)
    expected = [[walk(*parts, tree, image, *pixel) for pixel in pixels.tolist()] for tree in range(3)]
    np.testing.assert_array_equal(find_leaves(Trees.assemble(*parts), image, pixels), expected)


def test_stored_arrays_are_those_it_was_assembled_from():
    parts = random_trees(np.random.default_rng(0))
    for stored, given in zip(Trees.assemble(*parts).arrays().values(), parts, strict=True):
        np.testing.assert_array_equal(stored, given)


def test_joined_forests_send_pixels_to_the_same_leaves():
    rng = np.random.default_rng(0)
    forests = [Trees.assemble(*random_trees(rng, count, depth)) for count, depth in ((1, 5), (2, 3), (1, 6))]
    image, pixels = rng.integers(0, 256, (96, 96), np.uint8), rng.integers(0, 96, (40, 2), np.uint8)
    firsts = np.cumsum([0] + [forest.leaf_count for forest in forests[:-1]])
    apart = np.vstack(
        [first + find_leaves(forest, image, pixels) for first, forest in zip(firsts, forests, strict=True)]
    )
    joined, leaf_order = join(forests)
    np.testing.assert_array_equal(leaf_order[find_leaves(joined, image, pixels)], apart)
