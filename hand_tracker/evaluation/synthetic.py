"""Generated sets: unseen hand shapes of both sides, in whole Kinect frames."""

from collections.abc import Iterable, Iterator
from functools import partial
from itertools import islice

from hand_tracker.errors import HandTrackerError
from hand_tracker.evaluation.sample import Label, Sample
from hand_tracker.frame import Frame
from hand_tracker.synthesis.film import film_clips, join_clips
from hand_tracker.synthesis.frame import FilmedFrame
from hand_tracker.synthesis.scene import KINECT
from hand_tracker.synthesis.scripts import roaming, still
from hand_tracker.synthesis.staging import DISTANCES, Distances
from hand_tracker.synthesis.views import any_view, paper_view, top_view

SETS = {
    "front": partial(still, view=paper_view),
    "top": partial(still, view=top_view),
    "any": partial(still, view=any_view),
    "sequences": partial(roaming, view=any_view),
}


def synthetic_set(
    name: str, frames: int, seed: int = 0, distances: Distances = DISTANCES, color: bool = False
) -> Iterator[Sample]:
    """Films the first `frames` of one of `SETS`. Colour takes time, and does not change the depth."""
    if name not in SETS:
        raise HandTrackerError(f"there is no synthetic set {name!r}: choose one of {', '.join(SETS)}")
    if distances[0] > distances[1]:
        raise HandTrackerError(f"the distances run from {distances[0]} to {distances[1]} m: give the nearer one first")
    script = partial(SETS[name], distances=distances)
    endless_frames = join_clips(film_clips(script, seed, color=color))
    return as_samples(islice(endless_frames, frames))


def as_samples(frames: Iterable[FilmedFrame]) -> Iterator[Sample]:
    """Turns filmed frames into samples that are labelled with their true hands."""
    for stamp, depth_mm, color, hands in frames:
        labels = tuple(Label.from_joints(hand.joints, hand.side) for hand in hands)
        yield Sample(Frame(stamp, depth_mm, KINECT, color), labels)
