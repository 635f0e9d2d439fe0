"""The training pixels of one tree."""

from functools import partial

import numpy as np

from hand_tracker._util.arrays import Array
from hand_tracker._util.compiled import kernel
from hand_tracker.pose.patch import pixel_points, sample_pixels
from hand_tracker.synthesis.parts import part_labels
from hand_tracker.training.patches import PatchSet
from hand_tracker.training.workers import in_threads

PIXEL = np.dtype([("patch", np.int32), ("row", np.uint8), ("column", np.uint8), ("label", np.uint8)], align=True)
"""A training pixel: the number of its image, its place there, and its class."""


def draw_pixels(patches: PatchSet, per_patch: int, rng: np.random.Generator) -> Array:
    """Draws up to `per_patch` foreground pixels of each patch, labelled with their hand parts."""
    phases = rng.random(len(patches.images))
    return np.concatenate(in_threads(partial(_draw, patches, per_patch, phases), len(phases)))


@kernel
def _draw(patches: PatchSet, per_patch: int, phases: Array, start: int, stop: int) -> Array:
    """Draws the pixels of the patches from `start` to `stop`. `phases`, 0 to 1, offset each patch's even sampling."""
    drawn = np.empty((stop - start) * per_patch, PIXEL)
    count = 0
    for patch in range(start, stop):
        image = patches.images[patch]
        places = sample_pixels(image, per_patch, phases[patch])
        points = pixel_points(image, patches.distances[patch], places)
        labels = part_labels(points, patches.joints[patch])
        for i in range(len(places)):
            pixel = drawn[count]
            pixel["patch"] = patch
            pixel["row"] = places[i, 0]
            pixel["column"] = places[i, 1]
            pixel["label"] = labels[i]
            count += 1
    return drawn[:count]


@kernel
def points_of(patches: PatchSet, pixels: Array) -> Array:
    """Returns training pixels as points (n, 3) in metres, each in its own patch's frame."""
    points = np.empty((len(pixels), 3), np.float32)
    place = np.empty((1, 2), np.uint8)
    for i in range(len(pixels)):
        patch = pixels[i]["patch"]
        place[0, 0] = pixels[i]["row"]
        place[0, 1] = pixels[i]["column"]
        points[i] = pixel_points(patches.images[patch], patches.distances[patch], place)[0]
    return points
