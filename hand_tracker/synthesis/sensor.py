"""What a depth sensor does to a clean render."""

from typing import NamedTuple

import numpy as np

from hand_tracker.arrays import Array
from hand_tracker.compiled import helper, kernel

_EDGE = 0.02  # a step in depth, in metres, that the sensor treats as an edge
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


KINECT_SENSOR = Sensor(wobble=0.5, fattening=0.5, dropout=0.15, blur=0.012, noise=0.001, step_at_one_metre=0.00285)


def random_sensor(rng: np.random.Generator) -> Sensor:
    """Structured light or time of flight, good or poor."""
    wobble, fattening, dropout, blur, noise = rng.random(5).tolist()
    if rng.random() < 0.5:
        return Sensor(0.4 * wobble, fattening, 0.2 * dropout**2, 0.008 + 0.02 * blur, 0.0012 * noise, 0.00285)
    return Sensor(0.25 * wobble, 0.3 * fattening**2, 0.5 * dropout**3, 0.035 * blur, 0.0003 + 0.002 * noise, 0.0)


@helper
def _at(depth: Array, row: int, column: int) -> float:
    return float(depth[min(max(row, 0), depth.shape[0] - 1), min(max(column, 0), depth.shape[1] - 1)])


@kernel
def sense(depth: Array, sensor: Sensor, seed: int) -> Array:
    """Float32 metres to the uint16 millimetres that the sensor reports; 0 is no reading in both."""
    np.random.seed(seed)  # noqa: NPY002 (Numba's own state, one for each thread)
    height, width = depth.shape
    ragged = np.zeros_like(depth)
    for top in range(0, height, 2):  # faults come in clumps
        for left in range(0, width, 2):
            if max(_at(depth, top - 1, left - 1), _at(depth, top + 2, left + 2), _at(depth, top, left)) == 0:
                if max(_at(depth, top - 1, left + 2), _at(depth, top + 2, left - 1)) == 0:
                    continue
            down, right = round(sensor.wobble * _normal()), round(sensor.wobble * _normal())
            fatten, drop = _uniform() < sensor.fattening, _uniform() < sensor.dropout
            for row in range(top, min(top + 2, height)):
                for column in range(left, min(left + 2, width)):
                    ragged[row, column] = _edge_reading(depth, row + down, column + right, fatten, drop)
    reading = np.zeros((height, width), np.uint16)
    for row in range(height):
        for column in range(width):
            if ragged[row, column] > 0:
                z = _blurred(ragged, row, column, sensor.blur) + sensor.noise * _normal()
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
def _blurred(depth: Array, row: int, column: int, limit: float) -> float:
    z, total, count = depth[row, column], 0.0, 0
    for down in range(-1, 2):
        for right in range(-1, 2):
            other = _at(depth, row + down, column + right)
            if abs(other - z) <= limit:
                total, count = total + other, count + 1
    return total / count
