"""The best split of one node, by information gain (Poudel's equations 2 and 3)."""

import numpy as np

from hand_tracker._util.arrays import Array
from hand_tracker._util.compiled import helper, kernel
from hand_tracker.forest.features import LARGEST_DIFFERENCE, depth_difference

_VALUES = 2 * LARGEST_DIFFERENCE + 1


@helper
def _feature_at(images: Array, pixel: Array, features: Array, k: int) -> int:
    row, column = np.int64(pixel["row"]), np.int64(pixel["column"])
    image = images[pixel["patch"]]
    return depth_difference(image, row, column, features[k, 0], features[k, 1], features[k, 2], features[k, 3])


@kernel
def best_split(images: Array, pixels: Array, features: Array, thresholds: int, least: int) -> tuple[int, int, float]:
    """The row of `features` (k, 4) and the threshold that gain most, and that gain in nats; the row is -1 if none do.

    Each feature tries `thresholds` thresholds, at even quantiles of its values, that leave `least` pixels each side.
    """
    count = len(pixels)
    values = np.empty((len(features), count), np.int16)
    for i in range(count):  # pixel by pixel, while its patch is in the cache
        pixel = pixels[i]
        for k in range(len(features)):
            values[k, i] = _feature_at(images, pixel, features, k) + LARGEST_DIFFERENCE
    labels = pixels["label"].copy()
    totals = np.bincount(labels)
    # n·S = n log n - Σ c log c over the classes' counts c, so moving one pixel across changes two terms.
    n_log_n = np.arange(count + 1) * np.log(np.maximum(np.arange(count + 1), 1))
    whole = n_log_n[count] - n_log_n[totals].sum()
    best_row, best_threshold, best_entropy = -1, 0, whole - 1e-6
    starts, ordered, left = np.empty(_VALUES + 1, np.int32), np.empty(count, np.uint8), np.empty_like(totals)
    for k in range(len(features)):
        _sort_labels(values[k], labels, starts, ordered)
        left[:] = 0
        moved, class_terms, due = 0, n_log_n[count] - whole, max(least, count / (thresholds + 1))
        for value in range(_VALUES):
            end = starts[value]
            if end < due:
                continue
            if end > count - least:
                break
            for i in range(moved, end):
                label = ordered[i]
                on_left, on_right = left[label], totals[label] - left[label]
                class_terms += n_log_n[on_left + 1] - n_log_n[on_left] + n_log_n[on_right - 1] - n_log_n[on_right]
                left[label] = on_left + 1
            moved, due = end, end + count / (thresholds + 1)
            entropy = n_log_n[end] + n_log_n[count - end] - class_terms
            if entropy < best_entropy:
                best_row, best_threshold, best_entropy = k, value - LARGEST_DIFFERENCE, entropy
    return best_row, best_threshold, (whole - best_entropy) / count


@helper
def _sort_labels(values: Array, labels: Array, ends: Array, ordered: Array) -> None:
    """Counting sort of `labels` by `values`. Afterwards `ends[v]` is how many values are at most v."""
    ends[:] = 0
    for value in values:
        ends[np.uint32(value + 1)] += 1
    total = 0
    for value in range(_VALUES):
        total += ends[value]
        ends[value] = total
    for i in range(len(values)):
        value = np.uint32(values[i])
        ordered[np.uint32(ends[value])] = labels[i]
        ends[value] += 1


@kernel
def partition(images: Array, pixels: Array, features: Array, row: int, threshold: int) -> int:
    """Move the pixels that go left to the front, keeping their order; returns how many they are."""
    right, lefts, rights = np.empty_like(pixels), 0, 0
    for i in range(len(pixels)):
        if _feature_at(images, pixels[i], features, row) > threshold:
            right[rights] = pixels[i]
            rights += 1
        else:
            pixels[lefts] = pixels[i]
            lefts += 1
    for i in range(rights):
        pixels[lefts + i] = right[i]
    return lefts
