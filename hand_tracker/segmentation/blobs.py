"""Connected surfaces in a depth image, and the end of a limb among their points."""

import math
from typing import NamedTuple

import numpy as np

from hand_tracker._util.arrays import Array
from hand_tracker._util.compiled import helper, kernel
from hand_tracker._util.geometry import Intrinsics, Vector, squared_distance, unproject

# The kinds of a blob's pixels. They are ordered: a pixel that is of two kinds gets the higher one.
INNER = 0  # The surface goes on to all four sides.
OUTLINE = 1  # A neighbour has no reading, or lies on another surface.
ROOT = 2  # The surface carries on from here, out of the image or out of the volume searched.

_LARGEST_STEP_MM = 30  # A larger step in depth between neighbours parts two surfaces.
_HAND_REACH_METRES = 0.18  # The surface this near a limb's tip counts as hand when finding its middle.
_SMALLEST_FRAGMENT_SQUARE_METRES = 0.6e-4  # A smaller fragment is left out of `largest_blob`'s image.
_FALLOFF_METRES = 0.07  # A point this far from the volume's centre adds a quarter as much to its blob's weight.
_WEIGHT_STRIDE = 4  # A blob's weight is summed over one point in this many.
_ORIGIN = (0.0, 0.0, 0.0)


class Volume(NamedTuple):
    """What lies both in a cuboid and in a sphere, about one centre. Sizes are in metres, and may be infinite."""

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
    """Returns a volume that only its radius limits."""
    return Volume(center, (math.inf, math.inf, math.inf), radius)


@helper
def _contains(volume: Volume, point: Vector) -> bool:
    center = volume.center
    half_sides = volume.half_sides
    return (
        abs(point[2] - center[2]) <= half_sides[2]
        and abs(point[0] - center[0]) <= half_sides[0]
        and abs(point[1] - center[1]) <= half_sides[1]
        and squared_distance(point, center) <= volume.radius**2
    )


@kernel
def flood(depth_mm: Array, intrinsics: Intrinsics, seed: int, volume: Volume, taken: Array) -> Blob:
    """Flood-fills the surface inside `volume` that holds the pixel with the flat index `seed`.

    The fill marks its pixels in `taken` (height * width,) bool, and does not enter pixels that are marked already.
    """
    height, width = depth_mm.shape
    flat_mm = depth_mm.reshape(-1)
    queue = np.empty((height * width, 2), np.int16)  # Rows and columns, in the order that they were reached.
    kinds = np.empty(taken.size, np.uint8)
    queue[0, 0] = seed // width
    queue[0, 1] = seed % width
    taken[seed] = True
    count = 1
    done = 0
    while done < count:
        row = np.int64(queue[done, 0])
        column = np.int64(queue[done, 1])
        here_mm = np.int64(flat_mm[np.uint64(row * width + column)])
        kind = INNER
        for side in range(4):
            # Branch-free steps to the neighbour above, to the left, to the right and below.
            next_row = row + (side == 3) - (side == 0)
            next_column = column + (side == 2) - (side == 1)
            pixel = np.uint64(next_row * width + next_column)  # Unsigned, so indexing needs no check for negatives.
            if not (0 <= next_row < height and 0 <= next_column < width):
                kind = ROOT
            elif flat_mm[pixel] == 0 or abs(np.int64(flat_mm[pixel]) - here_mm) > _LARGEST_STEP_MM:
                kind = max(kind, OUTLINE)
            elif not taken[pixel]:
                point = unproject(intrinsics, next_column, next_row, flat_mm[pixel] * 0.001)
                if _contains(volume, point):
                    queue[count, 0] = next_row
                    queue[count, 1] = next_column
                    taken[pixel] = True
                    count += 1
                else:
                    kind = ROOT
        kinds[done] = kind
        done += 1
    return _blob_of(depth_mm, intrinsics, queue, kinds, count)


@helper
def _blob_of(depth_mm: Array, intrinsics: Intrinsics, queue: Array, kinds: Array, count: int) -> Blob:
    """Makes a blob of the first `count` rows and columns in `queue` (n, 2), and their `kinds` (n,)."""
    fx, fy, _, _ = intrinsics
    width = depth_mm.shape[1]
    pixels = np.empty(count, np.int32)
    points = np.empty((count, 3))
    squared_depths = 0.0
    for i in range(count):
        row = queue[i, 0]
        column = queue[i, 1]
        pixels[i] = row * width + column
        points[i, 0], points[i, 1], points[i, 2] = unproject(intrinsics, column, row, depth_mm[row, column] * 0.001)
        squared_depths += points[i, 2] ** 2
    area = squared_depths / (fx * fy)  # A pixel at depth z covers z / fx by z / fy metres.
    return Blob(pixels, points, kinds[:count].copy(), area)


@kernel
def largest_blob(
    depth_mm: Array, intrinsics: Intrinsics, volume: Volume, rival_share: float = 1.0
) -> tuple[Blob, Array]:
    """Returns the largest surface in `volume` (empty if there is none), and a depth image of it and any fragments.

    Area counts for more near the middle, so that a chest at the back of the volume does not outweigh a hand.
    A fragment is a surface wholly inside the volume, such as a fingertip in front of the palm. The image also
    has each surface that counts for at least `rival_share` of the largest, as a fist does above a table.
    """
    height, width = depth_mm.shape
    taken = np.zeros(height * width, np.bool_)
    image = np.zeros(height * width, np.uint16)
    best = Blob(np.empty(0, np.int32), np.empty((0, 3)), np.empty(0, np.uint8), 0.0)
    best_weight = 0.0
    blobs = [(best, best_weight)]
    for row in range(height):
        for column in range(width):
            z = depth_mm[row, column] * 0.001
            pixel = row * width + column
            if z == 0 or taken[pixel] or not _contains(volume, unproject(intrinsics, column, row, z)):
                continue
            blob = flood(depth_mm, intrinsics, pixel, volume, taken)
            weight = _weight_near(blob.points, volume.center)
            if weight > best_weight:
                best = blob
                best_weight = weight
            if blob.area > _SMALLEST_FRAGMENT_SQUARE_METRES:
                blobs.append((blob, weight))
    for blob, weight in blobs[1:]:
        is_fragment = blob.kinds.max() < ROOT
        if is_fragment or weight >= rival_share * best_weight:
            _copy_pixels(blob, depth_mm, image)
    _copy_pixels(best, depth_mm, image)
    return best, image.reshape(height, width)


@helper
def _weight_near(points: Array, center: Vector) -> float:
    """Counts a sample of the points (n, 3), each for less the farther it is from `center`."""
    weight = 0.0
    for i in range(0, len(points), _WEIGHT_STRIDE):
        squared = squared_distance((points[i, 0], points[i, 1], points[i, 2]), center)
        weight += 1 / (1 + squared / _FALLOFF_METRES**2) ** 2
    return weight


@helper
def _copy_pixels(blob: Blob, depth_mm: Array, flat_image: Array) -> None:
    flat_mm = depth_mm.reshape(-1)
    for pixel in blob.pixels:
        flat_image[pixel] = flat_mm[pixel]


@kernel
def _centroid(blob: Blob, least_kind: int, around: Vector, radius: float) -> tuple[Vector, float]:
    """Returns the mean of the points of at least this kind within `radius` of `around`, and their RMS spread."""
    sum_x = sum_y = sum_z = 0.0
    sum_squares = 0.0
    count = 0.0
    for i in range(len(blob.points)):
        x, y, z = blob.points[i, 0], blob.points[i, 1], blob.points[i, 2]
        if blob.kinds[i] >= least_kind and squared_distance((x, y, z), around) <= radius**2:
            sum_x += x
            sum_y += y
            sum_z += z
            sum_squares = sum_squares + x * x + y * y + z * z
            count += 1
    count = max(count, 1.0)
    x, y, z = sum_x / count, sum_y / count, sum_z / count
    variance = sum_squares / count - x * x - y * y - z * z
    return (x, y, z), math.sqrt(max(variance, 0.0))


@kernel
def _farthest_point(blob: Blob, start: Vector) -> Vector:
    best = 0
    best_squared = 0.0
    for i in range(len(blob.points)):
        squared = squared_distance(blob.points[i], start)
        if squared > best_squared:
            best = i
            best_squared = squared
    return blob.points[best, 0], blob.points[best, 1], blob.points[best, 2]


@kernel
def limb_end(blob: Blob) -> tuple[Vector, float]:
    """Returns the middle of the hand-sized piece farthest from the blob's roots, and the roots' RMS spread, in metres.

    An arm has one narrow root. A table, a wall or the middle of an arm has roots that lie far apart.
    """
    if blob.kinds.max() == ROOT:
        root, root_spread = _centroid(blob, ROOT, _ORIGIN, math.inf)
    else:
        # The arm fades out, as in a black sleeve. Fingers pull the outline's middle toward their end.
        outline_middle, _ = _centroid(blob, OUTLINE, _ORIGIN, math.inf)
        root = _farthest_point(blob, outline_middle)
        root_spread = 0.0
    tip = _farthest_point(blob, root)
    hand_middle, _ = _centroid(blob, INNER, tip, _HAND_REACH_METRES)
    return hand_middle, root_spread
