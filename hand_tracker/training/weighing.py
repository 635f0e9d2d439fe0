"""Learns how much each network's word counts in a verdict, from the regions that segmentation finds in new shots."""

import math
from functools import partial
from pathlib import Path

import numpy as np

from hand_tracker._util.arrays import Array
from hand_tracker.models.archive import load_archive, save_archive
from hand_tracker.pose.unified import judge
from hand_tracker.pose.unified.verdict import Examiner
from hand_tracker.segmentation.forest_search import ForestSearch
from hand_tracker.segmentation.frame import DepthFrame
from hand_tracker.settings import Settings
from hand_tracker.synthesis.shots import random_shots
from hand_tracker.training.calibration import fit_log_odds
from hand_tracker.training.examples import OFF_HAND_M, ON_HAND_M, region_of
from hand_tracker.training.workers import in_processes

_SHOTS = 8000  # At scale 1 or more.
_FEWEST_SHOTS = 100  # At any scale.
_RANDOM_STREAM = 7  # Keeps its random numbers apart from the other trainers'.
_MOST_REGIONS = 3  # In each shot.
_FEWEST_CASES = 30  # Of each answer. With fewer, the judge decides alone.
_FARTHEST_M = 2.6

Labelled = list[tuple[tuple[float, ...], bool]]


def learn_verdict_weights(folder: Path, scale: float, seed: int) -> None:
    """Writes the weights into the judge's file in `folder`, which must hold the detector and the three networks."""
    count = max(round(min(scale, 1) * _SHOTS), _FEWEST_SHOTS)
    batches = list(in_processes(partial(_labelled_cues, folder), count, (seed, _RANDOM_STREAM)))
    weights = {
        "hand_weights": _fitted([row for hands, _ in batches for row in hands], judge.PLAIN_HAND_WEIGHTS),
        "side_weights": _fitted([row for _, sides in batches for row in sides], judge.PLAIN_SIDE_WEIGHTS),
    }
    archive = load_archive(folder / judge.FILE_NAME, judge.KIND)
    save_archive(archive.path, judge.KIND, {**archive.arrays, **weights}, archive.provenance)


def _fitted(rows: Labelled, plain: Array) -> Array:
    truths = np.array([truth for _, truth in rows], bool)
    if min(truths.sum(), (~truths).sum()) < _FEWEST_CASES:
        return plain
    return fit_log_odds(np.array([cues for cues, _ in rows]), truths)


def _labelled_cues(folder: Path, count: int, seed: np.random.SeedSequence) -> tuple[Labelled, Labelled]:
    """Returns the cues for a hand, and those for a right one, each with the true answer."""
    search = ForestSearch(Settings(max_distance=_FARTHEST_M), folder)
    examiner = Examiner(folder)
    hands: Labelled = []
    sides: Labelled = []
    for number, shot in enumerate(random_shots(np.random.default_rng(seed), count)):
        frame = DepthFrame(shot.depth_mm, shot.camera)
        for crop in search.detect(frame, [], _MOST_REGIONS):
            verdict = examiner.examine(region_of(frame, crop), number, {})
            if not verdict.views:
                continue
            gaps = [math.dist(crop.center, hand.joints.mean(axis=0)) for hand in shot.hands]
            gap = min(gaps, default=math.inf)
            if gap > OFF_HAND_M:
                hands.append((verdict.hand_cues, False))
            elif gap < ON_HAND_M:
                hands.append((verdict.hand_cues, True))
                is_right = shot.hands[gaps.index(gap)].side == "right"
                mirrored_cues = tuple(-cue for cue in verdict.side_cues)
                sides += [(verdict.side_cues, is_right), (mirrored_cues, not is_right)]
    return hands, sides
