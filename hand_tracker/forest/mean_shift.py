"""Modes of weighted votes in 3D."""

import numpy as np

from hand_tracker._util.arrays import Array, Scalar
from hand_tracker._util.compiled import helper, kernel

_MOST_STEPS = 8
_ZERO, _ONE = np.float32(0), np.float32(1)


@helper
def _closeness(dx: Scalar, dy: Scalar, dz: Scalar, per_support: Scalar) -> Scalar:
    """(1 - d²/8b²)⁴: within 8% of the peak of a Gaussian of deviation b, and with no exponential to compute."""
    near = max(_ONE - (dx * dx + dy * dy + dz * dz) * per_support, _ZERO)
    return (near * near) * (near * near)


@kernel
def find_modes(votes: Array, count: int, bandwidth: float, modes: Array, scores: Array) -> None:
    """Mean shift over the first `count` of `votes`, float32 (4, n): x, y, z and weight.

    Fills `modes` (k, 3) and their densities `scores` (k,), best first; the score is 0 where modes run out.
    Each climb starts from the heaviest vote that no earlier climb came near.
    """
    xs, ys, zs, weights = votes[0], votes[1], votes[2], votes[3]
    unexplained = weights[:count].copy()
    per_support = np.float32(1 / (8 * bandwidth**2))
    modes[:], scores[:] = 0, 0
    for _ in range(len(scores) + 2):
        seed, heaviest = -1, _ZERO
        for i in range(count):
            if unexplained[i] > heaviest:
                seed, heaviest = i, unexplained[i]
        if seed < 0:
            break
        x, y, z, density = xs[seed], ys[seed], zs[seed], _ZERO
        for _ in range(_MOST_STEPS):
            move_x = move_y = move_z = density = _ZERO
            for i in range(count):
                dx, dy, dz = xs[i] - x, ys[i] - y, zs[i] - z
                weight = weights[i] * _closeness(dx, dy, dz, per_support)
                move_x, move_y, move_z = move_x + weight * dx, move_y + weight * dy, move_z + weight * dz
                density += weight
            x, y, z = x + move_x / density, y + move_y / density, z + move_z / density
            if move_x**2 + move_y**2 + move_z**2 < (0.04 * bandwidth * density) ** 2:
                break
        start_x, start_y, start_z = xs[seed], ys[seed], zs[seed]
        for i in range(count):
            near_mode = _closeness(xs[i] - x, ys[i] - y, zs[i] - z, per_support)
            near_start = _closeness(xs[i] - start_x, ys[i] - start_y, zs[i] - start_z, per_support)
            unexplained[i] *= np.float32(max(near_mode, near_start) < np.float32(0.15))
        _insert(modes, scores, x, y, z, density, bandwidth)


@helper
def _insert(modes: Array, scores: Array, x: float, y: float, z: float, score: Scalar, bandwidth: float) -> None:
    """Into the sorted list, in place of a weaker copy of the same mode if there is one."""
    slot = len(scores) - 1
    for k in range(len(scores)):
        if scores[k] > 0 and (modes[k, 0] - x) ** 2 + (modes[k, 1] - y) ** 2 + (modes[k, 2] - z) ** 2 < bandwidth**2:
            slot = k
            break
    if score > scores[slot]:
        while slot > 0 and scores[slot - 1] < score:
            scores[slot] = scores[slot - 1]
            for axis in range(3):
                modes[slot, axis] = modes[slot - 1, axis]
            slot -= 1
        modes[slot, 0], modes[slot, 1], modes[slot, 2], scores[slot] = x, y, z, score
