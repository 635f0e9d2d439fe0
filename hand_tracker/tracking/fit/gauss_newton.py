"""Fits the kinematic hand to depth by Gauss-Newton, in both directions, under a prior on its joints.

Points pull the nearest capsule's skin onto them; the capsules are pushed out of space that the camera saw to be
empty. Every term is robust (Cauchy), so that a table or a held object costs a constant and pulls on nothing.
"""

import math
from typing import NamedTuple

import numpy as np

from hand_tracker._util.arrays import Array, Scalar
from hand_tracker._util.compiled import helper, kernel
from hand_tracker._util.geometry import Vector, rotate, squared_distance, to_frame
from hand_tracker.anatomy.chain import pose_chain
from hand_tracker.anatomy.inverse import add_residual, add_target, no_loads, take_step
from hand_tracker.anatomy.joints import JOINT_COUNT
from hand_tracker.tracking.fit.evidence import Evidence, nearest_reading
from hand_tracker.tracking.fit.flesh import CAPSULE_JOINTS, CAPSULES, capsules

UNEXPLAINED = 0.01
"""A point this far from the skin is not explained by it."""

_FARTHEST = 0.03  # a point beyond this counts as this far
_ZERO, _ONE = np.float32(0), np.float32(1)


class Weights(NamedTuple):
    """Of the energy's terms."""

    point: float = 0.56
    point_scale: float = 0.0035
    empty_space: float = 0.6
    empty_scale: float = 0.005
    prior: float = 1.0
    damping: float = 6.0


class Prior(NamedTuple):
    """Where the joints (21, 3) are expected, and how far off (21,) that may be."""

    joints: Array
    errors: Array


class Fit(NamedTuple):
    """A pose, and how well it explains the depth."""

    palm: Array
    angles: Array
    energy: float
    gaps: Array
    """(n,): each point's distance from the skin; 0 for the forearm's, which are not the hand's to explain."""
    trespass: float
    """The share of the capsules that is in empty space."""


@kernel
def fit(
    evidence: Evidence, prior: Prior, shape: Array, palm: Array, angles: Array, weights: Weights, steps: int
) -> Fit:
    """From a start, in `steps` steps."""
    palm, angles, gaps = palm.copy(), angles.copy(), np.empty(len(evidence.points))
    for step in range(steps + 1):
        joints, _, axes = pose_chain(shape, angles)
        flesh, system = capsules(joints), (joints, no_loads(), step < steps)
        energy = _pull_points(evidence.points, palm, flesh, system, weights, gaps)
        trespass = _clear_empty_space(evidence, palm, flesh, system, weights)
        energy += weights.empty_space * trespass[0] + _hold_to_prior(prior, palm, system, weights.prior)
        if step < steps:
            take_step(system[1], joints, axes, weights.damping, palm, angles)
    return Fit(palm, angles, energy, gaps, trespass[1])


System = tuple[Array, Array, bool]
"""The joints, their bones' loads, and whether to fill those."""


@helper
def _robust(
    system: System, joint: int, at: Vector, direction: Vector, miss: float, scale: float, weight: float
) -> float:
    """Ask that the point `at`, which moves with `joint`, move `miss` along `direction`. Returns the unweighted cost."""
    if system[2]:
        add_residual(system[1], joint, at, direction, miss, weight / (scale * scale + miss * miss))
    return math.log(1 + (miss / scale) ** 2)


@kernel
def _pull_points(points: Array, palm: Array, flesh: Array, system: System, weights: Weights, gaps: Array) -> float:
    local = np.empty((3, len(points)), np.float32)
    for i in range(len(points)):
        local[0, i], local[1, i], local[2, i] = to_frame(palm, points[i, 0], points[i, 1], points[i, 2])
    eye = to_frame(palm, 0.0, 0.0, 0.0)
    owners, distances = _nearest_capsules(local, flesh, eye)
    energy, wrist, farthest_cost = 0.0, system[0][0, 0], math.log(1 + (_FARTHEST / weights.point_scale) ** 2)
    for i in range(len(points)):
        gaps[i] = distances[i] * (local[0, i] > wrist + 0.008)
        if local[0, i] <= wrist + 0.008 or distances[i] >= _FARTHEST:
            # The forearm costs what ordinary skin does, so that the hand gains nothing by sliding off its points.
            energy += farthest_cost if gaps[i] else 0.7
            continue
        capsule = _capsule(flesh, owners[i])
        x, y, z = _from_axis(capsule, local[0, i], local[1, i], local[2, i])
        reach = math.sqrt(x * x + y * y + z * z) + 1e-9
        at = (float(local[0, i] - x), float(local[1, i] - y), float(local[2, i] - z))
        direction, joint = (x / reach, y / reach, z / reach), CAPSULE_JOINTS[owners[i]]
        toward = (eye[0] - at[0], eye[1] - at[1], eye[2] - at[2])
        length = math.sqrt(toward[0] ** 2 + toward[1] ** 2 + toward[2] ** 2)
        behind = -(x * toward[0] + y * toward[1] + z * toward[2]) / length
        miss = reach - capsule[6]
        if behind > 0.3 * reach:  # the camera cannot see a capsule's far side, so the capsule must go back
            direction, miss = (-toward[0] / length, -toward[1] / length, -toward[2] / length), distances[i]
        energy += _robust(system, joint, at, direction, miss, weights.point_scale, weights.point)
    return weights.point * energy


@helper
def _capsule(flesh: Array, c: int) -> tuple[float, ...]:
    """A row as values, which costs less than a view of it."""
    return flesh[c, 0], flesh[c, 1], flesh[c, 2], flesh[c, 3], flesh[c, 4], flesh[c, 5], flesh[c, 6]


@helper
def _from_axis(capsule: tuple[float, ...], x: float, y: float, z: float) -> Vector:
    """From the nearest point of a capsule's axis to a point."""
    x, y, z, u, v, w = x - capsule[0], y - capsule[1], z - capsule[2], capsule[3], capsule[4], capsule[5]
    share: Scalar = min(max((x * u + y * v + z * w) / (u * u + v * v + w * w), _ZERO), _ONE)
    return x - share * u, y - share * v, z - share * w


@kernel
def _nearest_capsules(local: Array, flesh: Array, eye: Vector) -> tuple[Array, Array]:
    """For points (3, n): whose visible skin is nearest, and how far it is."""
    count = local.shape[1]
    owners, distances = np.zeros(count, np.int32), np.full(count, np.float32(_FARTHEST))
    length = math.sqrt(eye[0] ** 2 + eye[1] ** 2 + eye[2] ** 2)
    ex, ey, ez = np.float32(eye[0] / length), np.float32(eye[1] / length), np.float32(eye[2] / length)
    xs, ys, zs = local[0], local[1], local[2]
    for c in range(CAPSULES):
        capsule, radius, owner = _capsule(flesh, c), flesh[c, 6], np.int32(c)
        for i in range(count):
            x, y, z = _from_axis(capsule, xs[i], ys[i], zs[i])
            reach = np.sqrt(x * x + y * y + z * z)
            distance = abs(reach - radius) + max(-(x * ex + y * ey + z * ez) - np.float32(0.3) * reach, _ZERO)
            nearer = distance < distances[i]
            owners[i], distances[i] = owner if nearer else owners[i], distance if nearer else distances[i]
    return owners, distances


@kernel
def _clear_empty_space(
    evidence: Evidence, palm: Array, flesh: Array, system: System, weights: Weights
) -> tuple[float, float]:
    """Samples two points on each capsule's axis. Returns their cost, and the share of them that trespasses."""
    fx, fy, cx, cy = evidence.intrinsics
    height, width = evidence.depth_mm.shape
    energy, trespassers = 0.0, 0
    for sample in range(2 * CAPSULES):
        capsule, joint = _capsule(flesh, sample // 2), CAPSULE_JOINTS[sample // 2]
        share = 0.5 + (0.75 if joint and joint % 4 == 0 else 0.5) * (sample % 2)  # into the rounded end of a tip
        at = (capsule[0] + share * capsule[3], capsule[1] + share * capsule[4], capsule[2] + share * capsule[5])
        x, y, z = rotate(palm, at[0], at[1], at[2])
        x, y, z = x + palm[0, 3], y + palm[1, 3], z + palm[2, 3]
        row, column = y / z * fy + cy + 0.5, x / z * fx + cx + 0.5
        if not (z > 0 and 1 <= row < height - 1 and 1 <= column < width - 1):
            continue
        r, c = int(row), int(column)
        if evidence.depth_mm[r, c] == 0:
            down, across = nearest_reading(evidence.depth_mm, r, c)
            length = math.sqrt((across / fx) ** 2 + (down / fy) ** 2)
            push, miss = (across / fx / length, down / fy / length, 0.0), length * z + 0.2 * capsule[6]
        else:
            push, miss = (0.0, 0.0, 1.0), min(evidence.depth_mm[r, c] * 0.001 - z, 0.03)
        if miss > 0:
            direction = rotate(palm.T, push[0], push[1], push[2])
            energy += _robust(system, joint, at, direction, miss, weights.empty_scale, weights.empty_space)
            trespassers += miss > 0.008
    return energy, trespassers / (2 * CAPSULES)


@kernel
def _hold_to_prior(prior: Prior, palm: Array, system: System, weight: float) -> float:
    joints, loads, wanted = system
    energy = 0.0
    for joint in range(JOINT_COUNT):
        target = to_frame(palm, prior.joints[joint, 0], prior.joints[joint, 1], prior.joints[joint, 2])
        at = (joints[joint, 0], joints[joint, 1], joints[joint, 2])
        squared, scale = squared_distance(target, at), prior.errors[joint]
        energy += math.log(1 + squared / scale**2)
        if wanted:
            add_target(loads, joint, at, target, weight / (scale**2 + squared))
    return weight * energy
