"""Published skeletons as the shapes that a gesture is learned from."""

from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np

from hand_tracker._util.arrays import Array
from hand_tracker.gestures.measures import normalized
from hand_tracker.messages.decoding import seconds


class Sighting(NamedTuple):
    """One hand in one frame."""

    stamp: float
    hand_id: int
    shape: Array
    """The (21, 3) joints, as `gestures.measures.normalized` gives them."""

    @classmethod
    def of(cls, skeleton: Any) -> "Sighting":
        """Makes the sighting of a `HandSkeleton` message."""
        joints = np.array([(joint.x, joint.y, joint.z) for joint in skeleton.joints])
        is_left = skeleton.side == skeleton.SIDE_LEFT
        return cls(seconds(skeleton.header.stamp), skeleton.id, normalized(joints, is_left))


def first_seconds(sightings: Iterable[Sighting], duration: float) -> list[Sighting]:
    """Collects the first hand's sightings for `duration` seconds, or until the stamps go back before its first."""
    remaining = iter(sightings)
    first = next(remaining, None)
    if first is None:
        return []
    collected = [first]
    for sighting in remaining:
        elapsed = sighting.stamp - first.stamp
        if not 0 <= elapsed < duration:
            break
        if sighting.hand_id == first.hand_id:
            collected.append(sighting)
    return collected
