"""GHand's mean shift in six dimensions: Epanechnikov kernel, seeded from a uniform grid.

A vote is a column of (8, n) float32: position, unit quaternion (x, y, z, w) and weight. Rotations are compared by
the angle between them, so q and -q are one rotation and nothing wraps around at 180 degrees. Sums are float64, so
that the order of adding, which differs on a GPU, does not show.
"""

import math

import numpy as np

from hand_tracker._util.arrays import Array
from hand_tracker._util.compiled import helper, kernel

SEEDS, MOST_STEPS, SUMS = 4, 6, 9
VOTE_BITS = 21
"""A key holds a vote's number in this many low bits, and its cell above them."""

Bandwidths = tuple[float, float]
"""In metres, and in radians."""


@helper
def cell_key(votes: Array, i: int, bandwidths: Bandwidths) -> int:
    """Sorted keys group the votes by their cells, which are two bandwidths wide."""
    cell, sign = 0, 1.0 if votes[6, i] >= 0 else -1.0
    for k in range(6):
        scale = 1 / (2 * bandwidths[0]) if k < 3 else sign / bandwidths[1]
        cell = cell * 128 + min(max(int(math.floor(scale * np.float64(votes[k, i]))) + 64, 0), 127)  # noqa: RUF046
    return (cell << VOTE_BITS) + i


@helper
def starts_cell(keys: Array, i: int) -> bool:
    """Whether a sorted key is the first of its cell."""
    return i == 0 or bool(keys[i] >> VOTE_BITS != keys[i - 1] >> VOTE_BITS)


@helper
def cell_weight(votes: Array, keys: Array) -> float:
    """Of the votes that `keys` name."""
    weight = 0.0
    for n in range(len(keys)):
        weight += np.float64(votes[7, keys[n] % (1 << VOTE_BITS)])
    return weight


@helper
def start_at_centroid(climb: Array, votes: Array, keys: Array) -> None:
    """Begin a climb (9,): a pose, its density, and whether it still moves."""
    for k in range(7):
        total = 0.0
        for n in range(len(keys)):
            i = keys[n] % (1 << VOTE_BITS)
            total += np.float64(votes[7, i]) * np.float64(votes[k, i]) * (1 if k < 3 or votes[6, i] >= 0 else -1)
        climb[k] = total
    _normalize(climb, climb, cell_weight(votes, keys))
    climb[7], climb[8] = 0.0, 1.0


@helper
def window_sums(votes: Array, first: int, stop: int, climb: Array, bandwidths: Bandwidths, sums: Array) -> None:
    """Fill `sums` (9,) from those of some votes that lie within a bandwidth: their poses, weight and density."""
    x, y, z, a, b, c, w = climb[0], climb[1], climb[2], climb[3], climb[4], climb[5], climb[6]
    per_length, per_angle = 1 / bandwidths[0] ** 2, 8 / bandwidths[1] ** 2  # angle² ≈ 8 (1 - |q·p|)
    density = total = sum_x = sum_y = sum_z = sum_a = sum_b = sum_c = sum_w = 0.0
    own = votes[:, first:stop]
    for i in range(stop - first):
        vx, vy, vz, mass = np.float64(own[0, i]), np.float64(own[1, i]), np.float64(own[2, i]), np.float64(own[7, i])
        qa, qb, qc, qw = np.float64(own[3, i]), np.float64(own[4, i]), np.float64(own[5, i]), np.float64(own[6, i])
        dot = qa * a + qb * b + qc * c + qw * w
        inside = 1 - ((vx - x) ** 2 + (vy - y) ** 2 + (vz - z) ** 2) * per_length - (1 - abs(dot)) * per_angle
        weight = mass if inside > 0 else 0.0
        signed = weight if dot >= 0 else -weight
        density, total = density + weight * inside, total + weight
        sum_x, sum_y, sum_z = sum_x + weight * vx, sum_y + weight * vy, sum_z + weight * vz
        sum_a, sum_b, sum_c, sum_w = sum_a + signed * qa, sum_b + signed * qb, sum_c + signed * qc, sum_w + signed * qw
    sums[0], sums[1], sums[2], sums[3], sums[4] = sum_x, sum_y, sum_z, sum_a, sum_b
    sums[5], sums[6], sums[7], sums[8] = sum_c, sum_w, total, density


@helper
def shift(climb: Array, sums: Array) -> None:
    """One step, from the `window_sums` of all the votes."""
    if sums[7] > 0:
        _normalize(climb, sums, sums[7])
    climb[7], climb[8] = sums[8], sums[8] > 1.002 * climb[7]


@helper
def _normalize(pose: Array, sums: Array, weight: float) -> None:
    norm = math.sqrt(sums[3] ** 2 + sums[4] ** 2 + sums[5] ** 2 + sums[6] ** 2) + 1e-30
    for k in range(7):
        pose[k] = sums[k] / (weight if k < 3 else norm)


@helper
def take_densest(climbs: Array, mode: Array) -> None:
    """Fill `mode` (8,) with the best pose and its density; of climbs that end at one mode, the first."""
    for k in range(8):
        mode[k] = k == 6
    for seed in range(len(climbs)):
        if climbs[seed, 7] > (1 + 1e-9) * mode[7]:
            for k in range(8):
                mode[k] = climbs[seed, k]


@kernel
def densest_pose(votes: Array, count: int, bandwidths: Bandwidths) -> Array:
    """The best mode (8,) of the first `count` votes: a pose and its density, which is 0 if there are none."""
    keys = np.sort(np.array([cell_key(votes, i, bandwidths) for i in range(count)]))
    starts = np.array([i for i in range(count + 1) if i == count or starts_cell(keys, i)])
    weights = np.array([cell_weight(votes, keys[starts[c] : starts[c + 1]]) for c in range(len(starts) - 1)])
    climbs, sums, mode = np.zeros((min(SEEDS, len(weights)), SUMS)), np.empty(SUMS), np.empty(8)
    for climb in climbs:
        cell = weights.argmax()
        weights[cell] = 0
        start_at_centroid(climb, votes, keys[starts[cell] : starts[cell + 1]])
        for _ in range(MOST_STEPS):
            if climb[8]:
                window_sums(votes, 0, count, climb, bandwidths, sums)
                shift(climb, sums)
    take_densest(climbs, mode)
    return mode
