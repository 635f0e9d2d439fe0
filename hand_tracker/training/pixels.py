"""The training pixels of one tree."""

import numpy as np

from hand_tracker._util.arrays import Array
from hand_tracker._util.compiled import kernel
from hand_tracker.pose.patch import pixel_points, sample_pixels
from hand_tracker.synthesis.parts import part_labels
from hand_tracker.training.patches import PatchSet
from hand_tracker.training.workers import in_threads

PIXEL = np.dtype([("patch", np.int32), ("row", np.uint8), ("column", np.uint8), ("label", np.uint8)], align=True)


def draw_pixels(patches: PatchSet, per_patch: int, rng: np.random.Generator) -> Array:
    """Up to `per_patch` foreground pixels of each patch, labelled with their hand parts."""
    phases = rng.random(len(patches.images))
    return np.concatenate(in_threads(lambda a, b: _draw(patches, per_patch, phases, a, b), len(phases)))


@kernel
def _draw(patches: PatchSet, per_patch: int, phases: Array, start: int, stop: int) -> Array:
    drawn, count = np.empty((stop - start) * per_patch, PIXEL), 0
    for patch in range(start, stop):
        image = patches.images[patch]
        pixels = sample_pixels(image, per_patch, phases[patch])
        labels = part_labels(pixel_points(image, patches.distances[patch], pixels), patches.joints[patch])
        for i in range(len(pixels)):
            pixel = drawn[count]
            pixel["patch"], pixel["row"], pixel["column"], pixel["label"] = patch, pixels[i, 0], pixels[i, 1], labels[i]
            count += 1
    return drawn[:count]


@kernel
def points_of(patches: PatchSet, pixels: Array) -> Array:
    """Training pixels as points (n, 3), each in its own patch's frame."""
    points, place = np.empty((len(pixels), 3), np.float32), np.empty((1, 2), np.uint8)
    for i in range(len(pixels)):
        patch, place[0, 0], place[0, 1] = pixels[i]["patch"], pixels[i]["row"], pixels[i]["column"]
        points[i] = pixel_points(patches.images[patch], patches.distances[patch], place)[0]
    return points
