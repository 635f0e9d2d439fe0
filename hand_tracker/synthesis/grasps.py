"""Hands that hold things: an object is set before an open hand, and the digits close until they touch it.

Lengths are in metres and angles in radians, in the palm frame.
"""

import math
from typing import NamedTuple

import numpy as np

from hand_tracker._util.arrays import Array
from hand_tracker._util.compiled import helper, kernel
from hand_tracker._util.geometry import euler_zyx, looking_at, rigid, to_frame
from hand_tracker.anatomy.chain import ANGLE_COUNT, ANGLE_JOINTS, LOWER_LIMITS, UPPER_LIMITS, digit_of, pose_chain
from hand_tracker.anatomy.joints import DIGIT_BASES, DIGITS, JOINT_COUNT, PARENTS, TIPS, WRIST
from hand_tracker.synthesis.poses import (
    FINGER_FLEXIONS,
    FINGER_SPREAD,
    INDEX,
    LITTLE,
    MIDDLE,
    THUMB,
    THUMB_ANGLES,
    collides,
    finger_angles,
    finger_spreads,
)
from hand_tracker.synthesis.solids import Solid, cylinder, ellipsoid, merged
from hand_tracker.synthesis.things import random_thing

_FINGER_RADIUS_M = 0.0075  # A digit touches the object when the axis of one of its bones is this near.
_PALM_RADIUS_M = 0.016  # The same for the bones from the wrist to each digit.
_BONE_SAMPLES = (0.3, 0.65, 1.0)  # Where a bone is tested for contact: 0 at its start, 1 at its end.
_OPEN_THUMB_RANGE_RAD = np.radians([[20, -22, -10, -12, -15], [50, 10, 15, 10, 10]])  # Lowest and highest angles.
_FINGERTIP_GRASP_CHANCE = 0.6  # The other grasps hold the object in the palm.
_WORKING_END_CHANCE = 0.5
_LEAST_HANDLE_HALF_LENGTH_M = 0.045  # The end of a shorter object is inside the hand.
_PUSH_STEP_M = 0.003  # The object leaves the open hand in steps of this length.
_MOST_PUSH_STEPS = 80
_CLOSING_STEP_RAD = 0.05  # How far an angle with a closing rate of 1 changes in each step.
_CLOSING_STEPS = 34


class _RoundedBox(NamedTuple):
    """The held object. Rounding its edges can make it a can or a ball."""

    to_palm: Array
    """The box-to-palm transform (4, 4)."""
    half_sides: Array
    """(3,), along the box's own axes."""
    side_radius: float
    """The radius of the edges that run along z."""
    rim_radius: float
    """The radius of the other edges."""

    @property
    def solid(self) -> Solid:
        """The object as a mesh, in the palm frame."""
        center = self.to_palm[:3, 3]
        rotation = self.to_palm[:3, :3]
        if self.rim_radius > 0:
            return ellipsoid(center, self.half_sides, rotation)
        if self.side_radius > 0:
            return cylinder(center, self.side_radius, self.half_sides[2], rotation)
        return ellipsoid(center, self.half_sides, rotation, squareness=0.92)


def random_grasp(rng: np.random.Generator, shape: Array) -> tuple[Array, Solid]:
    """Returns angles (21,), and the ball, can or box that they hold in the palm or by the fingertips."""
    while True:
        by_tips = rng.random() < _FINGERTIP_GRASP_CHANCE
        angles = (_open_hand(rng) + rng.normal(0, 0.05, ANGLE_COUNT)).clip(LOWER_LIMITS, UPPER_LIMITS)
        box = _place_object(rng, pose_chain(shape, angles)[0], by_tips)
        touching = _close_digits(box, shape, angles, _closing_rates(rng), by_tips)
        _follow_neighbours(rng, angles, touching)
        angles = angles.clip(LOWER_LIMITS, UPPER_LIMITS)
        if touching[THUMB] and touching[INDEX] and not collides(pose_chain(shape, angles)[0]):
            return angles, _with_working_end(rng, box)


def _with_working_end(rng: np.random.Generator, box: _RoundedBox) -> Solid:
    """Often makes the held object the handle or the body of something larger: a tool, a bottle or a mug."""
    half_length = box.half_sides[2]
    if box.rim_radius > 0 or half_length < _LEAST_HANDLE_HALF_LENGTH_M or rng.random() >= _WORKING_END_CHANCE:
        return box.solid
    thing = random_thing(rng)
    end_over_end = euler_zyx(0.0, 0.0, rng.choice((0.0, np.pi)))
    on_end = rigid(end_over_end * rng.uniform(0.4, 0.9), end_over_end[:, 2] * half_length)
    return merged([box.solid, thing.moved(box.to_palm @ on_end)])


def _open_hand(rng: np.random.Generator) -> Array:
    """Draws the angles (21,) of a hand that is about to grasp."""
    angles = np.zeros(ANGLE_COUNT)
    angles[THUMB_ANGLES] = rng.uniform(*_OPEN_THUMB_RANGE_RAD)
    fingers = finger_angles(angles)
    fingers[:, FINGER_SPREAD] = finger_spreads(rng.random())
    fingers[:, FINGER_FLEXIONS] = rng.uniform((-0.25, 0.0, 0.0), (0.2, 0.5, 0.3))
    return angles


def _place_object(rng: np.random.Generator, joints: Array, by_tips: bool) -> _RoundedBox:
    """Draws an object, and sets it just clear of the open hand's joints (21, 3), or further out for the fingertips."""
    slant_toward_fingers = rng.uniform(0.2, 1.0) if by_tips else rng.uniform(-0.1, 0.5)
    outward = euler_zyx(rng.normal(0.15, 0.2), np.pi / 2 - slant_toward_fingers, rng.normal(0, 0.1))[:, 0]
    inside_palm = np.array([0.018, rng.normal(0.004, 0.008), 0.0])
    box = _random_object(rng, inside_palm, outward)
    _push_clear(box, joints, outward)
    fingertip_distance = rng.uniform(0.0, 0.035)
    if by_tips:
        box.to_palm[:3, 3] += fingertip_distance * outward
    return box


def _random_object(rng: np.random.Generator, center: Array, outward: Array) -> _RoundedBox:
    """Draws a ball, a can or a box, whose axis runs across the hand, or along `outward`, or any way."""
    across_hand = (0.25, 1, 0)
    any_way = (0, 0, 0)
    axis = rng.choice(np.array([across_hand, outward, any_way]), p=(0.45, 0.4, 0.15)) + rng.normal(0, 0.25, 3)
    axis = axis * np.sign(axis[2]) / np.linalg.norm(axis)  # `looking_at` is singular along -z.
    rotation = looking_at(axis) @ euler_zyx(rng.uniform(0, np.pi), 0.0, 0.0)
    to_palm = rigid(rotation, center)

    radius = rng.triangular(0.006, 0.035, 0.052)
    half_length = 0.012 * 8 ** rng.random()  # Log-uniform, from 12 to 96 mm.
    kind = rng.random()
    if kind < 0.17:  # A ball.
        return _RoundedBox(to_palm, np.full(3, radius), side_radius=radius, rim_radius=radius)
    if kind < 0.65:  # A can.
        return _RoundedBox(to_palm, np.array([radius, radius, half_length]), side_radius=radius, rim_radius=0.0)
    half_sides = np.array([0.8 * radius, rng.uniform(0.015, 0.07), half_length])
    return _RoundedBox(to_palm, half_sides, side_radius=0.0, rim_radius=0.0)


def _closing_rates(rng: np.random.Generator) -> Array:
    """Draws how fast each angle (21,) changes as the hand closes, in multiples of `_CLOSING_STEP_RAD`."""
    rates = np.zeros(ANGLE_COUNT)
    rates[THUMB_ANGLES] = rng.uniform((-0.4, 0.6, -0.2, 0.1, 0.1), (0.1, 1.0, 0.2, 0.8, 1.0))
    mcp_rate = rng.uniform(0.4, 1.0)
    pip_rate = rng.uniform(0.3, 1.0)
    dip_rate = 0.6 * pip_rate
    finger_angles(rates)[:, FINGER_FLEXIONS] = np.array([mcp_rate, pip_rate, dip_rate]) * rng.uniform(0.8, 1.2, (4, 3))
    return rates


def _follow_neighbours(rng: np.random.Generator, angles: Array, touching: Array) -> None:
    """Bends each finger beyond the index that touches nothing about as far as its neighbour, in `angles` (21,)."""
    flexions = finger_angles(angles)[:, FINGER_FLEXIONS]
    for digit in range(MIDDLE, LITTLE + 1):
        if not touching[digit]:
            finger = digit - INDEX
            flexions[finger] = flexions[finger - 1] + rng.normal(0.0, 0.2) + rng.normal(0, 0.08, 3)


@helper
def _distance_from_corner(a: float, b: float, radius: float) -> float:
    """Returns the signed distance of (a, b) from the quadrant where both are negative, with its corner rounded."""
    a = a + radius
    b = b + radius
    return math.hypot(max(a, 0.0), max(b, 0.0)) + min(max(a, b), 0.0) - radius


@kernel
def _gap(box: _RoundedBox, start: Array, end: Array) -> float:
    """Returns the signed distance in metres from the object's surface to the bone from `start` (3,) to `end` (3,)."""
    gap = math.inf
    half_sides = box.half_sides
    for share in _BONE_SAMPLES:
        point = start + share * (end - start)
        x, y, z = to_frame(box.to_palm, point[0], point[1], point[2])
        from_sides = _distance_from_corner(abs(x) - half_sides[0], abs(y) - half_sides[1], box.side_radius)
        gap = min(gap, _distance_from_corner(from_sides, abs(z) - half_sides[2], box.rim_radius))
    return gap


@kernel
def _push_clear(box: _RoundedBox, joints: Array, outward: Array) -> None:
    """Moves the object along the unit vector `outward` (3,) until it is clear of the hand with `joints` (21, 3)."""
    for _ in range(_MOST_PUSH_STEPS):
        clear = True
        for joint in range(1, JOINT_COUNT):
            parent = PARENTS[joint]
            radius = _PALM_RADIUS_M if parent == WRIST else _FINGER_RADIUS_M
            if _gap(box, joints[parent], joints[joint]) <= radius:
                clear = False
        if clear:
            return
        for axis in range(3):
            box.to_palm[axis, 3] += _PUSH_STEP_M * outward[axis]


@kernel
def _close_digits(box: _RoundedBox, shape: Array, angles: Array, rates: Array, by_tips: bool) -> Array:
    """Closes the hand on the object by changing `angles` (21,) in place, and returns which digits (5,) touch it.

    With `by_tips`, a whole digit stops at its first touch. Otherwise the joints beyond the touch wrap on.
    """
    moving = np.ones(JOINT_COUNT, np.bool_)
    touching = np.zeros(len(DIGITS), np.bool_)
    for _ in range(_CLOSING_STEPS):
        for i in range(len(angles)):
            step = _CLOSING_STEP_RAD * rates[i] * moving[ANGLE_JOINTS[i]]  # Branch-free: 0 at a joint that has stopped.
            angles[i] = min(max(angles[i] + step, LOWER_LIMITS[i]), UPPER_LIMITS[i])
        joints = pose_chain(shape, angles)[0]
        for joint in range(1, JOINT_COUNT):
            parent = PARENTS[joint]
            if parent == WRIST or not moving[parent]:
                continue
            if _gap(box, joints[parent], joints[joint]) < _FINGER_RADIUS_M:
                digit = digit_of(joint)
                stopped_up_to = TIPS[digit] if by_tips else joint
                moving[DIGIT_BASES[digit] : stopped_up_to] = False
                touching[digit] = True
    return touching
