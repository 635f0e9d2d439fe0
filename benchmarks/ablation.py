"""What each part of `method: unified` buys, in error and in time. Prints a Markdown table.

It scores generated sequences, and the labelled recordings in HAND_TRACKER_RECORDINGS if that is set.
"""

import argparse
import os
import time
from contextlib import nullcontext
from dataclasses import replace
from functools import partial
from pathlib import Path
from unittest import mock

from hand_tracker import HandTracker
from hand_tracker.evaluation.recorded import recorded_set
from hand_tracker.evaluation.scores import Scores
from hand_tracker.evaluation.synthetic import synthetic_set
from hand_tracker.evaluation.tables import markdown
from hand_tracker.pose.unified.model import UnifiedModel
from hand_tracker.tracking import track
from hand_tracker.tracking.fit.solver import FittedSolver, Steps

FIGURES = {"kinect1_signs": "fingers_right", "senz3d_a": "tips_mm", "senz3d_b": "tips_mm"}
FIGURES |= {"realsense_grasp": "mean_mm", "sequences": "when_found_mm"}


def without(**steps: bool):
    return mock.patch.dict(track.SOLVERS, unified=partial(FittedSolver, Steps(**steps)))


def with_forests(network: bool = True):
    """On every frame. With `network` off, it still aligns the patch and judges the hand, but its joints are dropped."""
    usual = UnifiedModel._hypothesis
    first = 0 if network else 1

    def hypothesis(model, side, view, with_forests: bool):
        made = usual(model, side, view, with_forests=True)
        return replace(made, candidates=made.candidates[first:], candidate_errors=made.candidate_errors[first:])

    return mock.patch.object(UnifiedModel, "_hypothesis", hypothesis)


VARIANTS = {
    "Default": (nullcontext, "network"),
    "No fit": (partial(without, fit=False), "network"),
    "An average hand's bones": (partial(without, learn_shape=False), "network"),
    "No smoothing": (partial(without, smooth=False), "network"),
    "`proposals: all`": (nullcontext, "all"),
    "The same, on every frame": (with_forests, "all"),
    "The same, without the network's joints": (partial(with_forests, network=False), "all"),
}


def run(sources: dict[str, list], patch, proposals: str) -> tuple[list[str], float]:
    """A figure for each source, and the seconds for all."""
    figures, seconds = [], 0.0
    for name, samples in sources.items():
        with patch():
            tracker, scores = HandTracker(samples[0].frame.camera, proposals=proposals), Scores()
            for sample in samples:
                start = time.process_time()
                hands = tracker.update(sample.frame.depth, sample.frame.stamp)
                seconds += time.process_time() - start
                scores.add(sample.labels, hands)
        figures.append(f"{scores.figures()[FIGURES[name]]:.3g}")
    return figures, seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--frames", type=int, default=900, help="Of generated sequences.")
    sources = {"sequences": list(synthetic_set("sequences", parser.parse_args().frames))}
    if folder := os.environ.get("HAND_TRACKER_RECORDINGS"):
        sources |= {name: list(recorded_set(Path(folder, name))) for name in FIGURES if Path(folder, name).is_dir()}
    rounds = [[run(sources, *variant) for variant in VARIANTS.values()] for _ in range(2)]
    seconds = [min(each[1] for each in passes) for passes in zip(*rounds, strict=True)]
    rows = [
        [variant, *figures, f"{least / seconds[0]:.2f}"]
        for variant, (figures, _), least in zip(VARIANTS, rounds[0], seconds, strict=True)
    ]
    print(markdown(["Variant", *(f"{name} `{FIGURES[name]}`" for name in sources), "Time"], rows))


if __name__ == "__main__":
    main()
