"""Connected surfaces in a depth image, and the end of a limb among their points."""

import math
from typing import NamedTuple

import numpy as np

from hand_tracker._util.arrays import Array
from hand_tracker._util.compiled import helper, kernel
from hand_tracker._util.geometry import Intrinsics, Vector, squared_distance, unproject

INNER, OUTLINE, ROOT = 0, 1, 2
"""A root pixel is where a surface carries on, out of the image or out of the volume searched."""

_STEP_MM = 30  # a larger step between neighbours parts two surfaces
_HAND_REACH = 0.18  # from a limb's tip: the surface that counts as hand when finding its middle
_FRAGMENT_AREA = 0.6e-4


class Volume(NamedTuple):
    """What lies both in a cuboid and in a sphere, about one centre. Either size may be infinite."""

    center: Vector
    half_sides: Vector
    radius: float


class Blob(NamedTuple):
    """One connected surface."""

    pixels: Array
    """(n,) flat indices into the image."""
    points: Array
    """(n, 3) metres."""
    kinds: Array
    """(n,): INNER, OUTLINE or ROOT."""
    area: float
    """Square metres, as the camera sees it."""


@helper
def sphere(center: Vector, radius: float) -> Volume:
    """A volume with no cuboid."""
    return Volume(center, (math.inf, math.inf, math.inf), radius)


@helper
def _contains(volume: Volume, point: Vector) -> bool:
    center, half = volume.center, volume.half_sides
    return (
        abs(point[2] - center[2]) <= half[2]
        and abs(point[0] - center[0]) <= half[0]
        and abs(point[1] - center[1]) <= half[1]
        and squared_distance(point, center) <= volume.radius**2
    )


@kernel
def flood(depth_mm: Array, intrinsics: Intrinsics, seed: int, volume: Volume, taken: Array) -> Blob:
    """The surface inside `volume` that holds the pixel `seed`. Marks its pixels in `taken` (flat, bool)."""
    height, width = depth_mm.shape
    flat, queue, kinds = depth_mm.reshape(-1), np.empty((height * width, 2), np.int16), np.empty(taken.size, np.uint8)
    queue[0, 0], queue[0, 1], taken[seed] = seed // width, seed % width, True
    done, count = 0, 1
    while done < count:
        row, column = np.int64(queue[done, 0]), np.int64(queue[done, 1])
        here, kind = np.int64(flat[np.uint64(row * width + column)]), INNER
        for k in range(4):
            r, c = row + (k == 3) - (k == 0), column + (k == 2) - (k == 1)
            pixel = np.uint64(r * width + c)  # unsigned, so that indexing needs no check for negatives
            if not (0 <= r < height and 0 <= c < width):
                kind = ROOT
            elif flat[pixel] == 0 or abs(np.int64(flat[pixel]) - here) > _STEP_MM:
                kind = max(kind, OUTLINE)
            elif not taken[pixel]:
                if _contains(volume, unproject(intrinsics, c, r, flat[pixel] * 0.001)):
                    queue[count, 0], queue[count, 1], taken[pixel] = r, c, True
                    count += 1
                else:
                    kind = ROOT
        kinds[done] = kind
        done += 1
    pixels, points, area = np.empty(count, np.int32), np.empty((count, 3)), 0.0
    for i in range(count):
        row, column = queue[i, 0], queue[i, 1]
        pixels[i] = row * width + column
        points[i, 0], points[i, 1], points[i, 2] = unproject(intrinsics, column, row, depth_mm[row, column] * 0.001)
        area += points[i, 2] ** 2
    return Blob(pixels, points, kinds[:count].copy(), area / (intrinsics[0] * intrinsics[1]))


@kernel
def largest_blob(depth_mm: Array, intrinsics: Intrinsics, volume: Volume) -> tuple[Blob, Array]:
    """The largest surface in `volume` (empty if there is none), and an image of it with its loose fragments.

    Area counts for more near the middle, so that a chest at the back of the volume does not outweigh a hand.
    A fragment is a surface wholly inside the volume, such as a fingertip in front of the palm.
    """
    height, width = depth_mm.shape
    taken, image = np.zeros(height * width, np.bool_), np.zeros(height * width, np.uint16)
    best, best_weight = Blob(np.empty(0, np.int32), np.empty((0, 3)), np.empty(0, np.uint8), 0.0), 0.0
    for row in range(height):
        for column in range(width):
            z = depth_mm[row, column] * 0.001
            if z == 0 or taken[row * width + column] or not _contains(volume, unproject(intrinsics, column, row, z)):
                continue
            blob = flood(depth_mm, intrinsics, row * width + column, volume, taken)
            points, weight = blob.points, 0.0
            for i in range(0, len(points), 4):
                away = squared_distance((points[i, 0], points[i, 1], points[i, 2]), volume.center)
                weight += 1 / (1 + away / 0.07**2) ** 2
            if weight > best_weight:
                best, best_weight = blob, weight
            if blob.area > _FRAGMENT_AREA and blob.kinds.max() < ROOT:
                _copy_pixels(blob, depth_mm, image)
    _copy_pixels(best, depth_mm, image)
    return best, image.reshape(height, width)


@helper
def _copy_pixels(blob: Blob, depth_mm: Array, image: Array) -> None:
    source = depth_mm.reshape(-1)
    for pixel in blob.pixels:
        image[pixel] = source[pixel]


@kernel
def _middle(blob: Blob, least_kind: int, around: Vector, radius: float) -> tuple[Vector, float]:
    """The mean of the points of at least this kind within `radius` of `around`, and their RMS distance from it."""
    x = y = z = squares = count = 0.0
    for i in range(len(blob.points)):
        px, py, pz = blob.points[i, 0], blob.points[i, 1], blob.points[i, 2]
        if blob.kinds[i] >= least_kind and squared_distance((px, py, pz), around) <= radius**2:
            x, y, z, squares, count = x + px, y + py, z + pz, squares + px * px + py * py + pz * pz, count + 1
    count = max(count, 1.0)
    x, y, z = x / count, y / count, z / count
    return (x, y, z), math.sqrt(max(squares / count - x * x - y * y - z * z, 0.0))


@kernel
def _farthest(blob: Blob, start: Vector) -> Vector:
    best, best_distance = 0, 0.0
    for i in range(len(blob.points)):
        distance = squared_distance(blob.points[i], start)
        if distance > best_distance:
            best, best_distance = i, distance
    return blob.points[best, 0], blob.points[best, 1], blob.points[best, 2]


@kernel
def limb_end(blob: Blob) -> tuple[Vector, float]:
    """The middle of the hand-sized piece farthest from the blob's roots, and the RMS spread of the roots.

    An arm has one narrow root. A table, a wall or the middle of an arm has roots that lie far apart.
    """
    anywhere = (0.0, 0.0, 0.0)
    if blob.kinds.max() == ROOT:
        root, spread = _middle(blob, ROOT, anywhere, math.inf)
    else:  # the arm fades out, as in a black sleeve; fingers pull the outline's middle toward their end
        root, spread = _farthest(blob, _middle(blob, OUTLINE, anywhere, math.inf)[0]), 0.0
    return _middle(blob, INNER, _farthest(blob, root), _HAND_REACH)[0], spread
