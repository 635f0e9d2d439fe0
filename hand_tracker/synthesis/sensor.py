"""What a depth sensor does to a clean render."""

from typing import NamedTuple

import cv2
import numpy as np

from hand_tracker._util.arrays import Array
from hand_tracker._util.compiled import helper, kernel

_EDGE = 0.02  # a step in depth, in metres, that the sensor treats as an edge
_FAR = 99.0
_NEIGHBOURS = ((-1, 0), (1, 0), (0, -1), (0, 1))


class Sensor(NamedTuple):
    """The faults of one sensor."""

    wobble: float
    """Pixels by which a reading lands beside its place."""
    fattening: float
    """Chance that an edge grows by a pixel, as a structured-light sensor's window makes it."""
    dropout: float
    """Chance that an edge pixel has no reading."""
    blur: float
    """Neighbours within this many metres are averaged."""
    noise: float
    """Gaussian, in metres."""
    step_at_one_metre: float
    """Disparity steps, which grow with the square of the depth."""
    webbing: int = 0
    """Gaps up to this many pixels wide are filled in, by a sensor that matches windows."""
    smear: int = 0
    """Further rounds of blurring, as stereo matching has."""
    flying: float = 0.0
    """Metres by which an edge pixel may trail toward the background, as in time of flight."""
    bloat: int = 0
    """Pixels by which every near surface widens, as in stereo matching."""


KINECT_SENSOR = Sensor(wobble=0.5, fattening=0.5, dropout=0.15, blur=0.012, noise=0.001, step_at_one_metre=0.00285)


def random_sensor(rng: np.random.Generator) -> Sensor:
    """Structured light, time of flight or stereo; good or poor."""
    kind, wobble, fattening, dropout, blur, noise, gaps = rng.random(7).tolist()
    if kind < 0.38:
        webbing = int(2.6 * gaps)
        return Sensor(0.4 * wobble, fattening, 0.2 * dropout**2, 0.008 + 0.02 * blur, 0.0012 * noise, 0.00285, webbing)
    if kind < 0.74:
        faults = (0.25 * wobble, 0.5 * fattening**2, 0.5 * dropout**3, 0.035 * blur, 0.0003 + 0.002 * noise)
        return Sensor(*faults, step_at_one_metre=0.0, flying=0.04 * gaps**2)
    webbing, smear = 1 + int(6 * gaps), 1 + int(6 * blur)
    faults = (0.8 * wobble, 0.3 + 0.7 * fattening, 0.2 * dropout, 0.02 + 0.04 * blur, 0.0)
    return Sensor(*faults, step_at_one_metre=0.001, webbing=webbing, smear=smear, bloat=int(3 * noise))


def punch_holes(rng: np.random.Generator, depth: Array, amount: float) -> None:
    """Remove blotches of readings, up to about `amount` of them, as dark or shiny surfaces do."""
    blotches = rng.random((rng.integers(4, 32),) * 2, np.float32)
    depth[cv2.resize(blotches, depth.shape[::-1], interpolation=cv2.INTER_CUBIC) < rng.uniform(0.4, 1) * amount] = 0


def cut_at_border(rng: np.random.Generator, depth: Array, least: float, most: float) -> None:
    """Remove a share of the image from one side, as if it ended there."""
    np.rot90(depth, int(rng.integers(4)))[: round(len(depth) * rng.uniform(least, most))] = 0


def spoil(rng: np.random.Generator, depth: Array) -> None:
    """Often, what sensors make of dark, far or shiny things: holes, loose scraps, or little but noise."""
    if rng.random() < 0.25:  # nothing comes back from steep sides, which leaves a face without its head
        depth *= np.hypot(*np.gradient(depth)) < rng.uniform(0.003, 0.009)
    kind = rng.random()
    if kind < 0.2:
        punch_holes(rng, depth, 0.5)
    elif kind < 0.5:
        side, scraps = len(depth), np.zeros(depth.shape, np.uint8)
        for spread in (0.03, *(0.2,) * rng.integers(4)):
            corners = rng.normal(rng.normal(0.5, spread, 2), rng.uniform(0.05, 0.16, 2), (rng.integers(4, 12), 2))
            cv2.fillConvexPoly(scraps, cv2.convexHull((corners * side).astype(np.int32)), 1)
        depth *= scraps
        if rng.random() < 0.5:
            punch_holes(rng, depth, 0.4)
    if rng.random() < 0.25:
        coarse = rng.standard_normal((len(depth) // rng.integers(1, 4),) * 2, np.float32)
        grain = cv2.resize(coarse, depth.shape[::-1], interpolation=cv2.INTER_NEAREST)
        depth += (depth > 0) * grain * np.float32(0.003 * 7 ** rng.random())
        depth *= rng.random(depth.shape, np.float32) > rng.uniform(-0.4, 0.4)


def sense(depth: Array, sensor: Sensor, seed: int) -> Array:
    """Float32 metres to the uint16 millimetres that the sensor reports; 0 is no reading in both."""
    if sensor.webbing:
        wide, narrow = (np.ones((sensor.webbing + 1 + extra,) * 2, np.uint8) for extra in (sensor.bloat, 0))
        nearest = cv2.erode(np.where(depth > 0, depth, np.float32(_FAR)), wide, anchor=(sensor.bloat // 2,) * 2)
        webbed = cv2.dilate(nearest, narrow, anchor=(sensor.webbing,) * 2)
        depth = np.where(webbed < _FAR, webbed, np.float32(0))
    return _read(depth, sensor, seed)


@helper
def _at(depth: Array, row: int, column: int) -> float:
    return float(depth[min(max(row, 0), depth.shape[0] - 1), min(max(column, 0), depth.shape[1] - 1)])


@kernel
def _read(depth: Array, sensor: Sensor, seed: int) -> Array:
    np.random.seed(seed)  # noqa: NPY002 (Numba's own state, one for each thread)
    height, width = depth.shape
    ragged = np.zeros_like(depth)
    for top in range(0, height, 2):  # faults come in clumps
        for left in range(0, width, 2):
            near = max(_at(depth, top - 1, left - 1), _at(depth, top + 2, left + 2), _at(depth, top, left))
            if max(near, _at(depth, top - 1, left + 2), _at(depth, top + 2, left - 1)) == 0:
                continue
            down, right = round(sensor.wobble * _normal()), round(sensor.wobble * _normal())
            fatten, drop = _uniform() < sensor.fattening, _uniform() < sensor.dropout
            for row in range(top, min(top + 2, height)):
                for column in range(left, min(left + 2, width)):
                    ragged[row, column] = _edge_reading(depth, row + down, column + right, fatten, drop)
    for _ in range(sensor.smear):
        before = ragged.copy()
        for row in range(height):
            for column in range(width):
                if before[row, column] > 0:
                    ragged[row, column] = _blurred(before, row, column, sensor.blur)
    reading = np.zeros((height, width), np.uint16)
    for row in range(height):
        for column in range(width):
            if ragged[row, column] > 0:
                z = _blurred(ragged, row, column, sensor.blur) + sensor.noise * _normal()
                if sensor.flying > 0 and _beside_nothing(ragged, row, column):
                    z += sensor.flying * _uniform() ** 2
                if sensor.step_at_one_metre > 0:
                    z = 1 / (max(round(1 / (z * sensor.step_at_one_metre)), 1) * sensor.step_at_one_metre)
                reading[row, column] = min(round(1000 * z), 65535)
    return reading


@helper
def _uniform() -> float:
    return np.random.random()  # noqa: NPY002


@helper
def _normal() -> float:
    return np.random.standard_normal()  # noqa: NPY002


@helper
def _edge_reading(depth: Array, row: int, column: int, fatten: bool, drop: bool) -> float:
    z = _at(depth, row, column)
    for down, right in _NEIGHBOURS:
        other = _at(depth, row + down, column + right)
        if fatten and other > 0 and (z == 0 or other < z - _EDGE / 2):
            return other
        if drop and not fatten and abs(other - z) > _EDGE:
            return 0.0
    return z


@helper
def _beside_nothing(depth: Array, row: int, column: int) -> bool:
    above, below = _at(depth, row - 1, column), _at(depth, row + 1, column)
    return min(above, below, _at(depth, row, column - 1), _at(depth, row, column + 1)) == 0


@helper
def _blurred(depth: Array, row: int, column: int, limit: float) -> float:
    z, total, count = depth[row, column], 0.0, 0
    for down in range(-1, 2):
        for right in range(-1, 2):
            other = _at(depth, row + down, column + right)
            if abs(other - z) <= limit:
                total, count = total + other, count + 1
    return total / count
