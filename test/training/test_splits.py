import numpy as np
import pytest
from scipy.stats import entropy

from hand_tracker.forest.trees import find_leaves
from hand_tracker.training.clusters import label_by_cluster
from hand_tracker.training.grower import Growth, grow
from hand_tracker.training.pixels import PIXEL
from hand_tracker.training.splits import best_split
from hand_tracker.training.vote_leaves import reservoir_sample


def toy(seed, count=200):
    rng = np.random.default_rng(seed)
    images, pixels = rng.integers(60, 140, (10, 96, 96), np.uint8), np.zeros(count, PIXEL)
    for name, (low, high) in {"patch": (0, 10), "row": (10, 86), "column": (10, 86), "label": (0, 4)}.items():
        pixels[name] = rng.integers(low, high, count)
    return images, pixels, rng.integers(-9, 10, (12, 4), np.int8)


def values_of(images, pixels, feature):
    patch, row, column = (pixels[name].astype(int) for name in ("patch", "row", "column"))
    return (
        images[patch, row + feature[0], column + feature[1]].astype(int)
        - images[patch, row + feature[2], column + feature[3]]
    )


def gain(labels, left):
    parts = (labels[left], labels[~left])
    return entropy(np.bincount(labels)) - sum(len(p) / len(labels) * entropy(np.bincount(p)) for p in parts)


@pytest.mark.parametrize("seed", range(3))
def test_the_best_split_is_the_one_with_most_information_gain(seed):
    images, pixels, features = toy(seed, 80)
    values = [values_of(images, pixels, feature) for feature in features]
    best = max(gain(pixels["label"], v <= t) for v in values for t in set(v) if 5 <= (v <= t).sum() <= 75)
    row, threshold, found = best_split(images, pixels, features, 1000, 5)
    assert found == pytest.approx(best)
    assert gain(pixels["label"], values[row] <= threshold) == pytest.approx(best)


def test_a_pure_node_does_not_split():
    images, pixels, features = toy(0)
    pixels["label"] = 2
    assert best_split(images, pixels, features, 32, 5)[0] == -1


def test_inference_sends_each_training_pixel_to_the_leaf_that_holds_it():
    images, pixels, features = toy(1, 400)
    grown = grow(images, [pixels, pixels], features, Growth(depth=5, least_in_leaf=10), np.random.default_rng(0))
    assert np.diff(grown.leaf_spans).min() >= 10
    assert np.diff(grown.leaf_spans).sum() == 800
    for leaf, (start, stop) in enumerate(grown.leaf_spans):
        for pixel in grown.pixels[start:stop]:
            place = np.array([[pixel["row"], pixel["column"]]])
            assert find_leaves(grown.trees, images[pixel["patch"]], place)[start // 400, 0] == leaf


def test_cluster_labels_part_distant_targets():
    _, pixels, _ = toy(2)
    targets = np.random.default_rng(0).normal(0, 0.01, (10, 6)).astype(np.float32)
    targets[:5, 3] += 1
    label_by_cluster(pixels, targets)
    assert len({(patch < 5, label) for patch, label in zip(pixels["patch"], pixels["label"], strict=True)}) == 2
    assert len(set(pixels["label"])) == 2


def test_a_reservoir_favours_no_item():
    samples = np.array([reservoir_sample(40, 10, seed) for seed in range(2000)])
    assert all(len(set(sample)) == 10 for sample in samples)
    np.testing.assert_allclose(np.bincount(samples.ravel()) / 2000, 0.25, atol=0.04)
    np.testing.assert_array_equal(reservoir_sample(3, 10, 0), [0, 1, 2])
