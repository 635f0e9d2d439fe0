"""Fits the kinematic hand to depth by Gauss-Newton, in both directions, under a prior on its joints.

Points pull the nearest capsule's skin onto them. A capsule in space that the camera saw to be empty is a free-space
violation, and is pushed out. Colour, if there is any, gives each joint a second prior. Every term is robust
(Cauchy), so that a table or a held object costs a constant and pulls on nothing.
"""

import math
from typing import NamedTuple

import numpy as np

from hand_tracker._util.arrays import Array, Scalar
from hand_tracker._util.compiled import helper, kernel
from hand_tracker._util.geometry import Vector, rotate, squared_distance, to_frame
from hand_tracker.anatomy.chain import pose_chain
from hand_tracker.anatomy.inverse import add_residual, add_target, empty_bone_equations, take_step
from hand_tracker.anatomy.joints import JOINT_COUNT, WRIST
from hand_tracker.tracking.color import NO_TARGETS, ColorTargets
from hand_tracker.tracking.fit.evidence import Evidence, nearest_reading
from hand_tracker.tracking.fit.flesh import CAPSULE_JOINTS, CAPSULES, ENDS_AT_TIP, Capsule, capsule_at, capsules

UNEXPLAINED = 0.01
"""A point this many metres from the skin is not explained by it."""

_FOREARM_MARGIN_METRES = 0.008  # Points up to this far past the wrist, toward the fingers, are the forearm's.
_FOREARM_COST = 0.7  # What a point on ordinary skin costs, so that the hand gains nothing by sliding off its points.
_FAR_SIDE_COSINE = 0.3  # Between the skin's normal and the line of sight. Above it, the camera cannot see that skin.
_TINY_METRES = 1e-9  # Keeps a point on a capsule's axis from dividing by zero.

_SAMPLES_PER_CAPSULE = 2  # Points on its axis that are tested against free space: the middle and the far end.
_TIP_SAMPLE_SHARE = 1.25  # Of the axis. A digit's last sample lies past the axis, in the rounded end of the tip.
_SILHOUETTE_INSET_RADII = 0.2  # A sample outside the silhouette is asked to move this far inside it.
_LONGEST_PUSH_METRES = 0.03  # A sample in front of the surface is asked to move back by no more than this.
_VIOLATION_METRES = 0.008  # A sample that must move farther than this counts as a free-space violation.

_LANDMARK_ERROR_METRES = 0.005  # About how far off a good landmark is.

# Plain literals would widen float32 arithmetic to float64.
_ZERO = np.float32(0)
_ONE = np.float32(1)


class Weights(NamedTuple):
    """The weights of the energy's terms, and the scales of their Cauchy losses."""

    point: float = 0.56
    point_scale_metres: float = 0.0035
    farthest_gap_metres: float = 0.012
    """A point farther from the skin counts as this far, and pulls on nothing. It may be of something held."""
    free_space: float = 0.6
    free_space_scale_metres: float = 0.005
    prior: float = 1.0
    damping: float = 6.0
    """Added to the diagonal of the normal equations."""


class Prior(NamedTuple):
    """Where the joints (21, 3) are expected, and how far off (21,) that may be, in metres."""

    joints: Array
    errors: Array
    color: ColorTargets = NO_TARGETS


class Fit(NamedTuple):
    """A pose, and how well it explains the depth."""

    palm: Array
    angles: Array
    energy: float
    gaps: Array
    """(n,): each point's distance from the skin; 0 for the forearm's, which are not the hand's to explain."""
    free_space_violation: float
    """The share of the capsules' samples that are free-space violations, 0 to 1."""


class _System(NamedTuple):
    """The linear system of one step, to which each term adds its residuals."""

    joints: Array
    """(21, 3) in the palm frame: the pose that is linearised."""
    bone_equations: Array
    """Each bone's normal equations, as `empty_bone_equations` makes them."""
    will_step: bool
    """If not, only the energy is wanted, and `bone_equations` is left alone."""


@kernel
def fit(
    evidence: Evidence, prior: Prior, shape: Array, palm: Array, angles: Array, weights: Weights, steps: int
) -> Fit:
    """Improves the palm frame (4, 4) and angles (21,) of a hand of this shape (21, 3) by `steps` Gauss-Newton steps."""
    palm = palm.copy()
    angles = angles.copy()
    gaps = np.empty(len(evidence.points))
    for step in range(steps + 1):  # The last pass only measures the result.
        joints, _, axes = pose_chain(shape, angles)
        flesh = capsules(joints)
        system = _System(joints, empty_bone_equations(), step < steps)
        energy = _point_term(evidence.points, palm, flesh, system, weights, gaps)
        free_space_cost, violation_share = _free_space_term(evidence, palm, flesh, system, weights)
        prior_energy = _prior_term(prior.joints, prior.errors, palm, system, weights.prior)
        if prior.color.weight:
            errors = np.full(JOINT_COUNT, _LANDMARK_ERROR_METRES)
            prior_energy += _prior_term(prior.color.joints, errors, palm, system, prior.color.weight)
        energy += weights.free_space * free_space_cost + prior_energy
        if system.will_step:
            take_step(system.bone_equations, joints, axes, weights.damping, palm, angles)
    return Fit(palm, angles, energy, gaps, violation_share)


@helper
def _add_cauchy_residual(
    system: _System, joint: int, at: Vector, direction: Vector, residual: float, scale: float, weight: float
) -> float:
    """Asks that the point `at`, which moves with `joint`, move by `residual` metres along `direction`.

    Returns the unweighted cost.
    """
    if system.will_step:
        add_residual(
            system.bone_equations, joint, at, direction, residual, weight / (scale * scale + residual * residual)
        )
    return _cauchy_cost(residual, scale)


@helper
def _cauchy_cost(residual: float, scale: float) -> float:
    return math.log(1 + (residual / scale) ** 2)


@kernel
def _point_term(points: Array, palm: Array, flesh: Array, system: _System, weights: Weights, gaps: Array) -> float:
    """Pulls the nearest skin onto each of the points (n, 3). Fills `gaps` (n,), and returns the weighted energy."""
    local = np.empty((3, len(points)), np.float32)  # The points in the palm frame.
    for i in range(len(points)):
        local[0, i], local[1, i], local[2, i] = to_frame(palm, points[i, 0], points[i, 1], points[i, 2])
    camera = to_frame(palm, 0.0, 0.0, 0.0)
    nearest, distances = _nearest_capsules(local, flesh, camera, weights.farthest_gap_metres)
    hand_begins = system.joints[WRIST, 0] + _FOREARM_MARGIN_METRES
    scale = weights.point_scale_metres
    farthest_cost = _cauchy_cost(weights.farthest_gap_metres, scale)
    cost = 0.0
    for i in range(len(points)):
        point = (local[0, i], local[1, i], local[2, i])
        gaps[i] = distances[i] if point[0] > hand_begins else 0.0
        if point[0] <= hand_begins:
            cost += _FOREARM_COST
        elif distances[i] >= np.float32(weights.farthest_gap_metres):  # As it was stored.
            cost += farthest_cost
        else:
            capsule = capsule_at(flesh, nearest[i])
            x, y, z = _offset_from_axis(capsule, point[0], point[1], point[2])
            axis_distance = math.sqrt(x * x + y * y + z * z) + _TINY_METRES
            at = (float(point[0] - x), float(point[1] - y), float(point[2] - z))  # On the capsule's axis.
            direction = (x / axis_distance, y / axis_distance, z / axis_distance)
            joint = CAPSULE_JOINTS[nearest[i]]
            to_camera = (camera[0] - at[0], camera[1] - at[1], camera[2] - at[2])
            length = math.sqrt(to_camera[0] ** 2 + to_camera[1] ** 2 + to_camera[2] ** 2)
            behind_axis = -(x * to_camera[0] + y * to_camera[1] + z * to_camera[2]) / length
            residual = axis_distance - capsule.radius
            if behind_axis > _FAR_SIDE_COSINE * axis_distance:
                # The camera cannot see a capsule's far side, so the capsule must go back.
                direction = (-to_camera[0] / length, -to_camera[1] / length, -to_camera[2] / length)
                residual = distances[i]
            cost += _add_cauchy_residual(system, joint, at, direction, residual, scale, weights.point)
    return weights.point * cost


@helper
def _offset_from_axis(capsule: Capsule, x: float, y: float, z: float) -> Vector:
    """Returns the vector to a point from the nearest point of a capsule's axis."""
    x, y, z = x - capsule.start_x, y - capsule.start_y, z - capsule.start_z
    u, v, w = capsule.span_x, capsule.span_y, capsule.span_z
    share: Scalar = (x * u + y * v + z * w) / (u * u + v * v + w * w)
    share = min(max(share, _ZERO), _ONE)
    return x - share * u, y - share * v, z - share * w


@kernel
def _nearest_capsules(local: Array, flesh: Array, camera: Vector, farthest: float) -> tuple[Array, Array]:
    """Returns, for points (3, n) in the palm frame, the capsule (n,) with the nearest visible skin, and its distance.

    A point on a capsule's far side counts as farther from it, the more so the farther behind it lies.
    """
    count = local.shape[1]
    nearest = np.zeros(count, np.int32)
    distances = np.full(count, np.float32(farthest))
    length = math.sqrt(camera[0] ** 2 + camera[1] ** 2 + camera[2] ** 2)
    to_camera = (np.float32(camera[0] / length), np.float32(camera[1] / length), np.float32(camera[2] / length))
    xs, ys, zs = local[0], local[1], local[2]
    for index in range(CAPSULES):
        capsule = capsule_at(flesh, index)
        candidate = np.int32(index)
        for i in range(count):
            x, y, z = _offset_from_axis(capsule, xs[i], ys[i], zs[i])
            axis_distance = np.sqrt(x * x + y * y + z * z)
            behind_axis = -(x * to_camera[0] + y * to_camera[1] + z * to_camera[2])
            far_side_penalty = max(behind_axis - np.float32(_FAR_SIDE_COSINE) * axis_distance, _ZERO)
            distance = abs(axis_distance - capsule.radius) + far_side_penalty
            # Branch-free: both are always stored, so that the loop vectorises.
            is_nearer = distance < distances[i]
            best_capsule = candidate if is_nearer else nearest[i]
            best_distance = distance if is_nearer else distances[i]
            nearest[i] = best_capsule
            distances[i] = best_distance
    return nearest, distances


@kernel
def _free_space_term(
    evidence: Evidence, palm: Array, flesh: Array, system: _System, weights: Weights
) -> tuple[float, float]:
    """Pushes two samples on each capsule's axis out of free space.

    Returns their unweighted cost, and the share of them that are free-space violations.
    """
    fx, fy, cx, cy = evidence.intrinsics
    height, width = evidence.depth_mm.shape
    scale = weights.free_space_scale_metres
    sample_count = _SAMPLES_PER_CAPSULE * CAPSULES
    cost = 0.0
    violations = 0
    for sample in range(sample_count):
        index = sample // _SAMPLES_PER_CAPSULE
        capsule = capsule_at(flesh, index)
        at = _along_axis(capsule, _sample_share(sample))
        x, y, z = rotate(palm, at[0], at[1], at[2])
        x, y, z = x + palm[0, 3], y + palm[1, 3], z + palm[2, 3]
        row = y / z * fy + cy + 0.5  # The half makes `int` round to the nearest pixel.
        column = x / z * fx + cx + 0.5
        if not (z > 0 and 1 <= row < height - 1 and 1 <= column < width - 1):
            continue
        reading_mm = evidence.depth_mm[int(row), int(column)]
        if reading_mm == 0:
            # The sample is outside the silhouette, so it is pushed sideways, to the nearest reading.
            down, across = nearest_reading(evidence.depth_mm, int(row), int(column))
            radians = math.sqrt((across / fx) ** 2 + (down / fy) ** 2)
            push = (across / fx / radians, down / fy / radians, 0.0)
            residual = radians * z + _SILHOUETTE_INSET_RADII * capsule.radius
        else:
            # If the sample is in front of the surface seen there, it is pushed back.
            push = (0.0, 0.0, 1.0)
            residual = min(reading_mm * 0.001 - z, _LONGEST_PUSH_METRES)
        if residual > 0:
            joint = CAPSULE_JOINTS[index]
            direction = rotate(palm.T, push[0], push[1], push[2])
            cost += _add_cauchy_residual(system, joint, at, direction, residual, scale, weights.free_space)
            if residual > _VIOLATION_METRES:
                violations += 1
    return cost, violations / sample_count


@helper
def _sample_share(sample: int) -> float:
    """Returns where a free-space sample lies on its capsule's axis, from 0 at the start to 1 at the end."""
    if sample % _SAMPLES_PER_CAPSULE == 0:
        return 0.5
    if ENDS_AT_TIP[sample // _SAMPLES_PER_CAPSULE]:
        return _TIP_SAMPLE_SHARE
    return 1.0


@helper
def _along_axis(capsule: Capsule, share: float) -> Vector:
    return (
        capsule.start_x + share * capsule.span_x,
        capsule.start_y + share * capsule.span_y,
        capsule.start_z + share * capsule.span_z,
    )


@kernel
def _prior_term(targets: Array, errors: Array, palm: Array, system: _System, weight: float) -> float:
    """Pulls each joint toward its target (21, 3), with its error (21,) as the scale. Returns the weighted energy."""
    joints, bone_equations, will_step = system
    cost = 0.0
    for joint in range(JOINT_COUNT):
        target = to_frame(palm, targets[joint, 0], targets[joint, 1], targets[joint, 2])
        at = (joints[joint, 0], joints[joint, 1], joints[joint, 2])
        squared = squared_distance(target, at)
        scale = errors[joint]
        cost += math.log(1 + squared / scale**2)
        if will_step:
            add_target(bone_equations, joint, at, target, weight / (scale**2 + squared))
    return weight * cost
