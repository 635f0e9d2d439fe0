"""Runs methods over samples, and sums up how each did."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from statistics import fmean, median
from typing import Any

import numpy as np

from hand_tracker._util.arrays import Array
from hand_tracker.anatomy.joints import JOINT_COUNT, JOINT_NAMES
from hand_tracker.evaluation.matching import Match, match
from hand_tracker.evaluation.sample import Label, Sample
from hand_tracker.hand import Hand
from hand_tracker.pipeline import HandTracker
from hand_tracker.settings import Settings

FIGURES = (
    *("found", "hands_per_frame", "false_hand", "side_right", "fingers_right"),
    *("all_joints_mm", "when_found_mm", "mean_mm", "median_mm", "tips_mm", "off_bone_mm", "palm_mm", "palm_degrees"),
)
THRESHOLDS_MM = tuple(range(5, 85, 5))


@dataclass
class Scores:
    """One method on one source."""

    matches: list[Match] = field(default_factory=list)
    """One for each labelled hand, in the order of the frames."""
    false_hands: list[bool] = field(default_factory=list)
    """One for each frame that is labelled as having no hand."""

    def add(self, labels: Sequence[Label] | None, hands: Sequence[Hand]) -> list[Match]:
        """Scores one frame, and returns its matches."""
        if labels is not None and not labels:
            self.false_hands.append(bool(hands))
        matches = [match(label, hands) for label in labels or ()]
        self.matches += matches
        return matches

    def figures(self) -> dict[str, float]:
        """Those of `FIGURES` that the labels allow."""
        values = {name: [each.figures[name] for each in self.matches if name in each.figures] for name in FIGURES}
        values["false_hand"] = list(self.false_hands)
        values["median_mm"] = [median(values["mean_mm"])] if values["mean_mm"] else []
        return {name: fmean(values[name]) for name in FIGURES if values[name]}

    def errors_mm(self) -> Array:
        """(hands with labelled joints, 21); NaN for a joint that has no label."""
        rows = [each.errors_mm for each in self.matches if each.label.joints is not None]
        return np.reshape(rows, (-1, JOINT_COUNT))

    def per_joint_mm(self) -> dict[str, float]:
        """The mean error of each labelled joint."""
        columns = zip(JOINT_NAMES, self.errors_mm().T, strict=True)
        return {name: float(np.nanmean(errors)) for name, errors in columns if not np.isnan(errors).all()}

    def share_under(self, worst_joint: bool, thresholds_mm: Iterable[int] = THRESHOLDS_MM) -> dict[int, float]:
        """The share of hands whose worst joint, or whose mean error, is under each threshold."""
        errors = np.nanmax(self.errors_mm(), axis=1) if worst_joint else np.nanmean(self.errors_mm(), axis=1)
        return {threshold: float((errors < threshold).mean()) for threshold in thresholds_mm if len(errors)}

    def by_distance(self, step: float) -> dict[float, "Scores"]:
        """Split by the labels' depth; the keys are the middles of the bands, in metres and in order."""
        bands: dict[float, Scores] = {}
        for each in sorted(self.matches, key=lambda each: each.label.near[2]):
            bands.setdefault(round(float(each.label.near[2] // step + 0.5) * step, 3), Scores()).matches.append(each)
        return bands


def track(
    samples: Iterable[Sample], methods: Iterable[str], **settings: Any
) -> Iterator[tuple[Sample, dict[str, list[Hand]]]]:
    """Each sample with the hands that each method reports. The trackers see frames only, never labels."""
    trackers: dict[str, HandTracker] = {}
    for sample in samples:
        frame = sample.frame
        trackers = trackers or {method: HandTracker(frame.camera, method=method, **settings) for method in methods}
        hands = {}
        for method, tracker in trackers.items():
            tracker.camera = frame.camera
            hands[method] = tracker.update(frame.depth, frame.stamp, frame.color)
        yield sample, hands


def evaluate(
    samples: Iterable[Sample], methods: Sequence[str] = (Settings.method,), **settings: Any
) -> dict[str, Scores]:
    """Scores for each method, from one pass over the samples. `settings` are the other fields of `Settings`."""
    scores = {method: Scores() for method in methods}
    for sample, reported in track(samples, methods, **settings):
        for method, hands in reported.items():
            scores[method].add(sample.labels, hands)
    return scores
