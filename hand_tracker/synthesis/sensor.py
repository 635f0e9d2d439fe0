"""What a depth sensor does to a clean render.

A clean depth image is float32 metres (height, width), with 0 where there is no surface.
"""

import math
from functools import cache
from typing import NamedTuple

import cv2
import numpy as np

from hand_tracker._util.arrays import Array
from hand_tracker._util.compiled import helper, kernel

_EDGE_STEP_M = 0.02  # The sensor treats a larger step in depth as an edge.
_FAR_M = np.float32(99.0)  # Stands for no surface, where the nearest surface is sought.
_LARGEST_READING_MM = 65535  # The most that uint16 holds.
_NOISE_TABLE_SIZE = 2**22
_INTERPOLATION_GAIN = np.float32(1.4)  # Makes up for the variance that interpolating noise takes away.
_CROSS = cv2.getStructuringElement(cv2.MORPH_CROSS, (3, 3))


class Sensor(NamedTuple):
    """The faults of one sensor. With the defaults it has none."""

    wobble: float = 0.0
    """Lateral noise: the standard deviation, in pixels, by which a reading lands beside its place."""
    fattening: float = 0.0
    """The chance that an edge grows by a pixel, as a structured-light sensor's window makes it."""
    dropout: float = 0.0
    """The chance that an edge pixel has no reading."""
    blur: float = 0.0
    """Neighbours within this many metres are averaged."""
    noise: float = 0.0
    """Axial noise: the standard deviation of a reading, in metres."""
    step_at_one_metre: float = 0.0
    """Disparity quantisation: the metres between readings, which grow with the square of the depth. 0 for none."""
    gap_fill_pixels: int = 0
    """Gaps up to this many pixels wide are filled in, by a sensor that matches windows."""
    smear: int = 0
    """Further rounds of blurring, as stereo matching has."""
    flying: float = 0.0
    """Flying pixels: the metres by which an edge pixel may trail toward the background, as in time of flight."""
    dilation_pixels: int = 0
    """Pixels by which every near surface widens, as in stereo matching."""
    thinnest_pixels: int = 0
    """What is no wider than this gives no reading of its own, as a distant fingertip does."""
    waviness: float = 0.0
    """The standard deviation, in metres, of smooth waves on every surface."""
    shadow: float = 0.0
    """The baseline to the projector or the second lens times the focal length, in metre pixels."""


KINECT_SENSOR = Sensor(wobble=0.5, fattening=0.5, dropout=0.15, blur=0.012, noise=0.001, step_at_one_metre=0.00285)


def random_seed(rng: np.random.Generator) -> int:
    """Draws a seed for the noise of `sense`."""
    return int(rng.integers(2**31))


def random_sensor(rng: np.random.Generator, focal_length: float, fineness: float = 1.0) -> Sensor:
    """Draws a good or poor sensor that works by structured light, time of flight or stereo.

    `focal_length` is the render's, in pixels. `fineness` is the sensor's own pixel as a share of the render's.
    """
    # After `kind`, each is how severe a fault is, from 0 to 1.
    kind, wobble, fattening, dropout, blur, noise, gaps, waves, thinning = rng.random(9).tolist()
    if kind < 0.37:  # Structured light.
        return Sensor(
            wobble=(0.1 + 0.5 * wobble**1.5) * fineness,
            fattening=fattening**2 * fineness,
            dropout=0.6 * dropout**3 * fineness,
            blur=0.008 + 0.025 * blur,
            noise=0.0003 + 0.0017 * noise**2,
            step_at_one_metre=rng.choice((0.001, KINECT_SENSOR.step_at_one_metre, KINECT_SENSOR.step_at_one_metre)),
            gap_fill_pixels=int(3.5 * gaps * fineness),
            smear=int(2.5 * blur * fineness),
            thinnest_pixels=int(3.3 * thinning**3 * fineness),
            waviness=0.0015 * waves**2,
            shadow=rng.uniform(0, 0.08) * focal_length,
        )
    if kind < 0.73:  # Time of flight.
        return Sensor(
            wobble=0.25 * wobble,
            fattening=rng.choice((0, 0, 1, 0.5 * fattening)),
            dropout=rng.choice((0, 0, 1, 0.5 * dropout)) * (noise < 0.5),
            blur=0.04 * blur,
            noise=0.0004 + 0.0046 * noise**4,
            flying=0.05 * gaps**2,
            smear=int(2.3 * thinning**2),
            waviness=0.0025 * waves**2,
            shadow=rng.uniform(0, 0.02) * focal_length,
        )
    return Sensor(  # Stereo.
        wobble=0.6 * wobble**3,
        fattening=rng.choice((0, 1, fattening)),
        dropout=0.5 * dropout**3,
        blur=0.02 + 0.06 * blur,
        noise=0.0006 * noise,
        step_at_one_metre=rng.uniform(0.0005, 0.002),
        gap_fill_pixels=1 + int(7 * gaps**1.5),
        smear=1 + int(7 * blur * (0.3 + 0.7 * gaps)),
        dilation_pixels=int(3.3 * noise**2),
        thinnest_pixels=int(4.5 * thinning**4),
        waviness=0.0004 + 0.0025 * waves**2,
        shadow=rng.choice((0, 0.05, 0.05, 0.12)) * rng.uniform(0.4, 1) * focal_length,
    )


@cache
def _noise_table() -> Array:
    return np.random.default_rng(0).standard_normal(_NOISE_TABLE_SIZE, np.float32)


def smooth_noise(rng: np.random.Generator, shape: tuple[int, ...], cell_pixels: float) -> Array:
    """Draws a float32 image with a standard deviation of about 1, which varies smoothly within a cell."""
    height, width = shape
    rows = math.ceil(height / cell_pixels)
    columns = math.ceil(width / cell_pixels)
    start = rng.integers(_NOISE_TABLE_SIZE - rows * columns)  # Drawing each value would take most of a render's time.
    cells = _noise_table()[start : start + rows * columns].reshape(rows, columns)
    if cell_pixels == 1:
        return cells
    return cv2.resize(_INTERPOLATION_GAIN * cells, (width, height), interpolation=cv2.INTER_LINEAR)


def sense(depth: Array, sensor: Sensor, seed: int) -> Array:
    """Turns a clean image in float32 metres into the uint16 millimetres that the sensor reports; 0 is no reading."""
    if depth.size == 0:  # OpenCV refuses it.
        return np.zeros(depth.shape, np.uint16)
    rng = np.random.default_rng(seed)
    depth = _as_matched(np.where(depth > 0, depth, _FAR_M), sensor)
    if sensor.shadow:
        _cast_shadows(depth, sensor.shadow)
    height, width = depth.shape
    block_noise = smooth_noise(rng, (2 * (height + 1), width // 2 + 1), cell_pixels=1)
    depth = _with_ragged_edges(depth, cv2.erode(depth, _CROSS), cv2.dilate(depth, _CROSS), sensor, block_noise)
    for round_number in range(sensor.smear + 1):
        reach = 1 + round_number // 2
        depth = _blurred(
            cv2.copyMakeBorder(depth, reach, reach, reach, reach, cv2.BORDER_REPLICATE), reach, sensor.blur
        )

    errors = np.float32(sensor.noise) * smooth_noise(rng, depth.shape, cell_pixels=1)
    if sensor.waviness:
        errors += np.float32(sensor.waviness) * smooth_noise(rng, depth.shape, cell_pixels=rng.uniform(2, 10))
    if sensor.flying:
        step_behind = np.minimum(cv2.dilate(depth, _CROSS) - depth, np.float32(sensor.flying))
        share = np.minimum(0.3 * smooth_noise(rng, depth.shape, cell_pixels=1) ** 2, 1)
        errors += step_behind * share * (step_behind >= min(sensor.flying, _EDGE_STEP_M) * 0.99)
    return _readings(depth, errors, sensor.step_at_one_metre)


def _as_matched(depth: Array, sensor: Sensor) -> Array:
    """Applies what matching windows does to near surfaces: thin ones vanish, gaps close, and all grow.

    Erosion takes the least depth in each window, so it is what grows a near surface.
    """
    if sensor.thinnest_pixels:
        depth = _grown(-_grown(-depth, sensor.thinnest_pixels), sensor.thinnest_pixels, backward=True)
    if sensor.gap_fill_pixels:
        depth = -_grown(-_grown(depth, sensor.gap_fill_pixels), sensor.gap_fill_pixels, backward=True)
    if sensor.dilation_pixels:
        depth = _grown(depth, sensor.dilation_pixels)
    return depth


def _grown(depth: Array, pixels: int, backward: bool = False) -> Array:
    """Widens near surfaces by `pixels` in all. An odd pixel goes to the other side if `backward`."""
    side = pixels + 1
    window = np.ones((side, side), np.uint8)
    if pixels > 2:
        window[::pixels, ::pixels] = 0  # Rounds its corners.
    anchor = (pixels + backward) // 2
    return cv2.erode(depth, window, anchor=(anchor, anchor))


@kernel
def _cast_shadows(depth: Array, shadow: float) -> None:
    """Sets to `_FAR_M`, in place, the pixels that a nearer surface hides from a second viewpoint to the left."""
    for row in range(depth.shape[0]):
        farthest_seen = -np.inf  # As a column of the second viewpoint's image.
        for column in range(depth.shape[1]):
            if depth[row, column] < _FAR_M:
                seen_at = column + shadow / depth[row, column]
                if seen_at < farthest_seen - 1:
                    depth[row, column] = _FAR_M
                farthest_seen = max(farthest_seen, seen_at)


@kernel
def _with_ragged_edges(depth: Array, nearest: Array, farthest: Array, sensor: Sensor, block_noise: Array) -> Array:
    """Returns an image with `wobble`, `fattening` and `dropout`. These faults come in blocks of 2 by 2 pixels.

    `nearest` and `farthest` are the extremes among each pixel and its neighbours. `block_noise` is standard normal,
    with four rows for each row of blocks.
    """
    height, width = depth.shape
    ragged = depth.copy()
    for top in range(0, height, 2):
        for left in range(0, width, 2):
            if nearest[top, left] == _FAR_M and nearest[min(top + 1, height - 1), min(left + 1, width - 1)] == _FAR_M:
                continue
            rows_down = int(np.rint(sensor.wobble * block_noise[2 * top, left // 2]))
            columns_right = int(np.rint(sensor.wobble * block_noise[2 * top + 1, left // 2]))
            fatten = _uniform(block_noise[2 * top + 2, left // 2]) < sensor.fattening
            drop = _uniform(block_noise[2 * top + 3, left // 2]) < sensor.dropout
            for row in range(top, min(top + 2, height)):
                source_row = min(max(row + rows_down, 0), height - 1)
                for column in range(left, min(left + 2, width)):
                    source = (source_row, min(max(column + columns_right, 0), width - 1))
                    z = depth[source]
                    if fatten and nearest[source] < z - _EDGE_STEP_M / 2:
                        z = nearest[source]
                    elif drop and not fatten and max(farthest[source] - z, z - nearest[source]) > _EDGE_STEP_M:
                        z = _FAR_M
                    ragged[row, column] = z
    return ragged


@helper
def _uniform(normal: float) -> float:
    """Returns a number from 0 to 1, made of the far digits of a normally distributed one."""
    scaled = 1000.0 * normal
    return float(scaled - np.floor(scaled))


@kernel
def _blurred(padded: Array, reach: int, limit: float) -> Array:
    """Averages each pixel with the eight that are `reach` away, but not with those that differ by over `limit`.

    The image comes with a border of `reach` pixels, and is returned without it.
    """
    height = padded.shape[0] - 2 * reach
    width = padded.shape[1] - 2 * reach
    blurred = np.empty((height, width), np.float32)
    totals = np.empty(width, np.float32)
    counts = np.empty(width, np.float32)
    for row in range(height):
        middles = padded[row + reach, reach:]
        totals[:] = 0
        counts[:] = 0
        for down in range(3):
            for right in range(3):
                neighbours = padded[row + down * reach, right * reach :]
                for column in range(width):  # Branch-free, so that the loop vectorises.
                    difference = neighbours[column] - middles[column]
                    weight = np.float32(abs(difference) <= np.float32(limit))
                    totals[column] += weight * difference
                    counts[column] += weight
        for column in range(width):
            blurred[row, column] = middles[column] + totals[column] / counts[column]
    return blurred


@kernel
def _readings(depth: Array, errors: Array, step_at_one_metre: float) -> Array:
    """Adds the errors, quantises the disparity, and returns uint16 millimetres."""
    height, width = depth.shape
    depth_mm = np.empty((height, width), np.uint16)
    for row in range(height):
        for column in range(width):
            z = depth[row, column] + errors[row, column]
            if step_at_one_metre > 0:
                disparity_steps = max(np.rint(1 / (z * step_at_one_metre)), 1)
                z = 1 / (disparity_steps * step_at_one_metre)
            reading_mm = min(max(np.rint(1000 * z), 0), _LARGEST_READING_MM)
            depth_mm[row, column] = np.int32(reading_mm) if depth[row, column] < _FAR_M else 0
    return depth_mm
