"""The detection forest: coarse pixels vote for the middle of the hand that they lie on.

The features have fixed offsets in pixels, so the frame is searched in slabs of depth, each resampled to make a
pixel 8 mm wide there. A hand has about the same size in whichever slab holds it.
"""

from pathlib import Path
from typing import NamedTuple

import numpy as np

from hand_tracker._util.arrays import Array
from hand_tracker._util.compiled import helper, kernel
from hand_tracker._util.geometry import Intrinsics, Vector, unproject
from hand_tracker.forest.mean_shift import find_modes
from hand_tracker.forest.trees import Trees, walk_tree
from hand_tracker.models.archive import load_archive
from hand_tracker.models.patch_format import BACKGROUND, MIDDLE_DEPTH

FILE_NAME = "detector.npz"
KIND = "hand detector"
SLAB_PIXEL = 0.008
"""Metres for each pixel of a slab."""
SLAB_STEP = 0.004
"""Metres for each grey level of a slab."""
OFFSET_STEP = 0.002
"""Metres for each unit of an offset that a leaf stores."""
SLAB_RATIO = 1.4
"""A slab's farthest depth divided by its nearest."""
REACH = 15
"""Pixels that a feature may reach."""

_SLAB_STEP_MM = round(1000 * SLAB_STEP)
_BANDWIDTH_METRES = 0.03  # Of the mean shift over the votes.
_NEAREST_MODE_METRES = 0.05  # A mode that is nearer to the camera is dropped.
_LEAST_PROBABILITY = 0.04  # A pixel that is less likely than this to be on a hand is not worth another tree.
_STORED_CERTAINTY = 127  # What a leaf stores for a probability of 1.
_WEIGHT = 3  # A vote is x, y and z, and then its probability or weight.


class Detector(NamedTuple):
    """The trees are a cascade: each learned from the clutter that those before it took for hands."""

    trees: Trees
    votes: Array
    """(leaves, 4) int8: the mean offset to the hand's middle, and the chance, out of 127, that this is a hand."""

    @classmethod
    def load(cls, folder: Path) -> "Detector":
        """Reads the detector's file in a folder of models."""
        archive = load_archive(folder / FILE_NAME, KIND)
        trees = Trees.read(archive)
        stored_votes = archive.array("votes", np.int8, (4, trees.leaf_count))
        return cls(trees, np.ascontiguousarray(stored_votes.T))

    def arrays(self) -> dict[str, Array]:
        """Returns the arrays to save, under the names that `load` reads."""
        return self.trees.arrays() | {"votes": np.ascontiguousarray(self.votes.T)}


@kernel
def slab_image(depth_mm: Array, intrinsics: Intrinsics, distance: float) -> tuple[Array, Intrinsics]:
    """Resamples a depth image for the slab about `distance` metres. Returns it, uint8 like a patch, and its intrinsics.

    Its edges are repeated for `REACH` pixels, so that what leaves the image does not seem to end there.
    """
    fx, fy, cx, cy = intrinsics
    source_height, source_width = depth_mm.shape
    focal = distance / SLAB_PIXEL
    column_step = fx / focal  # Source pixels for each pixel of the slab.
    row_step = fy / focal
    height = int(source_height / row_step) + 2 * REACH
    width = int(source_width / column_step) + 2 * REACH
    image = np.empty((height, width), np.uint8)
    source_columns = np.empty(width, np.uint32)
    for column in range(width):
        source_columns[column] = _source_index(column, column_step, source_width)
    lowest_mm = int(1000 * (distance - (MIDDLE_DEPTH + 0.5) * SLAB_STEP))  # Where grey level 0 begins.
    for row in range(height):
        source_row = depth_mm[_source_index(row, row_step, source_height)]
        for column in range(width):
            reading_mm = source_row[source_columns[column]]
            if reading_mm:
                image[row, column] = min(max(reading_mm - lowest_mm, 0) // _SLAB_STEP_MM, BACKGROUND)
            else:
                image[row, column] = BACKGROUND
    slab_cx = (cx + 0.5) / column_step - 0.5 + REACH
    slab_cy = (cy + 0.5) / row_step - 0.5 + REACH
    return image, (focal, focal, slab_cx, slab_cy)


@helper
def _source_index(slab_index: int, step: float, source_size: int) -> int:
    """Returns the row or column of the depth image that a slab's row or column is taken from."""
    index = int((slab_index - REACH + 0.5) * step)
    return min(max(index, 0), source_size - 1)


@kernel
def run_cascade(detector: Detector, image: Array, pixels: Array) -> tuple[Array, Array]:
    """Returns those of a slab's pixels (n, 2) that every tree lets through, and their votes (n, 4) float32.

    A vote is the mean of the trees' offsets in metres, and then the product of their probabilities.
    """
    count = len(pixels)
    pixels = pixels.copy()
    votes = np.zeros((count, 4), np.float32)
    votes[:, _WEIGHT] = 1
    leaves = np.empty(count, np.int32)
    offset_scale = OFFSET_STEP / detector.trees.tree_count
    for tree in range(detector.trees.tree_count):
        walk_tree(detector.trees, tree, image, pixels[:count], leaves)
        kept = 0
        for i in range(count):
            leaf_vote = detector.votes[leaves[i]]
            # Branch-free compaction: every pixel is written, and the next overwrites one that is not kept.
            pixels[kept, 0] = pixels[i, 0]
            pixels[kept, 1] = pixels[i, 1]
            votes[kept, _WEIGHT] = votes[i, _WEIGHT] * leaf_vote[_WEIGHT] / _STORED_CERTAINTY
            for axis in range(3):
                votes[kept, axis] = votes[i, axis] + offset_scale * leaf_vote[axis]
            kept += votes[kept, _WEIGHT] >= _LEAST_PROBABILITY
        count = kept
    return pixels[:count], votes[:count]


@kernel
def slab_votes(
    detector: Detector, depth_mm: Array, intrinsics: Intrinsics, distance: float, half_depth: float, stride: int
) -> Array:
    """Returns votes (4, n) for `find_modes`, from every `stride`-th pixel within `half_depth` metres of `distance`.

    A weight is the area that the vote stands for, in square centimetres, times its probability of being on a hand.
    """
    image, slab_intrinsics = slab_image(depth_mm, intrinsics, distance)
    pixels, pixel_votes = run_cascade(detector, image, _pixels_in_slab(image, half_depth, stride))
    votes = np.empty((4, len(pixels)), np.float32)
    for i in range(len(pixels)):
        row = pixels[i, 0]
        column = pixels[i, 1]
        z = distance + (float(image[row, column]) - MIDDLE_DEPTH) * SLAB_STEP
        point = unproject(slab_intrinsics, column, row, z)
        for axis in range(3):
            votes[axis, i] = point[axis] + pixel_votes[i, axis]
        spacing_cm = 100 * SLAB_PIXEL * stride * z / distance
        votes[_WEIGHT, i] = pixel_votes[i, _WEIGHT] * spacing_cm**2
    return votes


@helper
def _pixels_in_slab(image: Array, half_depth: float, stride: int) -> Array:
    """Returns the rows and columns (n, 2), on a staggered grid, that are within `half_depth` of the slab's middle."""
    height, width = image.shape
    pixels = np.empty((image.size, 2), np.int16)
    count = 0
    for row in range(REACH + stride // 2, height - REACH, stride):
        stagger = row // stride % stride
        for column in range(REACH + stagger, width - REACH, stride):
            # Branch-free compaction, as in `run_cascade`.
            pixels[count, 0] = row
            pixels[count, 1] = column
            level = image[row, column]
            count += level != BACKGROUND and abs(float(level) - MIDDLE_DEPTH) * SLAB_STEP <= half_depth
    return pixels[:count]


def densest_places(votes: Array, most: int) -> list[tuple[Vector, float]]:
    """Returns up to `most` modes of the votes (4, n) from `slab_votes`, each with its density, densest first."""
    modes = np.empty((most, 3), np.float32)
    densities = np.empty(most, np.float32)
    find_modes(votes, votes.shape[1], _BANDWIDTH_METRES, modes, densities)
    places = []
    for (x, y, z), density in zip(modes.tolist(), densities.tolist(), strict=True):
        if z > _NEAREST_MODE_METRES:  # This also drops the rows of zeros where the modes ran out.
            places.append(((x, y, z), density))
    return places
