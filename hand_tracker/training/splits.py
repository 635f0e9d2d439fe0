"""The best split of one node, by information gain (Poudel's equations 2 and 3)."""

import numpy as np

from hand_tracker._util.arrays import Array
from hand_tracker._util.compiled import helper, kernel
from hand_tracker.forest.features import LARGEST_DIFFERENCE, depth_difference

_VALUE_COUNT = 2 * LARGEST_DIFFERENCE + 1  # How many values a feature can take.
_LEAST_GAIN_NATS = 1e-6  # Summed over the pixels. A split must gain more than this.


@helper
def _feature_at(images: Array, pixel: Array, features: Array, k: int) -> int:
    """Returns the value of feature `k` at a training pixel, in grey levels."""
    row = np.int64(pixel["row"])
    column = np.int64(pixel["column"])
    image = images[pixel["patch"]]
    return depth_difference(image, row, column, features[k, 0], features[k, 1], features[k, 2], features[k, 3])


@helper
def _feature_values(images: Array, pixels: Array, features: Array) -> Array:
    """Returns every feature's value at every pixel, (features, pixels) int16, shifted so that the lowest is 0."""
    values = np.empty((len(features), len(pixels)), np.int16)
    for i in range(len(pixels)):  # Pixel by pixel, while its patch is in the cache.
        pixel = pixels[i]
        for k in range(len(features)):
            values[k, i] = _feature_at(images, pixel, features, k) + LARGEST_DIFFERENCE
    return values


@kernel
def best_split(images: Array, pixels: Array, features: Array, thresholds: int, least: int) -> tuple[int, int, float]:
    """Returns the row of `features` (k, 4) and the threshold that gain most, and that gain in nats.

    Each feature tries `thresholds` thresholds, at even quantiles of its values, that leave `least` pixels each side.
    The row is -1 if none of them gains anything.
    """
    count = len(pixels)
    values = _feature_values(images, pixels, features)
    labels = pixels["label"].copy()
    class_totals = np.bincount(labels)
    # Entropies here are times the number of pixels: n·S = n log n - Σ c log c over the classes' counts c.
    # So moving one pixel across the threshold changes two terms of that sum, one on each side.
    n_log_n = np.arange(count + 1) * np.log(np.maximum(np.arange(count + 1), 1))
    unsplit_entropy = n_log_n[count] - n_log_n[class_totals].sum()
    pixels_per_threshold = count / (thresholds + 1)

    best_row = -1
    best_threshold = 0
    best_entropy = unsplit_entropy - _LEAST_GAIN_NATS
    ends = np.empty(_VALUE_COUNT + 1, np.int32)
    sorted_labels = np.empty(count, np.uint8)
    class_lefts = np.empty_like(class_totals)
    for k in range(len(features)):
        _sort_labels(values[k], labels, ends, sorted_labels)
        class_lefts[:] = 0
        class_terms = n_log_n[count] - unsplit_entropy  # Σ c log c, over both sides.
        moved = 0
        next_quantile = max(least, pixels_per_threshold)
        for value in range(_VALUE_COUNT):
            left_count = ends[value]
            if left_count < next_quantile:
                continue
            if left_count > count - least:
                break
            for i in range(moved, left_count):
                label = sorted_labels[i]
                on_left = class_lefts[label]
                on_right = class_totals[label] - on_left
                class_terms += n_log_n[on_left + 1] - n_log_n[on_left] + n_log_n[on_right - 1] - n_log_n[on_right]
                class_lefts[label] = on_left + 1
            moved = left_count
            next_quantile = left_count + pixels_per_threshold
            entropy = n_log_n[left_count] + n_log_n[count - left_count] - class_terms
            if entropy < best_entropy:
                best_row = k
                best_threshold = value - LARGEST_DIFFERENCE
                best_entropy = entropy
    return best_row, best_threshold, (unsplit_entropy - best_entropy) / count


@helper
def _sort_labels(values: Array, labels: Array, ends: Array, sorted_labels: Array) -> None:
    """Fills `sorted_labels` by a counting sort on `values`. Afterwards `ends[v]` is how many values are at most v."""
    # Unsigned indices spare Numba its test for negative ones.
    ends[:] = 0
    for value in values:
        ends[np.uint32(value + 1)] += 1
    total = 0
    for value in range(_VALUE_COUNT):
        total += ends[value]
        ends[value] = total
    for i in range(len(values)):
        value = np.uint32(values[i])
        sorted_labels[np.uint32(ends[value])] = labels[i]
        ends[value] += 1


@kernel
def partition(images: Array, pixels: Array, features: Array, row: int, threshold: int) -> int:
    """Moves the pixels that go left to the front, keeping their order, and returns how many they are."""
    right_pixels = np.empty_like(pixels)
    left_count = 0
    right_count = 0
    for i in range(len(pixels)):
        if _feature_at(images, pixels[i], features, row) > threshold:
            right_pixels[right_count] = pixels[i]
            right_count += 1
        else:
            pixels[left_count] = pixels[i]
            left_count += 1
    for i in range(right_count):
        pixels[left_count + i] = right_pixels[i]
    return left_count
