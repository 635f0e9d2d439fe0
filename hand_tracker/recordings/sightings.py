"""The frames that a gesture is learned from."""

from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from hand_tracker.errors import HandTrackerError
from hand_tracker.gestures.measures import normalized
from hand_tracker.messages.sightings import Sighting
from hand_tracker.recordings.bag import Bag
from hand_tracker.recordings.bag_reader import Topics
from hand_tracker.recordings.bag_types import MESSAGES
from hand_tracker.recordings.source import is_image_folder, open_source


def recorded_sightings(
    path: Path, topic: str | None, calibration: Path | None, rate: float | None, topics: Topics
) -> Iterator[Sighting]:
    """Yields a bag's own skeletons if it has any, and otherwise those that the tracker finds in the depth."""
    if not is_image_folder(path):
        with closing(Bag(path)) as bag:
            skeleton_topic = _choose_skeleton_topic(bag, topic)
            if skeleton_topic is not None:
                yield from _stored_sightings(bag, skeleton_topic)
                return
    from hand_tracker.pipeline import track_frames

    with open_source(path, calibration, rate, topics) as recording:
        for frame, hands, _ in track_frames(recording):
            for hand in hands:
                yield Sighting(frame.stamp, hand.id, normalized(hand.joints, hand.side == "left"))


def _choose_skeleton_topic(bag: Bag, named: str | None) -> str | None:
    """Returns the named topic, or else the only one of skeletons, or None. Single skeletons go before arrays."""
    single_type = MESSAGES.HandSkeleton.__msgtype__
    array_type = MESSAGES.HandSkeletonArray.__msgtype__
    candidates = list(bag.topics(single_type))
    if not candidates:
        candidates = list(bag.topics(array_type))

    if named and named in bag.topics(single_type, array_type):
        return named
    if named or len(candidates) > 1:
        raise HandTrackerError(f"{bag.path} has skeletons on {', '.join(candidates) or 'no topic'}: choose --topic")
    return candidates[0] if candidates else None


def _stored_sightings(bag: Bag, topic: str) -> Iterator[Sighting]:
    """Yields each hand on a topic of `HandSkeleton` or `HandSkeletonArray` messages."""
    for _, message in bag.messages([topic]):
        skeletons = message.hands if hasattr(message, "hands") else [message]
        for skeleton in skeletons:
            yield Sighting.of(skeleton)
