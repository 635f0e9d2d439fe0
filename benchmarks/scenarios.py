"""Measures one method on scripted scenes, and prints the figures. See docs/evaluation.md."""

import argparse
import math
import sys
from collections.abc import Callable, Iterator
from contextlib import nullcontext
from functools import partial
from itertools import chain, islice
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
from hand_tracker.evaluation.matching import MISS_MM, Match
from hand_tracker.evaluation.sample import Sample
from hand_tracker.evaluation.scores import Scores, track
from hand_tracker.evaluation.synthetic import as_samples
from hand_tracker.evaluation.tables import by_distance, markdown
from hand_tracker.messages.overlay import draw_skeletons
from hand_tracker.recordings.images import write_image
from hand_tracker.settings import Settings
from hand_tracker.synthesis import clutter, scripts
from hand_tracker.synthesis.film import Script, film_clips, join_clips
from hand_tracker.synthesis.scene import DARKEST_SKIN, LIGHTEST_SKIN, Looks

WORST_CLIPS_KEPT = 5  # Of each run, besides its last clip. Each gets a picture of its worst frame.
RATE_HZ = 30.0
CONFIDENCE_BANDS = 10  # In the plot of error against `joint_confidence`.
FULL_SPEED_SHARE = 0.95  # Lag is measured where the hand has at least this share of the swipe's speed.
SAME_WITHIN_M = 0.001  # Two hands count as the same if no coordinate of a joint differs by this much.

# The `distance` scenario.
NEAREST_M = 0.4
FARTHEST_M = 2.0
TABLE_BAND_M = 0.4
PLOT_BAND_M = 0.2

# The `color` scenario.
SHIRT_RGB = np.array([60.0, 90, 150])
GLOVE_RGB = np.array([40.0, 90, 220])
DARKNESS = 0.02  # The share of full brightness.


class Row(NamedTuple):
    """One measured figure. Its value is NaN if the hand was not found often enough to measure it."""

    figure: str
    value: float


class WorstFrame(NamedTuple):
    """The frame of a clip that has the largest error."""

    sample: Sample
    step: Step


class Bench:
    """Films clips, tracks them, and keeps pictures of the frames that went worst."""

    def __init__(self, args: argparse.Namespace, folder: Path | None) -> None:
        self._settings = chosen_settings(args)
        self._method = self._settings.pop("method", Settings.method)
        self._scale = args.scale
        self._seed = args.seed
        self._folder = folder

    def run(
        self, name: str, script: Script, clips: int, rate: float = RATE_HZ, light: float | None = None, **settings: Any
    ) -> tuple[Scores, list[list[Step]]]:
        """Films and tracks a script. Returns the scores, and the steps of each clip.

        `clips` is their number at a scale of 1. `light` is the colour's brightness, or None for no colour.
        """
        samples = self._film(name, script, clips, rate, light)
        scores = Scores()
        tracked: list[list[Step]] = []
        worst: dict[int, WorstFrame] = {}  # By the clip's number.
        for sample, reported in track(samples, [self._method], **(self._settings | settings)):
            hands = reported[self._method]
            step = Step(sample.frame.stamp, hands, scores.add(sample.labels, hands))
            starts_clip = not tracked or step.stamp - tracked[-1][-1].stamp > LONGEST_GAP
            if starts_clip:
                tracked.append([])
                worst = worst_few(worst)
            tracked[-1].append(step)
            clip = len(tracked) - 1
            if starts_clip or frame_error_mm(step) >= frame_error_mm(worst[clip].step):
                worst[clip] = WorstFrame(sample, step)
        self._save_pictures(name, worst, tracked)
        return scores, tracked

    def plot(self, name: str, *panels: tuple[Any, ...]) -> None:
        """Saves a plot, if there is an output folder. Each panel is an x label, a y label and its lines."""
        if self._folder:
            from hand_tracker.evaluation.plots import Panel, plot

            plot(self._folder / f"{name}.png", [Panel(self._method, *panel) for panel in panels])

    def _film(self, name: str, script: Script, clips: int, rate: float, light: float | None) -> Iterator[Sample]:
        count = math.ceil(clips * self._scale)
        filmed = islice(film_clips(script, self._seed, rate, color=light is not None), count)
        frames = join_clips(tqdm(filmed, desc=name, total=count, unit="clip", leave=False, disable=None))
        if light is not None:
            frames = (frame._replace(color=cv2.convertScaleAbs(frame.color, alpha=light)) for frame in frames)
        return as_samples(frames)

    def _save_pictures(self, name: str, worst: dict[int, WorstFrame], tracked: list[list[Step]]) -> None:
        """Draws each frame twice: with the tracked skeletons on the left, and the true ones on the right."""
        if not self._folder:
            return
        for clip, (sample, step) in worst.items():
            error_mm = frame_error_mm(step)
            if error_mm == 0:
                continue
            left = draw_skeletons(sample.frame, [hand.joints for hand in step.hands])
            right = draw_skeletons(sample.frame, [match.label.joints for match in step.matches])
            seconds = step.stamp - tracked[clip][0].stamp
            path = self._folder / f"{name}_{error_mm:03.0f}mm_clip{clip}_{seconds:.2f}s.jpg"
            write_image(path, np.hstack([left, right]))


def frame_error_mm(step: Step) -> float:
    """Returns the worst hand's error. A false hand counts as a miss does."""
    if step.matches:
        return max(match.figures["all_joints_mm"] for match in step.matches)
    return MISS_MM if step.hands else 0.0


def worst_few(frames: dict[int, WorstFrame]) -> dict[int, WorstFrame]:
    """Keeps the `WORST_CLIPS_KEPT` clips whose worst frames have the largest errors."""
    clips = sorted(frames, key=lambda clip: frame_error_mm(frames[clip].step), reverse=True)
    return {clip: frames[clip] for clip in clips[:WORST_CLIPS_KEPT]}


def figure(scores: Scores, name: str) -> Row:
    return Row(name, scores.figures().get(name, math.nan))


def summary(values: list[float], function: Callable[[list[float]], Any] = np.mean) -> float:
    """Applies `function` to the values, or returns NaN if there are none."""
    return float(function(values)) if values else math.nan


def found_matches(scores: Scores) -> list[Match]:
    return [match for match in scores.matches if match.found]


def sequences(bench: Bench) -> Iterator[Row]:
    scores, _ = bench.run("sequences", scripts.roaming, clips=24)
    yield figure(scores, "all_joints_mm")
    yield figure(scores, "when_found_mm")
    yield figure(scores, "found")
    yield figure(scores, "side_right")
    found = found_matches(scores)
    confidences = np.ravel([match.hand.joint_confidence for match in found])
    errors_mm = np.ravel([match.errors_mm for match in found])
    correlation = math.nan
    if len(set(confidences)) > 1:
        correlation, _ = spearmanr(confidences, errors_mm)
    yield Row("rank correlation of joint_confidence with error", correlation)
    plot_confidence(bench, confidences, errors_mm)


def plot_confidence(bench: Bench, confidences: np.ndarray, errors_mm: np.ndarray) -> None:
    """Plots the joints' errors, and their share of all joints, for each band of confidence."""
    bands = np.minimum(confidences * CONFIDENCE_BANDS, CONFIDENCE_BANDS - 1).astype(int)
    means = {}
    percentiles = {}
    shares = {}
    for band in np.unique(bands):
        middle = (band + 0.5) / CONFIDENCE_BANDS
        in_band = bands == band
        means[middle] = np.mean(errors_mm[in_band])
        percentiles[middle] = np.percentile(errors_mm[in_band], 90)
        shares[middle] = np.mean(in_band)
    bench.plot(
        "confidence",
        ("joint_confidence", "Joint error, mm", {"mean": means, "90th percentile": percentiles}),
        ("joint_confidence", "Joints", {"share": shares}),
    )


def palm(bench: Bench) -> Iterator[Row]:
    scores, _ = bench.run("palm", partial(scripts.roaming, distances=(0.5, 1.2), seconds=1), clips=24)
    yield figure(scores, "palm_mm")
    yield figure(scores, "palm_degrees")
    yield figure(scores, "found")


def distance(bench: Bench) -> Iterator[Row]:
    script = partial(scripts.roaming, distances=(NEAREST_M, FARTHEST_M), seconds=0.3)
    scores, _ = bench.run("distance", script, clips=96, max_distance=2.3)
    for middle, band in scores.by_distance(TABLE_BAND_M).items():
        if NEAREST_M < middle < FARTHEST_M:
            near = middle - TABLE_BAND_M / 2
            far = middle + TABLE_BAND_M / 2
            for name in ("found", "when_found_mm"):
                yield Row(f"{name}, {near:.1f} to {far:.1f} m", figure(band, name).value)

    def panel(y_label: str, *names: str) -> tuple[Any, ...]:
        lines = {name: by_distance(scores, name, PLOT_BAND_M) for name in names}
        return "Distance, m", y_label, lines

    bench.plot(
        "distance",
        panel("Error, mm", "when_found_mm", "palm_mm"),
        panel("Error, degrees", "palm_degrees"),
        panel("Share", "found"),
    )


def among_things(bench: Bench, name: str, script: Script, clips: int) -> Iterator[Row]:
    scores, _ = bench.run(name, script, clips)
    yield figure(scores, "found")
    yield figure(scores, "when_found_mm")


def no_hand(bench: Bench) -> Iterator[Row]:
    scores, _ = bench.run("no_hand", clutter.no_hand, clips=100)
    yield Row(f"false hands in 1,000 frames, of {len(scores.false_hands)}", 1000 * np.mean(scores.false_hands))


def still(bench: Bench) -> Iterator[Row]:
    scores, clips = bench.run("still", partial(scripts.still, seconds=1), clips=12)
    jitters = []
    for clip in clips:
        last_two_thirds = clip[len(clip) // 3 :]
        jitter = behaviour.jitter_mm(last_two_thirds)
        if not math.isnan(jitter):
            jitters.append(jitter)
    yield Row("jitter, mean of clips, mm", summary(jitters))
    yield Row("jitter, median of clips, mm", summary(jitters, np.median))
    yield figure(scores, "found")


def swipe(bench: Bench) -> Iterator[Row]:
    scores, clips = bench.run("swipe", scripts.swipe, clips=4)
    lags = []
    for clip in clips:
        lags += behaviour.lags(clip, FULL_SPEED_SHARE * scripts.SWIPE_SPEED)
    yield Row("lag at 30 Hz, frames", RATE_HZ * summary(lags))
    yield Row("found at 30 Hz", scores.figures()["found"])
    scores, clips = bench.run("swipe_5hz", scripts.swipe, clips=8, rate=5)
    yield Row("found at 5 Hz", scores.figures()["found"])
    yield Row("id changes at 5 Hz", sum(behaviour.id_changes(clip) for clip in clips))


def hidden(bench: Bench) -> Iterator[Row]:
    _, clips = bench.run("hidden", clutter.hidden, clips=10)
    counts = [behaviour.frames_to_recover(clip) for clip in clips]
    yield Row("frames until right again, worst clip", max(counts))
    yield Row("share of clips right within 3 frames", np.mean(np.array(counts) <= 3))


def turning(bench: Bench) -> Iterator[Row]:
    scores, clips = bench.run("turning", scripts.turning_over, clips=6)
    turns = [behaviour.largest_turn(clip) for clip in clips]
    yield Row("largest turn between frames, degrees", np.max(turns))
    yield figure(scores, "found")
    yield figure(scores, "palm_degrees")


def color(bench: Bench) -> Iterator[Row]:
    scores, depth_clips = bench.run("color_none", clutter.beside_face, clips=2)
    yield Row("found from depth alone", scores.figures()["found"])
    light_skin = Looks(skin=LIGHTEST_SKIN, shirt=SHIRT_RGB, hand=LIGHTEST_SKIN)
    dark_skin = Looks(skin=DARKEST_SKIN, shirt=SHIRT_RGB, hand=DARKEST_SKIN)
    gloved = Looks(skin=LIGHTEST_SKIN, shirt=SHIRT_RGB, hand=GLOVE_RGB)
    cases = (
        ("light skin", light_skin, 1),
        ("dark skin", dark_skin, 1),
        ("glove", gloved, 1),
        ("darkness", light_skin, DARKNESS),
    )
    for name, looks, light in cases:
        script = partial(clutter.beside_face, looks=looks)
        _, color_clips = bench.run(f"color_{name.replace(' ', '_')}", script, clips=2, light=light)
        same = []
        for depth_clip, color_clip in zip(depth_clips, color_clips, strict=True):
            same += [same_hands(first, second) for first, second in zip(depth_clip, color_clip, strict=True)]
        yield Row(f"frames as from depth alone, {name}", np.mean(same))


def same_hands(first: Step, second: Step) -> bool:
    """Says whether two steps report the same hands, to within `SAME_WITHIN_M`."""
    if len(first.hands) != len(second.hands):
        return False
    pairs = zip(first.hands, second.hands, strict=True)
    return all(abs(one.joints - other.joints).max() < SAME_WITHIN_M for one, other in pairs)


def crossing(bench: Bench) -> Iterator[Row]:
    scores, clips = bench.run("crossing", clutter.crossing, clips=6, max_hands=2)
    yield figure(scores, "found")
    yield Row("id changes", sum(behaviour.id_changes(clip) for clip in clips))
    yield Row("side right when found", summary([match.figures["side_right"] for match in found_matches(scores)]))
    steps = chain.from_iterable(clips)
    yield Row("frames with a duplicate", sum(behaviour.has_duplicate(step) for step in steps))


SCENARIOS: dict[str, Callable[[Bench], Iterator[Row]]] = {
    "sequences": sequences,
    "palm": palm,
    "distance": distance,
    "no_hand": no_hand,
    "still": still,
    "swipe": swipe,
    "hidden": hidden,
    "turning": turning,
    "color": color,
    "crossing": crossing,
    "handover": partial(among_things, name="handover", script=clutter.handover, clips=12),
    "face": partial(among_things, name="face", script=clutter.beside_face, clips=6),
    "table": partial(among_things, name="table", script=clutter.above_table, clips=6),
    "desk": partial(among_things, name="desk", script=clutter.behind_desk, clips=6),
}


def formatted(value: float) -> str:
    """Writes a number with up to three decimals."""
    return f"{value:.3f}".rstrip("0").rstrip(".")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=SCENARIOS, default=list(SCENARIOS), help="Default: all.")
    parser.add_argument("--scale", type=between(0.001, 100), default=1.0, help="Multiplies the number of clips.")
    parser.add_argument("--seed", type=between(0, 2**32 - 1, int), default=0)
    parser.add_argument("--out", type=Path, metavar="FOLDER", help="A new or empty folder for plots and worst frames.")
    add_settings(parser)
    args = parser.parse_args()
    output = new_folder(args.out) if args.out else nullcontext()
    with output as folder:
        if folder:
            folder.mkdir()
        bench = Bench(args, folder)
        rows = []
        for name in args.only:
            for row in SCENARIOS[name](bench):
                rows.append([name, row.figure, formatted(row.value)])
        print(markdown(["Scenario", "Figure", args.method or Settings.method], rows))


if __name__ == "__main__":
    try:
        main()
    except HandTrackerError as error:
        sys.exit(f"error: {error}")
