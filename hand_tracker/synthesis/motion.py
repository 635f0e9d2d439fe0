"""How a hand moves and changes pose over time."""

from collections.abc import Callable

import numpy as np

from hand_tracker._util.arrays import Array
from hand_tracker.anatomy.chain import pose_chain
from hand_tracker.synthesis.poses import collides, random_pose

Motion = Callable[[float], Array]
"""From seconds to the value at that time."""

_POSE_SECONDS = 1.0


def ease(share: float) -> float:
    """From rest at 0 to rest at 1; constant outside."""
    share = min(max(share, 0.0), 1.0)
    return share**2 * (3 - 2 * share)


def swaying(rng: np.random.Generator, amplitudes: Array) -> Motion:
    """One slow sine for each amplitude, all zero at first."""
    frequencies = rng.uniform(0.12, 0.3, len(amplitudes)) * rng.choice((-1, 1), len(amplitudes))
    return lambda stamp: amplitudes * np.sin(2 * np.pi * frequencies * stamp)


def gesturing(rng: np.random.Generator, shape: Array, first_family: str | None = None) -> Motion:
    """Joint angles that reach a new pose every second. It keeps drawing from `rng` as time goes on."""
    poses = [random_pose(rng, shape, first_family)]

    def angles(stamp: float) -> Array:
        index, phase = divmod(stamp / _POSE_SECONDS, 1)
        while len(poses) < index + 2:
            poses.append(_next_pose(rng, shape, poses[-1]))
        start, end = poses[int(index)], poses[int(index) + 1]
        between: Array = start + ease(2 * phase - 0.7) * (end - start)
        return between

    return angles


def _next_pose(rng: np.random.Generator, shape: Array, last: Array) -> Array:
    """A pose that the hand can reach from `last` without a collision on the way, or `last` to stay there."""
    for _ in range(50):
        pose = random_pose(rng, shape)
        if not any(collides(pose_chain(shape, step)[0]) for step in np.linspace(last, pose, 8)):
            return pose
    return last
