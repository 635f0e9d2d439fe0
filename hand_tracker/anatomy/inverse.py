"""Inverse kinematics: the chain's pose that brings its joints nearest to given points."""

import math

import numpy as np

from hand_tracker._util.arrays import Array
from hand_tracker._util.compiled import helper, kernel
from hand_tracker._util.geometry import Vector, cross, rotate, to_frame, turn_in_place
from hand_tracker.anatomy.chain import ANGLE_COUNT, ANGLE_JOINTS, LOWER_LIMITS, UPPER_LIMITS, pose_chain
from hand_tracker.anatomy.joints import JOINT_COUNT

PARAMETERS = 6 + ANGLE_COUNT
"""A step moves the palm along its own x, y and z, turns it about them, and changes the angles."""

_DAMPING = 3e-5  # m² per rad²: keeps a step short along an angle that no target constrains

_FIRST_ANGLES = np.searchsorted(ANGLE_JOINTS, ANGLE_JOINTS - (ANGLE_JOINTS - 1) % 4)
"""For each angle, its digit's first."""


@helper
def no_loads() -> Array:
    """For each bone, named by the joint that it ends at: the normal equations (6, 7) of moving it as a free body.

    A residual touches only its own bone's, and `normal_equations` carries them down the chain once for all.
    """
    return np.zeros((JOINT_COUNT, 6, 7))


@helper
def add_residual(loads: Array, joint: int, at: Vector, direction: Vector, miss: float, weight: float) -> None:
    """Ask that the point `at`, on the bone that ends at `joint`, move by `miss` along `direction` (palm frame)."""
    row = (*direction, *cross(at, direction), miss)
    for i in range(6):
        for j in range(7):
            loads[joint, i, j] += weight * row[i] * row[j]


@helper
def add_target(loads: Array, joint: int, at: Vector, target: Vector, weight: float) -> None:
    """Ask that the point `at` move to `target`."""
    add_residual(loads, joint, at, (1.0, 0.0, 0.0), target[0] - at[0], weight)
    add_residual(loads, joint, at, (0.0, 1.0, 0.0), target[1] - at[1], weight)
    add_residual(loads, joint, at, (0.0, 0.0, 1.0), target[2] - at[2], weight)


@kernel
def normal_equations(loads: Array, joints: Array, axes: Array) -> tuple[Array, Array]:
    """(27, 27; lower triangle) and (27,), from `pose_chain`'s joints and axes. Uses up `loads`."""
    normal, gradient, twists = np.zeros((PARAMETERS, PARAMETERS)), np.zeros(PARAMETERS), np.empty((ANGLE_COUNT, 6))
    for joint in range(JOINT_COUNT - 1, 0, -1):  # a bone bears all that lies beyond it
        for i in range(6):
            for j in range(7):
                loads[0 if joint % 4 == 1 else joint - 1, i, j] += loads[joint, i, j]
    for i in range(6):
        gradient[i] = loads[0, i, 6]
        for j in range(i + 1):
            normal[i, j] = loads[0, i, j]
    for angle in range(ANGLE_COUNT):
        pivot, axis = ANGLE_JOINTS[angle], (axes[angle, 0], axes[angle, 1], axes[angle, 2])
        twist = (*cross((joints[pivot, 0], joints[pivot, 1], joints[pivot, 2]), axis), *axis)
        for i in range(6):
            twists[angle, i] = twist[i]
            gradient[6 + angle] += twist[i] * loads[pivot + 1, i, 6]
            for j in range(6):
                normal[6 + angle, j] += twist[i] * loads[pivot + 1, i, j]
        for other in range(_FIRST_ANGLES[angle], angle + 1):
            for j in range(6):
                normal[6 + angle, 6 + other] += normal[6 + angle, j] * twists[other, j]
    return normal, gradient


@helper
def _solve_in_place(matrix: Array, vector: Array) -> None:
    """Cholesky, on the lower triangle. At this size a LAPACK call costs more than the arithmetic."""
    for i in range(PARAMETERS):
        for j in range(i + 1):
            total = matrix[i, j]
            for k in range(j):
                total -= matrix[i, k] * matrix[j, k]
            matrix[i, j] = math.sqrt(total) if i == j else total / matrix[j, j]
        for k in range(i):
            vector[i] -= matrix[i, k] * vector[k]
        vector[i] /= matrix[i, i]
    for i in range(PARAMETERS - 1, -1, -1):
        for k in range(i + 1, PARAMETERS):
            vector[i] -= matrix[k, i] * vector[k]
        vector[i] /= matrix[i, i]


@kernel
def take_step(loads: Array, joints: Array, axes: Array, damping: float, palm: Array, angles: Array) -> None:
    """Solve the `normal_equations`, and move `palm` and `angles` within limits."""
    normal, gradient = normal_equations(loads, joints, axes)
    for i in range(PARAMETERS):
        normal[i, i] += damping
    for angle in range(ANGLE_COUNT):
        push = gradient[6 + angle]
        if (angles[angle] <= LOWER_LIMITS[angle] and push < 0) or (angles[angle] >= UPPER_LIMITS[angle] and push > 0):
            normal[6 + angle, 6 + angle] += 1e6  # held by its limit, so the others must make up for it
    _solve_in_place(normal, gradient)
    shift = rotate(palm, gradient[0], gradient[1], gradient[2])
    for i in range(3):
        palm[i, 3] += shift[i]
        turn_in_place(palm, i, gradient[3 + i])
    for angle in range(ANGLE_COUNT):
        angles[angle] = min(max(angles[angle] + gradient[6 + angle], LOWER_LIMITS[angle]), UPPER_LIMITS[angle])


@kernel
def reach(shape: Array, palm: Array, angles: Array, targets: Array, weights: Array, steps: int) -> tuple[Array, Array]:
    """The palm frame (4, 4) and angles (21,) that bring the joints near `targets` (21, 3), from a start.

    Damped Gauss-Newton on the squared distances, times `weights` (21,), which are about 1, or 0 for no target.
    """
    palm, angles = palm.copy(), angles.copy()
    for _ in range(steps):
        joints, _, axes = pose_chain(shape, angles)
        loads = no_loads()
        for joint in range(JOINT_COUNT):
            target = to_frame(palm, targets[joint, 0], targets[joint, 1], targets[joint, 2])
            add_target(loads, joint, (joints[joint, 0], joints[joint, 1], joints[joint, 2]), target, weights[joint])
        take_step(loads, joints, axes, _DAMPING, palm, angles)
    return palm, angles
