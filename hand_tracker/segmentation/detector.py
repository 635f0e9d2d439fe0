"""The detection forest: coarse pixels vote for the middle of the hand that they lie on.

The features have fixed offsets in pixels, so the frame is searched in slabs of depth, each resampled to make a
pixel 8 mm wide there. A hand has about the same size in whichever slab holds it.
"""

from pathlib import Path
from typing import NamedTuple

import numpy as np

from hand_tracker._util.arrays import Array
from hand_tracker._util.compiled import kernel
from hand_tracker._util.geometry import Intrinsics, Vector, unproject
from hand_tracker.forest.mean_shift import find_modes
from hand_tracker.forest.trees import Trees, walk_tree
from hand_tracker.models.archive import load_archive
from hand_tracker.models.patch_format import BACKGROUND, MIDDLE_DEPTH

FILE_NAME, KIND = "detector.npz", "hand detector"
SLAB_PIXEL, SLAB_STEP, OFFSET_STEP = 0.008, 0.004, 0.002
"""Metres for each pixel of a slab, each of its grey levels, and each unit of a stored offset."""
SLAB_RATIO = 1.4
"""Of a slab's farthest depth to its nearest."""
BANDWIDTH = 0.03
REACH = 15
"""Pixels that a feature may reach."""

_STEP_MM = round(1000 * SLAB_STEP)
_FAINTEST = 0.04  # a pixel whose belief falls below this is not worth another tree


class Detector(NamedTuple):
    """The trees are a cascade: each learned from the clutter that those before it took for hands."""

    trees: Trees
    votes: Array
    """(leaves, 4) int8: the mean offset to the hand's middle, and the chance, out of 127, that this is a hand."""

    @classmethod
    def load(cls, folder: Path) -> "Detector":
        """From a folder of models."""
        archive = load_archive(folder / FILE_NAME, KIND)
        trees = Trees.read(archive)
        return cls(trees, np.ascontiguousarray(archive.array("votes", np.int8, (4, trees.leaf_count)).T))

    def arrays(self) -> dict[str, Array]:
        """What `load` reads."""
        return self.trees.arrays() | {"votes": np.ascontiguousarray(self.votes.T)}


@kernel
def slab_image(depth_mm: Array, intrinsics: Intrinsics, distance: float) -> tuple[Array, Intrinsics]:
    """A depth image at the scale of the slab about `distance`, as uint8 like a patch, and its intrinsics.

    Its edges are repeated for `REACH` pixels, so that what leaves the image does not seem to end there.
    """
    fx, fy, cx, cy = intrinsics
    focal = distance / SLAB_PIXEL
    across, down = fx / focal, fy / focal
    height, width = int(depth_mm.shape[0] / down) + 2 * REACH, int(depth_mm.shape[1] / across) + 2 * REACH
    image, columns = np.empty((height, width), np.uint8), np.empty(width, np.uint32)
    for column in range(width):
        columns[column] = min(max(int((column - REACH + 0.5) * across), 0), depth_mm.shape[1] - 1)
    lowest_mm = int(1000 * (distance - (MIDDLE_DEPTH + 0.5) * SLAB_STEP))
    for row in range(height):
        source = depth_mm[min(max(int((row - REACH + 0.5) * down), 0), depth_mm.shape[0] - 1)]
        for column in range(width):
            z = source[columns[column]]
            image[row, column] = min(max(z - lowest_mm, 0) // _STEP_MM, BACKGROUND) if z else BACKGROUND
    return image, (focal, focal, (cx + 0.5) / across - 0.5 + REACH, (cy + 0.5) / down - 0.5 + REACH)


@kernel
def run_cascade(detector: Detector, image: Array, pixels: Array) -> tuple[Array, Array]:
    """The pixels (n, 2) that every tree lets through, and their votes (n, 4): offset in metres, and belief."""
    pixels, votes, count = pixels.copy(), np.zeros((len(pixels), 4), np.float32), len(pixels)
    votes[:, 3] = 1
    leaves, per_tree = np.empty(count, np.int32), OFFSET_STEP / detector.trees.tree_count
    for tree in range(detector.trees.tree_count):
        walk_tree(detector.trees, tree, image, pixels[:count], leaves)
        kept = 0
        for i in range(count):
            vote = detector.votes[leaves[i]]
            pixels[kept, 0], pixels[kept, 1], votes[kept, 3] = pixels[i, 0], pixels[i, 1], votes[i, 3] * vote[3] / 127
            for k in range(3):
                votes[kept, k] = votes[i, k] + per_tree * vote[k]
            kept += votes[kept, 3] >= _FAINTEST
        count = kept
    return pixels[:count], votes[:count]


@kernel
def slab_votes(
    detector: Detector, depth_mm: Array, intrinsics: Intrinsics, distance: float, half_depth: float, stride: int
) -> Array:
    """Votes (4, n) as `find_modes` takes them, from every `stride`-th pixel within `half_depth` of `distance`.

    A weight is the area that the vote stands for, in square centimetres, times the forest's belief in it.
    """
    image, slab = slab_image(depth_mm, intrinsics, distance)
    pixels, count = np.empty((image.size, 2), np.int16), 0
    for row in range(REACH + stride // 2, image.shape[0] - REACH, stride):
        for column in range(REACH + row // stride % stride, image.shape[1] - REACH, stride):
            pixels[count, 0], pixels[count, 1] = row, column
            level = image[row, column]
            count += level != BACKGROUND and abs(float(level) - MIDDLE_DEPTH) * SLAB_STEP <= half_depth
    pixels, beliefs = run_cascade(detector, image, pixels[:count])
    votes = np.empty((4, len(pixels)), np.float32)
    for i in range(len(pixels)):
        row, column = pixels[i, 0], pixels[i, 1]
        point = unproject(slab, column, row, distance + (float(image[row, column]) - MIDDLE_DEPTH) * SLAB_STEP)
        for k in range(3):
            votes[k, i] = point[k] + beliefs[i, k]
        votes[3, i] = beliefs[i, 3] * (100 * SLAB_PIXEL * stride * point[2] / distance) ** 2
    return votes


def densest_places(votes: Array, most: int) -> list[tuple[Vector, float]]:
    """The modes of `slab_votes`, and their densities; best first."""
    modes, densities = np.empty((most, 3), np.float32), np.empty(most, np.float32)
    find_modes(votes, votes.shape[1], BANDWIDTH, modes, densities)
    return [((x, y, z), d) for (x, y, z), d in zip(modes.tolist(), densities.tolist(), strict=True) if z > 0.05]
