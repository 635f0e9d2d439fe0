"""Inverse kinematics: the chain's pose that brings its joints nearest to given points."""

import math

import numpy as np

from hand_tracker.anatomy.chain import ANGLE_COUNT, ANGLE_JOINTS, LOWER_LIMITS, UPPER_LIMITS, pose_chain
from hand_tracker.anatomy.joints import JOINT_COUNT
from hand_tracker.arrays import Array
from hand_tracker.compiled import helper, kernel
from hand_tracker.geometry import Vector, cross, rotate, to_frame, turn_in_place

PARAMETERS = 6 + ANGLE_COUNT
"""A step moves the palm along its own x, y and z, turns it about them, and changes the angles."""

_DAMPING = 3e-5  # m² per rad²: keeps a step short along an angle that no target constrains

_FIRST_ANGLES = np.array([np.searchsorted(ANGLE_JOINTS, joint - (joint - 1) % 4) for joint in range(JOINT_COUNT)])
_LAST_ANGLES = np.searchsorted(ANGLE_JOINTS, np.arange(JOINT_COUNT))
"""The angles from a joint's first up to its last (excluded) are those that move it."""


@kernel
def add_residual(
    normal: Array,
    gradient: Array,
    joints: Array,
    axes: Array,
    joint: int,
    at: Vector,
    direction: Vector,
    miss: float,
    weight: float,
) -> None:
    """Add to the normal equations that a point should move by `miss` along `direction`, all in the palm frame.

    The point `at` is fixed to the bone that ends at `joint`. `joints` and `axes` are from `pose_chain`.
    """
    torque = cross(at, direction)
    rigid = (direction[0], direction[1], direction[2], torque[0], torque[1], torque[2])
    for i in range(6):
        gradient[i] += weight * rigid[i] * miss
        for j in range(i + 1):
            normal[i, j] += weight * rigid[i] * rigid[j]
    for angle in range(_FIRST_ANGLES[joint], _LAST_ANGLES[joint]):
        slope = weight * _slope(joints, axes, angle, at, direction)
        gradient[6 + angle] += slope * miss
        for j in range(6):
            normal[6 + angle, j] += slope * rigid[j]
        for other in range(_FIRST_ANGLES[joint], angle + 1):
            normal[6 + angle, 6 + other] += slope * _slope(joints, axes, other, at, direction)


@helper
def _slope(joints: Array, axes: Array, angle: int, at: Vector, direction: Vector) -> float:
    """How fast a point moves along `direction` as an angle turns."""
    pivot = ANGLE_JOINTS[angle]
    torque = cross((at[0] - joints[pivot, 0], at[1] - joints[pivot, 1], at[2] - joints[pivot, 2]), direction)
    return float(axes[angle, 0] * torque[0] + axes[angle, 1] * torque[1] + axes[angle, 2] * torque[2])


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
def take_step(normal: Array, gradient: Array, palm: Array, angles: Array) -> None:
    """Solve the normal equations (27, 27; lower triangle), (27,) and move `palm` and `angles` within limits."""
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
        normal, gradient = np.eye(PARAMETERS) * _DAMPING, np.zeros(PARAMETERS)
        for joint in range(JOINT_COUNT):
            at = (joints[joint, 0], joints[joint, 1], joints[joint, 2])
            target = to_frame(palm, targets[joint, 0], targets[joint, 1], targets[joint, 2])
            for k in range(3):
                axis = (1.0 * (k == 0), 1.0 * (k == 1), 1.0 * (k == 2))
                add_residual(normal, gradient, joints, axes, joint, at, axis, target[k] - at[k], weights[joint])
        take_step(normal, gradient, palm, angles)
    return palm, angles
