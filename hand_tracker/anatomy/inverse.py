"""Inverse kinematics: the chain's pose that brings its joints nearest to given points."""

import math

import numpy as np

from hand_tracker._util.arrays import Array
from hand_tracker._util.compiled import helper, kernel
from hand_tracker._util.geometry import Vector, cross, rotate, to_frame, turn_in_place
from hand_tracker.anatomy.chain import (
    ANGLE_COUNT,
    ANGLE_JOINTS,
    LOWER_LIMITS,
    UPPER_LIMITS,
    digit_of,
    is_digit_base,
    pose_chain,
)
from hand_tracker.anatomy.joints import DIGIT_BASES, JOINT_COUNT, WRIST

_RIGID_DOF = 6  # A rigid body's degrees of freedom: three translations, then three rotations.
_RIGHT_HAND_SIDE = _RIGID_DOF  # The column that follows the matrix in a bone's normal equations.

PARAMETERS = _RIGID_DOF + ANGLE_COUNT
"""A step moves the palm along its own x, y and z, turns it about them, and changes the angles."""

_DAMPING = 3e-5  # m² per rad²: keeps a step short along an angle that no target constrains.
_LIMIT_DAMPING = 1e6  # m² per rad²: holds an angle still when a step would take it past its limit.

_FIRST_ANGLES = np.searchsorted(ANGLE_JOINTS, [DIGIT_BASES[digit_of(joint)] for joint in ANGLE_JOINTS])
"""For each angle, the first angle of the same digit."""


@helper
def empty_bone_equations() -> Array:
    """Returns empty bone equations (21, 6, 7): for each bone, the normal equations of moving it as a free body.

    A bone goes by the joint that it ends at. A residual touches only its own bone's equations, and
    `normal_equations` carries them down the chain once for all residuals.
    """
    return np.zeros((JOINT_COUNT, _RIGID_DOF, _RIGID_DOF + 1))


@helper
def add_residual(bone_equations: Array, joint: int, at: Vector, direction: Vector, miss: float, weight: float) -> None:
    """Asks that the point `at`, on the bone that ends at `joint`, move by `miss` along `direction` (palm frame)."""
    row = (*direction, *cross(at, direction), miss)  # The Jacobian's row, then the residual.
    for i in range(_RIGID_DOF):
        for j in range(_RIGID_DOF + 1):
            bone_equations[joint, i, j] += weight * row[i] * row[j]


@helper
def add_target(bone_equations: Array, joint: int, at: Vector, target: Vector, weight: float) -> None:
    """Asks that the point `at`, on the bone that ends at `joint`, move to `target` (palm frame)."""
    add_residual(bone_equations, joint, at, (1.0, 0.0, 0.0), target[0] - at[0], weight)
    add_residual(bone_equations, joint, at, (0.0, 1.0, 0.0), target[1] - at[1], weight)
    add_residual(bone_equations, joint, at, (0.0, 0.0, 1.0), target[2] - at[2], weight)


@kernel
def normal_equations(bone_equations: Array, joints: Array, axes: Array) -> tuple[Array, Array]:
    """Returns the whole chain's normal matrix (27, 27; lower triangle only) and its right-hand side (27,).

    `joints` and `axes` are those of `pose_chain`. This overwrites `bone_equations`.
    """
    normal = np.zeros((PARAMETERS, PARAMETERS))
    gradient = np.zeros(PARAMETERS)
    twists = np.empty((ANGLE_COUNT, _RIGID_DOF))

    # Moving a bone moves all that lies beyond it, so each bone's equations are added to its parent's.
    for joint in range(JOINT_COUNT - 1, WRIST, -1):
        parent = WRIST if is_digit_base(joint) else joint - 1
        for i in range(_RIGID_DOF):
            for j in range(_RIGID_DOF + 1):
                bone_equations[parent, i, j] += bone_equations[joint, i, j]

    # The palm's rows.
    for i in range(_RIGID_DOF):
        gradient[i] = bone_equations[WRIST, i, _RIGHT_HAND_SIDE]
        for j in range(i + 1):
            normal[i, j] = bone_equations[WRIST, i, j]

    # Each angle's row. Its twist is the rigid motion that one radian gives to the bone that leaves its joint.
    for angle in range(ANGLE_COUNT):
        row = _RIGID_DOF + angle
        joint = ANGLE_JOINTS[angle]
        bone = joint + 1
        axis = (axes[angle, 0], axes[angle, 1], axes[angle, 2])
        pivot = (joints[joint, 0], joints[joint, 1], joints[joint, 2])
        twist = (*cross(pivot, axis), *axis)
        for i in range(_RIGID_DOF):
            twists[angle, i] = twist[i]
            gradient[row] += twist[i] * bone_equations[bone, i, _RIGHT_HAND_SIDE]
            for j in range(_RIGID_DOF):
                normal[row, j] += twist[i] * bone_equations[bone, i, j]
        for other in range(_FIRST_ANGLES[angle], angle + 1):
            for j in range(_RIGID_DOF):
                normal[row, _RIGID_DOF + other] += normal[row, j] * twists[other, j]
    return normal, gradient


@helper
def _solve_in_place(matrix: Array, vector: Array) -> None:
    """Replaces `vector` with the system's solution, by Cholesky factorisation of the matrix's lower triangle.

    At this size a LAPACK call costs more than the arithmetic.
    """
    for i in range(PARAMETERS):  # Factorisation and forward substitution, a row at a time.
        for j in range(i + 1):
            total = matrix[i, j]
            for k in range(j):
                total -= matrix[i, k] * matrix[j, k]
            matrix[i, j] = math.sqrt(total) if i == j else total / matrix[j, j]
        for k in range(i):
            vector[i] -= matrix[i, k] * vector[k]
        vector[i] /= matrix[i, i]
    for i in range(PARAMETERS - 1, -1, -1):  # Back substitution.
        for k in range(i + 1, PARAMETERS):
            vector[i] -= matrix[k, i] * vector[k]
        vector[i] /= matrix[i, i]


@kernel
def take_step(bone_equations: Array, joints: Array, axes: Array, damping: float, palm: Array, angles: Array) -> None:
    """Solves the damped `normal_equations`, and moves `palm` (4, 4) and `angles` (21,) in place, within limits."""
    normal, gradient = normal_equations(bone_equations, joints, axes)
    for i in range(PARAMETERS):
        normal[i, i] += damping
    for angle in range(ANGLE_COUNT):
        row = _RIGID_DOF + angle
        pushed_below = angles[angle] <= LOWER_LIMITS[angle] and gradient[row] < 0
        pushed_above = angles[angle] >= UPPER_LIMITS[angle] and gradient[row] > 0
        if pushed_below or pushed_above:
            normal[row, row] += _LIMIT_DAMPING  # The other parameters must make up for it.
    _solve_in_place(normal, gradient)
    step = gradient
    shift = rotate(palm, step[0], step[1], step[2])
    for i in range(3):
        palm[i, 3] += shift[i]
        turn_in_place(palm, i, step[3 + i])
    for angle in range(ANGLE_COUNT):
        moved = angles[angle] + step[_RIGID_DOF + angle]
        angles[angle] = min(max(moved, LOWER_LIMITS[angle]), UPPER_LIMITS[angle])


@kernel
def reach(shape: Array, palm: Array, angles: Array, targets: Array, weights: Array, steps: int) -> tuple[Array, Array]:
    """Returns the palm frame (4, 4) and angles (21,) that bring the joints near `targets` (21, 3).

    It runs damped Gauss-Newton from `palm` and `angles`. The cost is the squared distances in metres, times
    `weights` (21,), which are about 1, or 0 for no target.
    """
    palm = palm.copy()
    angles = angles.copy()
    for _ in range(steps):
        joints, _, axes = pose_chain(shape, angles)
        bone_equations = empty_bone_equations()
        for joint in range(JOINT_COUNT):
            target = to_frame(palm, targets[joint, 0], targets[joint, 1], targets[joint, 2])
            at = (joints[joint, 0], joints[joint, 1], joints[joint, 2])
            add_target(bone_equations, joint, at, target, weights[joint])
        take_step(bone_equations, joints, axes, _DAMPING, palm, angles)
    return palm, angles
