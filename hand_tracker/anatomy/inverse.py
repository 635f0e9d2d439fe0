"""Inverse kinematics: the chain's pose that brings its joints nearest to given points."""

import math

import numpy as np

from hand_tracker.anatomy.chain import ANGLE_COUNT, ANGLE_JOINTS, LOWER_LIMITS, UPPER_LIMITS, pose_chain
from hand_tracker.anatomy.joints import JOINT_COUNT
from hand_tracker.arrays import Array
from hand_tracker.compiled import helper, kernel
from hand_tracker.geometry import cross, rotate, to_frame, turn_in_place

PARAMETERS = 6 + ANGLE_COUNT
"""A step moves the palm along its own x, y and z, turns it about them, and changes the angles."""

_DAMPING = 3e-5  # m² per rad²: keeps a step short along an angle that no target constrains


@helper
def joint_jacobian(joints: Array, axes: Array, joint: int, jacobian: Array) -> None:
    """Fill `jacobian` (27, 3) with how one joint moves with each parameter, in the palm frame."""
    jacobian[:] = 0.0
    x, y, z = joints[joint, 0], joints[joint, 1], joints[joint, 2]
    for i in range(3):
        jacobian[i, i] = 1.0
        axis = (1.0 * (i == 0), 1.0 * (i == 1), 1.0 * (i == 2))
        jacobian[3 + i, 0], jacobian[3 + i, 1], jacobian[3 + i, 2] = cross(axis, (x, y, z))
    for angle in range(ANGLE_COUNT):
        pivot, row = ANGLE_JOINTS[angle], 6 + angle
        if pivot < joint and (pivot - 1) // 4 == (joint - 1) // 4:
            lever = (x - joints[pivot, 0], y - joints[pivot, 1], z - joints[pivot, 2])
            jacobian[row, 0], jacobian[row, 1], jacobian[row, 2] = cross(axes[angle], lever)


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
    jacobian = np.empty((PARAMETERS, 3))
    for _ in range(steps):
        joints, _, axes = pose_chain(shape, angles)
        normal, gradient = np.eye(PARAMETERS) * _DAMPING, np.zeros(PARAMETERS)
        for joint in range(JOINT_COUNT):
            joint_jacobian(joints, axes, joint, jacobian)
            target = to_frame(palm, targets[joint, 0], targets[joint, 1], targets[joint, 2])
            for k in range(3):
                for i in range(PARAMETERS):
                    slope = weights[joint] * jacobian[i, k]
                    if slope != 0:
                        gradient[i] += slope * (target[k] - joints[joint, k])
                        for j in range(i + 1):
                            normal[i, j] += slope * jacobian[j, k]
        take_step(normal, gradient, palm, angles)
    return palm, angles
