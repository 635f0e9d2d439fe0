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
