"""Modes of weighted votes in 3D."""

import numpy as np

from hand_tracker._util.arrays import Array, Scalar
from hand_tracker._util.compiled import helper, kernel

_MOST_STEPS = 8  # Of one climb.
_SPARE_CLIMBS = 2  # Beyond one for each mode wanted, since two climbs may end at the same mode.
_CONVERGED_BANDWIDTHS = 0.04  # A climb ends with a step that is shorter than this.
_NEAR_KERNEL_VALUE = np.float32(0.15)  # A vote is near a point if the kernel between them is at least this.

# Python's own literals would widen the arithmetic to float64.
_ZERO = np.float32(0)
_ONE = np.float32(1)


@helper
def _kernel_value(dx: Scalar, dy: Scalar, dz: Scalar, per_squared_support: Scalar) -> Scalar:
    """Returns (1 - d²/8b²)⁴ for an offset of length d. `per_squared_support` is 1/8b².

    It is within 8% of the peak of a Gaussian of deviation b, and has no exponential to compute.
    """
    near = max(_ONE - (dx * dx + dy * dy + dz * dz) * per_squared_support, _ZERO)
    return (near * near) * (near * near)


@kernel
def find_modes(votes: Array, count: int, bandwidth: float, modes: Array, scores: Array) -> None:
    """Runs mean shift over the first `count` of `votes`, which are float32 (4, n): x, y, z and weight.

    Fills `modes` (k, 3) and their densities `scores` (k,), best first; the score is 0 where modes run out.
    Each climb starts from the heaviest vote that no earlier climb came near.
    """
    xs, ys, zs = votes[0], votes[1], votes[2]
    weights = votes[3]
    seed_weights = weights[:count].copy()
    per_squared_support = np.float32(1 / (8 * bandwidth**2))
    modes[:] = 0
    scores[:] = 0
    for _ in range(len(scores) + _SPARE_CLIMBS):
        seed = _heaviest(seed_weights, count)
        if seed < 0:
            break

        x, y, z = xs[seed], ys[seed], zs[seed]
        density = _ZERO
        for _ in range(_MOST_STEPS):
            move_x = move_y = move_z = density = _ZERO
            for i in range(count):
                dx, dy, dz = xs[i] - x, ys[i] - y, zs[i] - z
                weight = weights[i] * _kernel_value(dx, dy, dz, per_squared_support)
                move_x += weight * dx
                move_y += weight * dy
                move_z += weight * dz
                density += weight
            x += move_x / density
            y += move_y / density
            z += move_z / density
            if move_x**2 + move_y**2 + move_z**2 < (_CONVERGED_BANDWIDTHS * bandwidth * density) ** 2:
                break

        # Votes near either end of this climb seed no later one. Multiplying keeps the loop free of branches.
        start_x, start_y, start_z = xs[seed], ys[seed], zs[seed]
        for i in range(count):
            near_mode = _kernel_value(xs[i] - x, ys[i] - y, zs[i] - z, per_squared_support)
            near_start = _kernel_value(xs[i] - start_x, ys[i] - start_y, zs[i] - start_z, per_squared_support)
            is_far = max(near_mode, near_start) < _NEAR_KERNEL_VALUE
            seed_weights[i] *= np.float32(is_far)
        _insert(modes, scores, x, y, z, density, bandwidth)


@helper
def _heaviest(weights: Array, count: int) -> int:
    """Returns the index of the largest of the first `count` weights, or -1 if none is positive."""
    index = -1
    largest = _ZERO
    for i in range(count):
        if weights[i] > largest:
            index = i
            largest = weights[i]
    return index


@helper
def _insert(modes: Array, scores: Array, x: float, y: float, z: float, score: Scalar, bandwidth: float) -> None:
    """Inserts a mode into the sorted list, in place of a weaker copy of the same mode if there is one."""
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
        modes[slot, 0], modes[slot, 1], modes[slot, 2] = x, y, z
        scores[slot] = score
