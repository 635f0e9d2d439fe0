"""Hands that hold things: an object is set before an open hand, and the digits close until they touch it."""

import math
from typing import NamedTuple

import numpy as np

from hand_tracker._util.arrays import Array
from hand_tracker._util.compiled import helper, kernel
from hand_tracker._util.geometry import euler_zyx, looking_at, rigid, to_frame
from hand_tracker.anatomy.chain import ANGLE_JOINTS, LOWER_LIMITS, UPPER_LIMITS, pose_chain
from hand_tracker.anatomy.joints import DIGITS, JOINT_COUNT
from hand_tracker.synthesis.poses import SPREADS, collides
from hand_tracker.synthesis.solids import Solid, cylinder, ellipsoid

_FLESH, _PALM_FLESH = 0.0075, 0.016
_OPEN_THUMB = np.radians([[20, -22, -10, -12, -15], [50, 10, 15, 10, 10]])
_STEP, _MOST_STEPS = 0.05, 34  # radians, at a rate of 1


class _Thing(NamedTuple):
    """A box whose rounded edges can make it a can or a ball."""

    to_palm: Array
    half_sides: Array
    side_radius: float
    """Of the edges along z."""
    rim_radius: float
    """Of the others."""

    @property
    def solid(self) -> Solid:
        center, rotation = self.to_palm[:3, 3], self.to_palm[:3, :3]
        if self.side_radius and not self.rim_radius:
            return cylinder(center, self.side_radius, self.half_sides[2], rotation)
        return ellipsoid(center, self.half_sides, rotation, 0.0 if self.rim_radius else 0.92)


def random_grasp(rng: np.random.Generator, shape: Array) -> tuple[Array, Solid]:
    """Angles (21,), and the ball, can or box that they hold, in the palm frame. In the palm, or by the fingertips."""
    while True:
        by_tips = rng.random() < 0.6
        angles = np.zeros(len(ANGLE_JOINTS))
        angles[:5] = rng.uniform(*_OPEN_THUMB)
        fingers = angles[5:].reshape(4, 4)
        fingers[:, 0] = SPREADS[0] + rng.random() * (SPREADS[1] - SPREADS[0])
        fingers[:, 1:] = rng.uniform((-0.25, 0.0, 0.0), (0.2, 0.5, 0.3))
        angles = (angles + rng.normal(0, 0.05, len(angles))).clip(LOWER_LIMITS, UPPER_LIMITS)

        slant = rng.uniform(0.2, 1.0) if by_tips else rng.uniform(-0.1, 0.5)
        outward = euler_zyx(rng.normal(0.15, 0.2), np.pi / 2 - slant, rng.normal(0, 0.1))[:, 0]
        thing = _random_thing(rng, np.array([0.018, rng.normal(0.004, 0.008), 0.0]), outward)
        _push_clear(thing, pose_chain(shape, angles)[0], outward)
        thing.to_palm[:3, 3] += by_tips * rng.uniform(0.0, 0.035) * outward

        rates = np.r_[rng.uniform((-0.4, 0.6, -0.2, 0.1, 0.1), (0.1, 1.0, 0.2, 0.8, 1.0)), np.zeros(16)]
        knuckle, middle = rng.uniform(0.4, 1.0), rng.uniform(0.3, 1.0)
        rates[5:].reshape(4, 4)[:, 1:] = np.array([knuckle, middle, 0.6 * middle]) * rng.uniform(0.8, 1.2, (4, 3))
        touching = _close(thing, shape, angles, rates, by_tips)
        for finger in np.flatnonzero(~touching[2:]) + 1:  # one that finds nothing to hold stays near its neighbour
            fingers[finger, 1:] = fingers[finger - 1, 1:] + rng.normal(0.0, 0.2) + rng.normal(0, 0.08, 3)
        angles = angles.clip(LOWER_LIMITS, UPPER_LIMITS)
        if touching[:2].all() and not collides(pose_chain(shape, angles)[0]):
            return angles, thing.solid


def _random_thing(rng: np.random.Generator, place: Array, outward: Array) -> _Thing:
    """Its axis runs across the hand, or away from it, or any way."""
    axis = rng.choice(np.array([(0.25, 1, 0), outward, (0, 0, 0)]), p=(0.45, 0.4, 0.15)) + rng.normal(0, 0.25, 3)
    rotation = looking_at(axis * np.sign(axis[2]) / np.linalg.norm(axis)) @ euler_zyx(rng.uniform(0, np.pi), 0.0, 0.0)
    radius, half_length, kind = rng.triangular(0.006, 0.035, 0.052), 0.012 * 8 ** rng.random(), rng.random()
    if kind < 0.17:
        return _Thing(rigid(rotation, place), np.full(3, radius), radius, radius)
    if kind < 0.65:
        return _Thing(rigid(rotation, place), np.array([radius, radius, half_length]), radius, 0.0)
    return _Thing(rigid(rotation, place), np.array([0.8 * radius, rng.uniform(0.015, 0.07), half_length]), 0.0, 0.0)


@helper
def _from_corner(a: float, b: float, radius: float) -> float:
    """The signed distance from the rounded corner of the quadrant where both are negative."""
    a, b = a + radius, b + radius
    return math.hypot(max(a, 0.0), max(b, 0.0)) + min(max(a, b), 0.0) - radius


@kernel
def _gap(thing: _Thing, start: Array, end: Array) -> float:
    """From a bone's axis to the surface."""
    gap, half = math.inf, thing.half_sides
    for share in (0.3, 0.65, 1.0):
        point = start + share * (end - start)
        x, y, z = to_frame(thing.to_palm, point[0], point[1], point[2])
        beside = _from_corner(abs(x) - half[0], abs(y) - half[1], thing.side_radius)
        gap = min(gap, _from_corner(beside, abs(z) - half[2], thing.rim_radius))
    return gap


@kernel
def _push_clear(thing: _Thing, joints: Array, outward: Array) -> None:
    for _ in range(80):
        clear = True
        for joint in range(1, JOINT_COUNT):
            in_palm = joint % 4 == 1
            gap = _gap(thing, joints[0 if in_palm else joint - 1], joints[joint])
            clear &= gap > (_PALM_FLESH if in_palm else _FLESH)
        if clear:
            return
        for k in range(3):
            thing.to_palm[k, 3] += 0.003 * outward[k]


@kernel
def _close(thing: _Thing, shape: Array, angles: Array, rates: Array, by_tips: bool) -> Array:
    """Changes `angles`, and tells which digits (5,) touch. Unless `by_tips`, a digit wraps on past its first touch."""
    moving, touching = np.ones(JOINT_COUNT, np.bool_), np.zeros(len(DIGITS), np.bool_)
    for _ in range(_MOST_STEPS):
        for i in range(len(angles)):
            step = _STEP * rates[i] * moving[ANGLE_JOINTS[i]]
            angles[i] = min(max(angles[i] + step, LOWER_LIMITS[i]), UPPER_LIMITS[i])
        joints = pose_chain(shape, angles)[0]
        for joint in range(2, JOINT_COUNT):
            digit = (joint - 1) // 4
            if joint % 4 != 1 and moving[joint - 1] and _gap(thing, joints[joint - 1], joints[joint]) < _FLESH:
                moving[4 * digit + 1 : 4 * digit + 4 if by_tips else joint] = False
                touching[digit] = True
    return touching
