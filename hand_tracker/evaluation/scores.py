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
    "found",
    "hands_per_frame",
    "false_hand",
    "side_right",
    "fingers_right",
    "all_joints_mm",
    "when_found_mm",
    "mean_mm",
    "median_mm",
    "tips_mm",
    "off_bone_mm",
    "palm_mm",
    "palm_degrees",
)
"""Every figure, in the order of the tables. docs/evaluation.md defines them."""
THRESHOLDS_MM = tuple(range(5, 85, 5))
"""The errors at which `Scores.share_under` is tabulated."""


@dataclass
class Scores:
    """How one method did on one source."""

    matches: list[Match] = field(default_factory=list)
    """One for each labelled hand, in the order of the frames."""
    false_hands: list[bool] = field(default_factory=list)
    """One for each frame that is labelled as having no hand."""

    def add(self, labels: Sequence[Label] | None, hands: Sequence[Hand]) -> list[Match]:
        """Scores one frame, and returns its matches."""
        if labels is None:
            return []
        if not labels:
            self.false_hands.append(bool(hands))
        matches = [match(label, hands) for label in labels]
        self.matches += matches
        return matches

    def figures(self) -> dict[str, float]:
        """Returns those of `FIGURES` that the labels allow."""
        figures = {}
        for name in FIGURES:
            values = self._values_of(name)
            if values:
                figures[name] = fmean(values)
        if self.false_hands:
            figures["false_hand"] = fmean(self.false_hands)
        if "mean_mm" in figures:
            figures["median_mm"] = float(median(self._values_of("mean_mm")))
        return {name: figures[name] for name in FIGURES if name in figures}

    def errors_mm(self) -> Array:
        """Returns the joints' errors, (hands with labelled joints, 21); NaN for a joint that has no label."""
        rows = [each.errors_mm for each in self.matches if each.label.joints is not None]
        return np.reshape(rows, (-1, JOINT_COUNT))

    def per_joint_mm(self) -> dict[str, float]:
        """Returns the mean error of each labelled joint, by its name."""
        columns = zip(JOINT_NAMES, self.errors_mm().T, strict=True)
        return {name: float(np.nanmean(errors)) for name, errors in columns if not np.isnan(errors).all()}

    def share_under(self, worst_joint: bool, thresholds_mm: Iterable[int] = THRESHOLDS_MM) -> dict[int, float]:
        """Returns the share of hands whose worst joint, or whose mean error, is under each threshold."""
        joint_errors = self.errors_mm()
        if not len(joint_errors):
            return {}
        errors = np.nanmax(joint_errors, axis=1) if worst_joint else np.nanmean(joint_errors, axis=1)
        return {threshold: float((errors < threshold).mean()) for threshold in thresholds_mm}

    def by_distance(self, step: float) -> dict[float, "Scores"]:
        """Splits the matches into bands of depth, `step` metres wide. The keys are the bands' middles, in order."""
        bands: dict[float, Scores] = {}
        for each in sorted(self.matches, key=_depth):
            band_number = _depth(each) // step
            middle = round(float(band_number + 0.5) * step, 3)
            bands.setdefault(middle, Scores()).matches.append(each)
        return bands

    def _values_of(self, figure: str) -> list[float]:
        return [each.figures[figure] for each in self.matches if figure in each.figures]


def _depth(scored: Match) -> float:
    """Returns the labelled hand's depth in metres."""
    depth: float = scored.label.near[2]
    return depth


def track(
    samples: Iterable[Sample], methods: Iterable[str], **settings: Any
) -> Iterator[tuple[Sample, dict[str, list[Hand]]]]:
    """Yields each sample with the hands that each method reports. The trackers see frames only, never labels."""
    trackers: dict[str, HandTracker] = {}
    for sample in samples:
        frame = sample.frame
        if not trackers:
            trackers = {method: HandTracker(frame.camera, method=method, **settings) for method in methods}
        hands = {}
        for method, tracker in trackers.items():
            tracker.camera = frame.camera
            hands[method] = tracker.update(frame.depth, frame.stamp, frame.color)
        yield sample, hands


def evaluate(
    samples: Iterable[Sample], methods: Sequence[str] = (Settings.method,), **settings: Any
) -> dict[str, Scores]:
    """Scores each method, in one pass over the samples. `settings` are the other fields of `Settings`."""
    scores = {method: Scores() for method in methods}
    for sample, reported in track(samples, methods, **settings):
        for method, hands in reported.items():
            scores[method].add(sample.labels, hands)
    return scores
