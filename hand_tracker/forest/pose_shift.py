"""GHand's mean shift in six dimensions: Epanechnikov kernel, seeded from a uniform grid.

A vote is a column of (8, n) float32: position, unit quaternion (x, y, z, w) and weight. Rotations are compared by
the angle between them, so q and -q are one rotation and nothing wraps around at 180 degrees.
"""

import math

import numpy as np

from hand_tracker.arrays import Array
from hand_tracker.compiled import helper, kernel

_MOST_STEPS = 6
_ONE, _ZERO = np.float32(1), np.float32(0)


@helper
def _cell(votes: Array, i: int, bandwidth: float, angular_bandwidth: float) -> int:
    """The number of the grid cell, two bandwidths wide, that holds a vote."""
    cell, sign = 0, math.copysign(1.0, votes[6, i])
    for k in range(6):
        scaled = votes[k, i] / bandwidth if k < 3 else sign * 2 * votes[k, i] / angular_bandwidth
        cell = cell * 256 + min(max(math.floor(scaled / 2) + 128, 0), 255)
    return cell


@kernel
def _grid_seeds(votes: Array, count: int, bandwidth: float, angular_bandwidth: float, most: int) -> Array:
    """The centroids (k, 7) of the heaviest cells."""
    cells = np.empty(count, np.int64)
    for i in range(count):
        cells[i] = _cell(votes, i, bandwidth, angular_bandwidth)
    sums, used, last = np.zeros((count, 8), np.float32), 0, -1
    for i in np.argsort(cells):
        used, last = used + (cells[i] != last), cells[i]
        for k in range(7):
            sums[used - 1, k] += votes[7, i] * votes[k, i] * (1 if k < 3 or votes[6, i] >= 0 else -1)
        sums[used - 1, 7] += votes[7, i]
    seeds = np.empty((min(most, used), 7), np.float32)
    for seed in range(len(seeds)):
        heaviest = sums[:used, 7].argmax()
        for k in range(7):
            seeds[seed, k] = sums[heaviest, k] / sums[heaviest, 7]
        sums[heaviest, 7] = 0
    return seeds


@kernel
def _shift(votes: Array, count: int, pose: Array, bandwidth: float, angular_bandwidth: float) -> float:
    """Move `pose` (7,) to the mean of the votes within a bandwidth of it; returns the density where it was."""
    norm = np.float32(math.sqrt(pose[3] ** 2 + pose[4] ** 2 + pose[5] ** 2 + pose[6] ** 2) + 1e-9)
    x, y, z, a, b, c, w = pose[0], pose[1], pose[2], pose[3] / norm, pose[4] / norm, pose[5] / norm, pose[6] / norm
    per_length, per_angle = np.float32(1 / bandwidth**2), np.float32(8 / angular_bandwidth**2)  # angle² ≈ 8 (1 - |q·p|)
    density = total = sum_x = sum_y = sum_z = sum_a = sum_b = sum_c = sum_w = _ZERO
    xs, ys, zs, qa, qb, qc, qw, weights = votes[0], votes[1], votes[2], votes[3], votes[4], votes[5], votes[6], votes[7]
    for i in range(count):
        dx, dy, dz, dot = xs[i] - x, ys[i] - y, zs[i] - z, qa[i] * a + qb[i] * b + qc[i] * c + qw[i] * w
        inside = max(_ONE - (dx * dx + dy * dy + dz * dz) * per_length - (_ONE - abs(dot)) * per_angle, _ZERO)
        weight = weights[i] if inside > 0 else _ZERO
        signed = weight if dot >= 0 else -weight
        density, total = density + weight * inside, total + weight
        sum_x, sum_y, sum_z = sum_x + weight * xs[i], sum_y + weight * ys[i], sum_z + weight * zs[i]
        sum_a, sum_b = sum_a + signed * qa[i], sum_b + signed * qb[i]
        sum_c, sum_w = sum_c + signed * qc[i], sum_w + signed * qw[i]
    if total > 0:
        norm = np.float32(math.sqrt(sum_a**2 + sum_b**2 + sum_c**2 + sum_w**2))
        pose[0], pose[1], pose[2] = sum_x / total, sum_y / total, sum_z / total
        pose[3], pose[4], pose[5], pose[6] = sum_a / norm, sum_b / norm, sum_c / norm, sum_w / norm
    return float(density)


@kernel
def densest_pose(votes: Array, count: int, bandwidth: float, angular_bandwidth: float) -> tuple[Array, float]:
    """The best mode (7,) of the first `count` votes, and its density; the density is 0 if there are none."""
    best, best_density = np.zeros(7, np.float32), 0.0
    best[6] = 1
    for pose in _grid_seeds(votes, count, bandwidth, angular_bandwidth, 4):
        density = 0.0
        for _ in range(_MOST_STEPS):
            density, before = _shift(votes, count, pose, bandwidth, angular_bandwidth), density
            if density <= 1.002 * before:
                break
        if density > best_density:
            best, best_density = pose.copy(), density
    return best, best_density
