"""What a depth sensor does to a clean render.

A clean depth image is float32 metres (height, width), with 0 where there is no surface.
"""

from typing import NamedTuple

import cv2
import numpy as np

from hand_tracker._util.arrays import Array
from hand_tracker._util.compiled import helper, kernel

_EDGE_STEP_M = 0.02  # The sensor treats a larger step in depth as an edge.
_FAR_M = 99.0  # Stands for no surface, where the nearest surface is sought.
_LARGEST_READING_MM = 65535  # The most that uint16 holds.
_NEIGHBOURS = ((-1, 0), (1, 0), (0, -1), (0, 1))  # As rows down and columns to the right.


class Sensor(NamedTuple):
    """The faults of one sensor."""

    wobble: float
    """Lateral noise: the standard deviation, in pixels, by which a reading lands beside its place."""
    fattening: float
    """The chance that an edge grows by a pixel, as a structured-light sensor's window makes it."""
    dropout: float
    """The chance that an edge pixel has no reading."""
    blur: float
    """Neighbours within this many metres are averaged."""
    noise: float
    """Axial noise: the standard deviation of a reading, in metres."""
    step_at_one_metre: float
    """Disparity quantisation: the metres between readings, which grow with the square of the depth. 0 for none."""
    gap_fill_pixels: int = 0
    """Gaps up to this many pixels wide are filled in, by a sensor that matches windows."""
    smear: int = 0
    """Further rounds of blurring, as stereo matching has."""
    flying: float = 0.0
    """Flying pixels: the metres by which an edge pixel may trail toward the background, as in time of flight."""
    dilation_pixels: int = 0
    """Pixels by which every near surface widens, as in stereo matching. It applies only with `gap_fill_pixels`."""


KINECT_SENSOR = Sensor(wobble=0.5, fattening=0.5, dropout=0.15, blur=0.012, noise=0.001, step_at_one_metre=0.00285)


def random_seed(rng: np.random.Generator) -> int:
    """Draws a seed for the noise of `sense`."""
    return int(rng.integers(2**31))


def random_sensor(rng: np.random.Generator) -> Sensor:
    """Draws a good or poor sensor that works by structured light, time of flight or stereo."""
    # After `kind`, each is how severe a fault is, from 0 to 1.
    kind, wobble, fattening, dropout, blur, noise, gaps = rng.random(7).tolist()
    if kind < 0.38:  # Structured light.
        return Sensor(
            wobble=0.4 * wobble,
            fattening=fattening,
            dropout=0.2 * dropout**2,
            blur=0.008 + 0.02 * blur,
            noise=0.0012 * noise,
            step_at_one_metre=KINECT_SENSOR.step_at_one_metre,
            gap_fill_pixels=int(2.6 * gaps),
        )
    if kind < 0.74:  # Time of flight.
        return Sensor(
            wobble=0.25 * wobble,
            fattening=0.5 * fattening**2,
            dropout=0.5 * dropout**3,
            blur=0.035 * blur,
            noise=0.0003 + 0.002 * noise,
            step_at_one_metre=0.0,
            flying=0.04 * gaps**2,
        )
    return Sensor(  # Stereo.
        wobble=0.8 * wobble,
        fattening=0.3 + 0.7 * fattening,
        dropout=0.2 * dropout,
        blur=0.02 + 0.04 * blur,
        noise=0.0,
        step_at_one_metre=0.001,
        gap_fill_pixels=1 + int(6 * gaps),
        smear=1 + int(6 * blur),
        dilation_pixels=int(3 * noise),
    )


def punch_holes(rng: np.random.Generator, depth: Array, amount: float) -> None:
    """Removes blotches of readings in place, up to a share of about `amount`, as dark or shiny surfaces do."""
    height, width = depth.shape
    cells = rng.integers(4, 32)
    coarse_field = rng.random((cells, cells), np.float32)
    smooth_field = cv2.resize(coarse_field, (width, height), interpolation=cv2.INTER_CUBIC)
    threshold = rng.uniform(0.4, 1) * amount
    depth[smooth_field < threshold] = 0


def cut_at_border(rng: np.random.Generator, depth: Array, least: float, most: float) -> None:
    """Removes a share from `least` to `most` of a square image in place, from one side, as if it ended there."""
    rotated_view = np.rot90(depth, int(rng.integers(4)))
    rows = round(len(depth) * rng.uniform(least, most))
    rotated_view[:rows] = 0


def degrade(rng: np.random.Generator, depth: Array) -> None:
    """Often turns a square image, in place, into what sensors make of dark, far or shiny things.

    That is holes, loose scraps, or little but noise.
    """
    if rng.random() < 0.25:
        _drop_steep_surfaces(rng, depth)
    kind = rng.random()
    if kind < 0.2:
        punch_holes(rng, depth, amount=0.5)
    elif kind < 0.5:
        _keep_only_scraps(rng, depth)
        if rng.random() < 0.5:
            punch_holes(rng, depth, amount=0.4)
    if rng.random() < 0.25:
        _add_speckle(rng, depth)


def _drop_steep_surfaces(rng: np.random.Generator, depth: Array) -> None:
    """Removes the readings of steep sides, from which nothing comes back. That leaves a face without its head."""
    metres_per_pixel = np.hypot(*np.gradient(depth))
    depth[metres_per_pixel >= rng.uniform(0.003, 0.009)] = 0


def _keep_only_scraps(rng: np.random.Generator, depth: Array) -> None:
    """Removes all but a convex scrap near the middle of the image, and up to three more further out."""
    side = len(depth)
    scraps = np.zeros(depth.shape, np.uint8)
    outer_scraps = int(rng.integers(4))
    center_deviations = [0.03] + [0.2] * outer_scraps  # These and the sizes below are shares of the image's side.
    for center_deviation in center_deviations:
        center = rng.normal(0.5, center_deviation, 2)
        size = rng.uniform(0.05, 0.16, 2)
        corner_count = rng.integers(4, 12)
        corners = rng.normal(center, size, (corner_count, 2))
        cv2.fillConvexPoly(scraps, cv2.convexHull((corners * side).astype(np.int32)), 1)
    depth[scraps == 0] = 0


def _add_speckle(rng: np.random.Generator, depth: Array) -> None:
    """Adds strong noise in grains of 1 to 3 pixels, and half of the time removes single readings too."""
    height, width = depth.shape
    cells = height // rng.integers(1, 4)
    coarse_noise = rng.standard_normal((cells, cells), np.float32)
    noise = cv2.resize(coarse_noise, (width, height), interpolation=cv2.INTER_NEAREST)
    deviation_m = np.float32(0.003 * 7 ** rng.random())  # Log-uniform, from 3 to 21 mm.
    np.add(depth, noise * deviation_m, out=depth, where=depth > 0)

    pixel_draws = rng.random(depth.shape, np.float32)
    dropped_share = rng.uniform(-0.4, 0.4)  # Nothing is dropped if this is negative.
    depth[pixel_draws <= dropped_share] = 0


def sense(depth: Array, sensor: Sensor, seed: int) -> Array:
    """Turns a clean image in float32 metres into the uint16 millimetres that the sensor reports; 0 is no reading."""
    if sensor.gap_fill_pixels:
        depth = _close_gaps(depth, sensor.gap_fill_pixels, sensor.dilation_pixels)
    return _read(depth, sensor, seed)


def _close_gaps(depth: Array, gap_pixels: int, widening_pixels: int) -> Array:
    """Applies a morphological closing to the near surfaces, which grow by `widening_pixels` more than they shrink."""
    shrinking_side = gap_pixels + 1
    growing_side = shrinking_side + widening_pixels
    growing_anchor = (widening_pixels // 2, widening_pixels // 2)
    far_where_empty = np.where(depth > 0, depth, np.float32(_FAR_M))
    # Erosion takes the least depth in each window, so it is what grows a near surface.
    grown = cv2.erode(far_where_empty, np.ones((growing_side, growing_side), np.uint8), anchor=growing_anchor)
    closed = cv2.dilate(grown, np.ones((shrinking_side, shrinking_side), np.uint8), anchor=(gap_pixels, gap_pixels))
    return np.where(closed < _FAR_M, closed, np.float32(0))


@kernel
def _read(depth: Array, sensor: Sensor, seed: int) -> Array:
    """Applies all faults but gap filling and dilation to a clean image, and returns uint16 millimetres."""
    np.random.seed(seed)  # noqa: NPY002 (Numba's own state, one for each thread)
    ragged = _with_ragged_edges(depth, sensor)
    for _ in range(sensor.smear):
        _blur_in_place(ragged, sensor.blur)

    height, width = depth.shape
    depth_mm = np.zeros((height, width), np.uint16)
    for row in range(height):
        for column in range(width):
            if ragged[row, column] > 0:
                z = _blurred(ragged, row, column, sensor.blur) + sensor.noise * _normal()
                if sensor.flying > 0 and _is_beside_hole(ragged, row, column):
                    z += sensor.flying * _uniform() ** 2
                if sensor.step_at_one_metre > 0:
                    disparity_steps = max(round(1 / (z * sensor.step_at_one_metre)), 1)
                    z = 1 / (disparity_steps * sensor.step_at_one_metre)
                depth_mm[row, column] = min(round(1000 * z), _LARGEST_READING_MM)
    return depth_mm


@kernel
def _with_ragged_edges(depth: Array, sensor: Sensor) -> Array:
    """Returns a clean image with `wobble`, `fattening` and `dropout`. These faults come in blocks of 2 by 2 pixels."""
    height, width = depth.shape
    ragged = np.zeros_like(depth)
    for top in range(0, height, 2):
        for left in range(0, width, 2):
            if _is_block_empty(depth, top, left):
                continue
            rows_down = round(sensor.wobble * _normal())
            columns_right = round(sensor.wobble * _normal())
            fatten = _uniform() < sensor.fattening
            drop = _uniform() < sensor.dropout
            for row in range(top, min(top + 2, height)):
                for column in range(left, min(left + 2, width)):
                    ragged[row, column] = _edge_reading(depth, row + rows_down, column + columns_right, fatten, drop)
    return ragged


@kernel
def _blur_in_place(depth: Array, limit: float) -> None:
    """Replaces each reading of a float32 image by the mean of those about it that are within `limit` metres."""
    height, width = depth.shape
    before = depth.copy()
    for row in range(height):
        for column in range(width):
            if before[row, column] > 0:
                depth[row, column] = _blurred(before, row, column, limit)


@helper
def _at(depth: Array, row: int, column: int) -> float:
    """Returns the depth at a pixel. Beyond the image, its edge is repeated."""
    row = min(max(row, 0), depth.shape[0] - 1)
    column = min(max(column, 0), depth.shape[1] - 1)
    return float(depth[row, column])


@helper
def _uniform() -> float:
    return np.random.random()  # noqa: NPY002


@helper
def _normal() -> float:
    return np.random.standard_normal()  # noqa: NPY002


@helper
def _is_block_empty(depth: Array, top: int, left: int) -> bool:
    """Tells whether there is no surface at a 2 by 2 block's first pixel, nor at the four pixels off its corners."""
    above = max(_at(depth, top - 1, left - 1), _at(depth, top - 1, left + 2))
    below = max(_at(depth, top + 2, left - 1), _at(depth, top + 2, left + 2))
    return max(above, below, _at(depth, top, left)) == 0


@helper
def _edge_reading(depth: Array, row: int, column: int, fatten: bool, drop: bool) -> float:
    """Returns a pixel's depth. At an edge, `fatten` gives a nearer neighbour's instead, or else `drop` gives 0."""
    z = _at(depth, row, column)
    for down, right in _NEIGHBOURS:
        neighbour = _at(depth, row + down, column + right)
        if fatten and neighbour > 0 and (z == 0 or neighbour < z - _EDGE_STEP_M / 2):
            return neighbour
        if drop and not fatten and abs(neighbour - z) > _EDGE_STEP_M:
            return 0.0
    return z


@helper
def _is_beside_hole(depth: Array, row: int, column: int) -> bool:
    """Tells whether one of a pixel's four neighbours has no reading."""
    above = _at(depth, row - 1, column)
    below = _at(depth, row + 1, column)
    left = _at(depth, row, column - 1)
    right = _at(depth, row, column + 1)
    return min(above, below, left, right) == 0


@helper
def _blurred(depth: Array, row: int, column: int, limit: float) -> float:
    """Returns the mean of the 3 by 3 pixels about this one, without those that differ from it by over `limit`."""
    z = depth[row, column]
    total = 0.0
    count = 0
    for down in range(-1, 2):
        for right in range(-1, 2):
            neighbour = _at(depth, row + down, column + right)
            if abs(neighbour - z) <= limit:
                total += neighbour
                count += 1
    return total / count
