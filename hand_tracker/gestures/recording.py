"""The frames that a gesture is learned from."""

from collections.abc import Iterable, Iterator
from contextlib import closing
from itertools import takewhile
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from hand_tracker.arrays import Array
from hand_tracker.errors import HandTrackerError
from hand_tracker.gestures.measures import normalized
from hand_tracker.recordings.bag import Bag
from hand_tracker.recordings.bag_reader import Topics
from hand_tracker.recordings.bag_types import MESSAGES
from hand_tracker.recordings.messages import seconds
from hand_tracker.recordings.source import is_image_folder, open_source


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


def recorded_sightings(
    path: Path, topic: str | None, calibration: Path | None, rate: float | None, topics: Topics
) -> Iterator[Sighting]:
    """A bag's own skeletons if it has any, and otherwise those that the tracker finds in its depth."""
    if not is_image_folder(path):
        with closing(Bag(path)) as bag:
            one, several = MESSAGES.HandSkeleton.__msgtype__, MESSAGES.HandSkeletonArray.__msgtype__
            names = list(bag.topics(one) or bag.topics(several))
            if topic or len(names) > 1:
                if not topic or topic not in bag.topics(one, several):
                    raise HandTrackerError(f"{path} has skeletons on {', '.join(names) or 'no topic'}: choose --topic")
                names = [topic]
            for _, message in bag.messages(names):
                yield from map(Sighting.of, getattr(message, "hands", [message]))
            if names:
                return
    from hand_tracker.pipeline import track_frames

    with open_source(path, calibration, rate, topics) as recording:
        for frame, hands, _ in track_frames(recording):
            yield from (Sighting(frame.stamp, hand.id, normalized(hand.joints, hand.side == "left")) for hand in hands)
