"""How a hand moves and changes pose over time."""

from collections.abc import Callable

import numpy as np

from hand_tracker._util.arrays import Array
from hand_tracker.anatomy.chain import pose_chain
from hand_tracker.synthesis.poses import collides, random_pose

Motion = Callable[[float], Array]
"""A function from a time in seconds to the value at that time."""

_POSE_SECONDS = 1.0  # From one pose of `gesturing` to the next.
_SWAY_RANGE_HZ = (0.12, 0.3)
_NEXT_POSE_TRIES = 50
_COLLISION_CHECKS = 8  # Evenly spaced, on the way from one pose to the next.


def ease(share: float) -> float:
    """Returns the smoothstep of `share`, which rises from rest at 0 to rest at 1, and is constant outside."""
    share = min(max(share, 0.0), 1.0)
    return share**2 * (3 - 2 * share)


def constant(value: Array) -> Motion:
    """Returns a motion that stays at `value`."""
    return lambda _stamp: value


def swaying(rng: np.random.Generator, amplitudes: Array) -> Motion:
    """Returns one slow sine for each amplitude. All are zero at first."""
    frequencies_hz = rng.uniform(*_SWAY_RANGE_HZ, len(amplitudes))
    frequencies_hz *= rng.choice((-1, 1), len(amplitudes))  # Each sets off in either direction.
    return lambda stamp: amplitudes * np.sin(2 * np.pi * frequencies_hz * stamp)


def gesturing(rng: np.random.Generator, shape: Array, first_family: str | None = None) -> Motion:
    """Returns joint angles (21,) that reach a new pose every second. It keeps drawing from `rng` as time goes on."""
    poses = [random_pose(rng, shape, first_family)]

    def angles(stamp: float) -> Array:
        whole_periods, phase = divmod(stamp / _POSE_SECONDS, 1)
        index = int(whole_periods)
        while len(poses) < index + 2:
            poses.append(_next_pose(rng, shape, poses[-1]))
        start = poses[index]
        end = poses[index + 1]
        progress = ease(2 * phase - 0.7)  # The hand moves from phase 0.35 to 0.85, and is otherwise at rest.
        between: Array = start + progress * (end - start)
        return between

    return angles


def _next_pose(rng: np.random.Generator, shape: Array, last: Array) -> Array:
    """Draws a pose that the hand can reach from `last` without a collision on the way. Failing that, it is `last`."""
    for _ in range(_NEXT_POSE_TRIES):
        pose = random_pose(rng, shape)
        path = np.linspace(last, pose, _COLLISION_CHECKS)
        if not any(collides(pose_chain(shape, angles)[0]) for angles in path):
            return pose
    return last
