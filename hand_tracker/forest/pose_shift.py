"""GHand's mean shift in six dimensions: Epanechnikov kernel, seeded from a uniform grid.

A vote is a column of (8, n) float32: position, unit quaternion (x, y, z, w) and weight. Rotations are compared by
the angle between them, so q and -q are one rotation and nothing wraps around at 180 degrees. Sums are float64, so
that the order of adding, which differs on a GPU, does not show.

A climb is one run of mean shift, from a seed up to a mode.
"""

import math

import numpy as np

from hand_tracker._util.arrays import Array
from hand_tracker._util.compiled import helper, kernel

SEEDS = 4
"""A climb starts in each of this many cells, the heaviest ones."""
MOST_STEPS = 6
"""The limit on the steps of one climb."""

# Votes, modes, climbs and a window's sums all begin with a pose: a position, then a quaternion.
_POSE_SIZE = 7
_QUATERNION_W = 6

VOTE_SIZE = 8
WEIGHT = 7
"""Where a vote has its weight."""

MODE_SIZE = 8
DENSITY = 7
"""Where a mode or a climb has its density."""

CLIMB_SIZE = 9
MOVING = 8
"""Where a climb has 1 while it still moves, and 0 once it has converged."""

SUMS = 9
"""How many numbers `window_sums` gives."""
_WEIGHT_SUM = 7
_DENSITY_SUM = 8

_VOTE_BITS = 21  # A key holds a vote's number in this many low bits, and its cell above them.
_GRID_AXES = 6  # The position, and the quaternion's x, y and z.
_CELLS_PER_AXIS = 128

_LEAST_DENSITY_GAIN = 1.002  # A climb has converged once a step multiplies its density by no more than this.
_SAME_DENSITY_RATIO = 1 + 1e-9  # Densities within this ratio differ only by rounding.

Bandwidths = tuple[float, float]
"""The bandwidth of positions in metres, and that of rotations in radians."""


@helper
def cell_key(votes: Array, i: int, bandwidths: Bandwidths) -> int:
    """Returns the sort key of vote `i`. Sorted keys group the votes by their cells, which are two bandwidths wide."""
    bandwidth_m, bandwidth_rad = bandwidths
    sign = 1.0 if votes[_QUATERNION_W, i] >= 0 else -1.0
    cell = 0
    for k in range(_GRID_AXES):
        # A quaternion changes by half the angle, so its scale needs no factor of 2.
        scale = 1 / (2 * bandwidth_m) if k < 3 else sign / bandwidth_rad
        from_middle = int(math.floor(scale * np.float64(votes[k, i])))  # noqa: RUF046
        coordinate = min(max(from_middle + _CELLS_PER_AXIS // 2, 0), _CELLS_PER_AXIS - 1)
        cell = cell * _CELLS_PER_AXIS + coordinate
    return (cell << _VOTE_BITS) + i


@helper
def _vote_of(key: int) -> int:
    """Returns the number of the vote that a key was made for."""
    return key % (1 << _VOTE_BITS)


@helper
def starts_cell(keys: Array, i: int) -> bool:
    """Tells whether a sorted key is the first of its cell."""
    return i == 0 or bool(keys[i] >> _VOTE_BITS != keys[i - 1] >> _VOTE_BITS)


@helper
def cell_weight(votes: Array, keys: Array) -> float:
    """Returns the total weight of the votes that `keys` name."""
    weight = 0.0
    for n in range(len(keys)):
        weight += np.float64(votes[WEIGHT, _vote_of(keys[n])])
    return weight


@helper
def start_at_centroid(climb: Array, votes: Array, keys: Array) -> None:
    """Starts a climb (9,) at the weighted mean pose of the votes that `keys` name."""
    for k in range(_POSE_SIZE):
        total = 0.0
        for n in range(len(keys)):
            i = _vote_of(keys[n])
            sign = 1 if k < 3 or votes[_QUATERNION_W, i] >= 0 else -1  # Of q and -q, take the one with w >= 0.
            total += np.float64(votes[WEIGHT, i]) * np.float64(votes[k, i]) * sign
        climb[k] = total
    _normalize(climb, climb, cell_weight(votes, keys))
    climb[DENSITY] = 0.0
    climb[MOVING] = 1.0


@helper
def window_sums(votes: Array, first: int, stop: int, climb: Array, bandwidths: Bandwidths, sums: Array) -> None:
    """Sums those of the votes from `first` to `stop` that lie within a bandwidth of a climb's pose.

    Fills `sums` (9,) with their weighted poses, their weight and their density.
    """
    x, y, z = climb[0], climb[1], climb[2]
    qx, qy, qz, qw = climb[3], climb[4], climb[5], climb[6]
    bandwidth_m, bandwidth_rad = bandwidths
    position_scale = 1 / bandwidth_m**2
    rotation_scale = 8 / bandwidth_rad**2  # angle² ≈ 8 (1 - |q·p|)
    density = total_weight = 0.0
    sum_x = sum_y = sum_z = 0.0
    sum_qx = sum_qy = sum_qz = sum_qw = 0.0
    own = votes[:, first:stop]
    for i in range(stop - first):
        vote_x = np.float64(own[0, i])
        vote_y = np.float64(own[1, i])
        vote_z = np.float64(own[2, i])
        vote_weight = np.float64(own[WEIGHT, i])
        vote_qx = np.float64(own[3, i])
        vote_qy = np.float64(own[4, i])
        vote_qz = np.float64(own[5, i])
        vote_qw = np.float64(own[6, i])
        dot = vote_qx * qx + vote_qy * qy + vote_qz * qz + vote_qw * qw
        squared_distance = (vote_x - x) ** 2 + (vote_y - y) ** 2 + (vote_z - z) ** 2
        kernel_value = 1 - squared_distance * position_scale - (1 - abs(dot)) * rotation_scale
        weight = vote_weight if kernel_value > 0 else 0.0
        signed_weight = weight if dot >= 0 else -weight  # Of q and -q, take the one nearer to the climb's.
        density += weight * kernel_value
        total_weight += weight
        sum_x += weight * vote_x
        sum_y += weight * vote_y
        sum_z += weight * vote_z
        sum_qx += signed_weight * vote_qx
        sum_qy += signed_weight * vote_qy
        sum_qz += signed_weight * vote_qz
        sum_qw += signed_weight * vote_qw
    sums[0], sums[1], sums[2] = sum_x, sum_y, sum_z
    sums[3], sums[4], sums[5], sums[6] = sum_qx, sum_qy, sum_qz, sum_qw
    sums[_WEIGHT_SUM] = total_weight
    sums[_DENSITY_SUM] = density


@helper
def shift(climb: Array, sums: Array) -> None:
    """Moves a climb by one step, given the `window_sums` of all the votes."""
    if sums[_WEIGHT_SUM] > 0:
        _normalize(climb, sums, sums[_WEIGHT_SUM])
    density = sums[_DENSITY_SUM]
    climb[MOVING] = density > _LEAST_DENSITY_GAIN * climb[DENSITY]
    climb[DENSITY] = density


@helper
def _normalize(pose: Array, sums: Array, weight: float) -> None:
    """Turns a weighted sum of poses into their mean position and a unit quaternion."""
    norm = math.sqrt(sums[3] ** 2 + sums[4] ** 2 + sums[5] ** 2 + sums[6] ** 2) + 1e-30
    for k in range(_POSE_SIZE):
        pose[k] = sums[k] / (weight if k < 3 else norm)


@helper
def take_densest(climbs: Array, mode: Array) -> None:
    """Fills `mode` (8,) with the pose and density of the densest climb, or with the identity and 0 if there is none.

    Of climbs that end at one mode, it takes the first.
    """
    for k in range(MODE_SIZE):
        mode[k] = 0.0
    mode[_QUATERNION_W] = 1.0
    for seed in range(len(climbs)):
        if climbs[seed, DENSITY] > _SAME_DENSITY_RATIO * mode[DENSITY]:
            for k in range(MODE_SIZE):
                mode[k] = climbs[seed, k]


@kernel
def densest_pose(votes: Array, count: int, bandwidths: Bandwidths) -> Array:
    """Returns the best mode (8,) of the first `count` votes: a pose and its density, which is 0 if there are none."""
    keys = np.sort(np.array([cell_key(votes, i, bandwidths) for i in range(count)]))
    starts = np.array([i for i in range(count + 1) if i == count or starts_cell(keys, i)])
    cell_count = len(starts) - 1
    weights = np.array([cell_weight(votes, keys[starts[cell] : starts[cell + 1]]) for cell in range(cell_count)])
    climbs = np.zeros((min(SEEDS, cell_count), CLIMB_SIZE))
    sums = np.empty(SUMS)
    for climb in climbs:
        heaviest = weights.argmax()
        weights[heaviest] = 0
        start_at_centroid(climb, votes, keys[starts[heaviest] : starts[heaviest + 1]])
        for _ in range(MOST_STEPS):
            if climb[MOVING]:
                window_sums(votes, 0, count, climb, bandwidths, sums)
                shift(climb, sums)
    mode = np.empty(MODE_SIZE)
    take_densest(climbs, mode)
    return mode
