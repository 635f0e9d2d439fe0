"""Measures one method on scripted scenes, and prints each figure beside its target. See docs/evaluation.md."""

import argparse
import math
import operator
import sys
from collections.abc import Callable, Iterator
from contextlib import nullcontext
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

import cv2
import numpy as np
from scipy.stats import spearmanr
from tqdm import tqdm

from hand_tracker import HandTrackerError
from hand_tracker._util.clock import LONGEST_GAP
from hand_tracker._util.files import new_folder
from hand_tracker.cli.options import add_settings, between, chosen_settings
from hand_tracker.evaluation import behaviour
from hand_tracker.evaluation.behaviour import Step
from hand_tracker.evaluation.matching import MISS_MM
from hand_tracker.evaluation.scores import Scores, track
from hand_tracker.evaluation.synthetic import as_samples
from hand_tracker.evaluation.tables import by_distance, markdown
from hand_tracker.messages.overlay import draw_skeletons
from hand_tracker.recordings.images import write_image
from hand_tracker.settings import Settings
from hand_tracker.synthesis import clutter, scripts
from hand_tracker.synthesis.film import Script, spliced, takes
from hand_tracker.synthesis.scene import DARKEST_SKIN, LIGHTEST_SKIN, Looks

PICTURES = 5
COMPARISONS = {"<": operator.lt, "<=": operator.le, ">=": operator.ge}


class Row(NamedTuple):
    """A figure is NaN, and misses its target, if the hand was not found often enough to measure it."""

    figure: str
    value: float
    comparison: str = ""
    target: float = math.nan


class Bench:
    """Films clips, tracks them, and keeps pictures of the frames that went worst."""

    def __init__(self, args: argparse.Namespace, folder: Path | None) -> None:
        self._settings = chosen_settings(args)
        self._method = self._settings.pop("method", Settings.method)
        self._scale, self._seed, self._folder = args.scale, args.seed, folder

    def run(
        self, name: str, script: Script, clips: int, rate: float = 30.0, light: float | None = None, **settings: Any
    ) -> tuple[Scores, list[list[Step]]]:
        """`clips` is their number at a scale of 1. `light` is the colour's brightness, or None for no colour."""
        count = math.ceil(clips * self._scale)
        filmed = islice(takes(script, self._seed, rate, color=light is not None), count)
        frames = spliced(tqdm(filmed, desc=name, total=count, unit="clip", leave=False, disable=None))
        if light is not None:
            frames = (frame._replace(color=cv2.convertScaleAbs(frame.color, alpha=light)) for frame in frames)
        scores, tracked, worst = Scores(), [], {}
        for sample, reported in track(as_samples(frames), [self._method], **self._settings | settings):
            stamp, hands = sample.frame.stamp, reported[self._method]
            if not tracked or stamp - tracked[-1][-1].stamp > LONGEST_GAP:
                tracked.append([])
                worst = dict(sorted(worst.items(), key=lambda item: -badness(item[1][1]))[:PICTURES])
            step = Step(stamp, hands, scores.add(sample.labels, hands))
            if badness(step) >= max(map(badness, tracked[-1]), default=0):
                worst[len(tracked) - 1] = sample, step
            tracked[-1].append(step)
        for clip, (sample, step) in worst.items():
            if self._folder and badness(step):
                skeletons = [hand.joints for hand in step.hands], [each.label.joints for each in step.matches]
                picture = np.hstack([draw_skeletons(sample.frame, joints) for joints in skeletons])
                seconds = step.stamp - tracked[clip][0].stamp
                write_image(self._folder / f"{name}_{badness(step):03.0f}mm_clip{clip}_{seconds:.2f}s.jpg", picture)
        return scores, tracked

    def plot(self, name: str, *panels: tuple[Any, ...]) -> None:
        if self._folder:
            from hand_tracker.evaluation.plots import Panel, plot

            plot(self._folder / f"{name}.png", [Panel(self._method, *panel) for panel in panels])


def badness(step: Step) -> float:
    """The worst hand's error; a false hand counts as a miss does."""
    return max((each.figures["all_joints_mm"] for each in step.matches), default=MISS_MM * bool(step.hands))


def figure(scores: Scores, name: str, comparison: str = "", target: float = math.nan) -> Row:
    return Row(name, scores.figures().get(name, math.nan), comparison, target)


def summary(values: list[float], function: Callable[[list[float]], Any] = np.mean) -> float:
    return float(function(values)) if values else math.nan


def sequences(bench: Bench) -> Iterator[Row]:
    scores, _ = bench.run("sequences", scripts.roaming, 24)
    yield figure(scores, "all_joints_mm", "<=", 8)
    yield figure(scores, "when_found_mm")
    yield figure(scores, "found")
    yield figure(scores, "side_right", ">=", 0.98)
    found = [each for each in scores.matches if each.found]
    confidence, errors = (
        np.ravel([each.hand.joint_confidence for each in found]),
        np.ravel([e.errors_mm for e in found]),
    )
    correlation = spearmanr(confidence, errors)[0] if len(set(confidence)) > 1 else math.nan
    yield Row("rank correlation of joint_confidence with error", correlation, "<", 0)
    bands = (np.minimum(confidence * 10, 9).astype(int) + 0.5) / 10
    lines = {
        name: {band: function(errors[bands == band]) for band in np.unique(bands)}
        for name, function in (("mean", np.mean), ("90th percentile", partial(np.percentile, q=90)))
    }
    shares = {"share": {band: np.mean(bands == band) for band in np.unique(bands)}}
    bench.plot("confidence", ("joint_confidence", "Joint error, mm", lines), ("joint_confidence", "Joints", shares))


def palm(bench: Bench) -> Iterator[Row]:
    scores, _ = bench.run("palm", partial(scripts.roaming, distances=(0.5, 1.2), seconds=1), 24)
    yield figure(scores, "palm_mm", "<=", 8)
    yield figure(scores, "palm_degrees", "<=", 10)
    yield figure(scores, "found")


def distance(bench: Bench) -> Iterator[Row]:
    script = partial(scripts.roaming, distances=(0.4, 2.0), seconds=0.3)
    scores, _ = bench.run("distance", script, 96, max_distance=2.3)
    for middle, band in scores.by_distance(0.4).items():
        if 0.4 < middle < 2.0:
            for row in (figure(band, "found"), figure(band, "when_found_mm")):
                yield row._replace(figure=f"{row.figure}, {middle - 0.2:.1f} to {middle + 0.2:.1f} m")
    panels = {"Error, mm": ("when_found_mm", "palm_mm"), "Error, degrees": ("palm_degrees",), "Share": ("found",)}
    curves = {label: {name: by_distance(scores, name, 0.2) for name in names} for label, names in panels.items()}
    bench.plot("distance", *(("Distance, m", label, lines) for label, lines in curves.items()))


def among_things(name: str, script: Script, clips: int, bench: Bench) -> Iterator[Row]:
    scores, _ = bench.run(name, script, clips)
    yield figure(scores, "found", ">=", 0.95)
    yield figure(scores, "when_found_mm")


def no_hand(bench: Bench) -> Iterator[Row]:
    scores, _ = bench.run("no_hand", clutter.no_hand, 100)
    yield Row(f"false hands in 1,000 frames, of {len(scores.false_hands)}", 1000 * np.mean(scores.false_hands), "<", 1)


def still(bench: Bench) -> Iterator[Row]:
    scores, clips = bench.run("still", partial(scripts.still, seconds=1), 12)
    jitters = [jitter for clip in clips if not math.isnan(jitter := behaviour.jitter_mm(clip[len(clip) // 3 :]))]
    yield Row("jitter, mean of clips, mm", summary(jitters), "<", 1.5)
    yield Row("jitter, median of clips, mm", summary(jitters, np.median))
    yield figure(scores, "found")


def swipe(bench: Bench) -> Iterator[Row]:
    scores, clips = bench.run("swipe", scripts.swipe, 4)
    lags = [lag for clip in clips for lag in behaviour.lags(clip, 0.95 * scripts.SWIPE_SPEED)]
    yield Row("lag at 30 Hz, frames", 30 * summary(lags), "<", 1)
    yield Row("found at 30 Hz", scores.figures()["found"], ">=", 0.95)
    scores, clips = bench.run("swipe_5hz", scripts.swipe, 8, rate=5)
    yield Row("found at 5 Hz", scores.figures()["found"], ">=", 0.95)
    yield Row("id changes at 5 Hz", sum(map(behaviour.id_changes, clips)), "<=", 0)


def hidden(bench: Bench) -> Iterator[Row]:
    _, clips = bench.run("hidden", clutter.hidden, 10)
    counts = [behaviour.frames_to_recover(clip) for clip in clips]
    yield Row("frames until right again, worst clip", max(counts), "<=", 3)
    yield Row("share of clips right within 3 frames", np.mean(np.array(counts) <= 3))


def turning(bench: Bench) -> Iterator[Row]:
    scores, clips = bench.run("turning", scripts.turning_over, 6)
    yield Row("largest turn between frames, degrees", np.max(list(map(behaviour.largest_turn, clips))), "<=", 30)
    yield figure(scores, "found", ">=", 0.95)
    yield figure(scores, "palm_degrees")


def color(bench: Bench) -> Iterator[Row]:
    scores, plain = bench.run("color_none", clutter.beside_face, 2)
    yield Row("found from depth alone", scores.figures()["found"])
    for name, (skin, hand, light) in {
        "light skin": (LIGHTEST_SKIN, LIGHTEST_SKIN, 1),
        "dark skin": (DARKEST_SKIN, DARKEST_SKIN, 1),
        "glove": (LIGHTEST_SKIN, np.array([40.0, 90, 220]), 1),
        "darkness": (LIGHTEST_SKIN, LIGHTEST_SKIN, 0.02),
    }.items():
        script = partial(clutter.beside_face, looks=Looks(skin, np.array([60.0, 90, 150]), hand))
        _, clips = bench.run(f"color_{name.replace(' ', '_')}", script, 2, light=light)
        same = [same_hands(*steps) for pair in zip(plain, clips, strict=True) for steps in zip(*pair, strict=True)]
        yield Row(f"frames as from depth alone, {name}", np.mean(same), ">=", 1)


def same_hands(a: Step, b: Step) -> bool:
    """To a millimetre."""
    pairs = zip(a.hands, b.hands, strict=True)
    return len(a.hands) == len(b.hands) and all(abs(x.joints - y.joints).max() < 0.001 for x, y in pairs)


def crossing(bench: Bench) -> Iterator[Row]:
    scores, clips = bench.run("crossing", clutter.crossing, 6, max_hands=2)
    yield figure(scores, "found")
    yield Row("id changes", sum(map(behaviour.id_changes, clips)), "<=", 0)
    yield Row(
        "side right when found", summary([e.figures["side_right"] for e in scores.matches if e.found]), ">=", 0.98
    )
    yield Row("frames with a duplicate", sum(behaviour.has_duplicate(step) for clip in clips for step in clip), "<=", 0)


SCENARIOS: dict[str, Callable[[Bench], Iterator[Row]]] = {
    **{
        run.__name__: run
        for run in (sequences, palm, distance, no_hand, still, swipe, hidden, turning, color, crossing)
    },
    "handover": partial(among_things, "handover", clutter.handover, 12),
    "face": partial(among_things, "face", clutter.beside_face, 6),
    "table": partial(among_things, "table", clutter.above_table, 6),
    "desk": partial(among_things, "desk", clutter.behind_desk, 6),
}


def cells(scenario: str, row: Row) -> list[str]:
    judged = ["", ""]
    if row.comparison:
        judged = [
            f"{row.comparison} {row.target:g}",
            "yes" if COMPARISONS[row.comparison](row.value, row.target) else "NO",
        ]
    return [scenario, row.figure, f"{row.value:.3f}".rstrip("0").rstrip("."), *judged]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=SCENARIOS, default=list(SCENARIOS), help="Default: all.")
    parser.add_argument("--scale", type=between(0.001, 100), default=1.0, help="Multiplies the number of clips.")
    parser.add_argument("--seed", type=between(0, 2**32 - 1, int), default=0)
    parser.add_argument("--out", type=Path, metavar="FOLDER", help="A new or empty folder for plots and worst frames.")
    add_settings(parser)
    args = parser.parse_args()
    with new_folder(args.out) if args.out else nullcontext() as folder:
        if folder:
            folder.mkdir()
        bench = Bench(args, folder)
        rows = [cells(name, row) for name in args.only for row in SCENARIOS[name](bench)]
        print(markdown(["Scenario", "Figure", args.method or Settings.method, "Target", "Met"], rows))


if __name__ == "__main__":
    try:
        main()
    except HandTrackerError as error:
        sys.exit(f"error: {error}")
