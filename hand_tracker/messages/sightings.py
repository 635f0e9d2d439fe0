"""Published skeletons as the shapes that a gesture is learned from."""

from collections.abc import Iterable
from itertools import takewhile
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
    """`normalized` joints."""

    @classmethod
    def of(cls, skeleton: Any) -> "Sighting":
        """From a `HandSkeleton`."""
        joints = np.array([(joint.x, joint.y, joint.z) for joint in skeleton.joints])
        return cls(seconds(skeleton.header.stamp), skeleton.id, normalized(joints, skeleton.side == skeleton.SIDE_LEFT))


def first_seconds(sightings: Iterable[Sighting], duration: float) -> list[Sighting]:
    """Of the first hand alone."""
    rest = iter(sightings)
    if (first := next(rest, None)) is None:
        return []
    within = takewhile(lambda sighting: 0 <= sighting.stamp - first.stamp < duration, rest)
    return [first, *(sighting for sighting in within if sighting.hand_id == first.hand_id)]
