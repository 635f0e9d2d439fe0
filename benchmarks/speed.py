"""Times `HandTracker.update` and MediaPipe Hands on one core, taking turns. Prints a Markdown table.

Scenes are generated. If HAND_TRACKER_RECORDINGS names a folder of image folders, those with colour are timed too.
"""

import argparse
import json
import os
import subprocess
import time
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import numpy as np

from hand_tracker import Camera, HandTracker
from hand_tracker.cli.options import between
from hand_tracker.evaluation.tables import markdown
from hand_tracker.recordings.folder_reader import CALIBRATION_FILE, COLOR_FOLDER
from hand_tracker.recordings.source import open_source
from hand_tracker.settings import METHODS
from hand_tracker.synthesis.actor import Moment
from hand_tracker.synthesis.film import Clip, film
from hand_tracker.synthesis.frame import FilmedFrame, LabelledFrame
from hand_tracker.synthesis.saving import write_folder
from hand_tracker.synthesis.sequence import KINECT, generate_sequence
from hand_tracker.synthesis.workbench import at_the_workbench

SIZES = ((320, 240), (640, 480), (1280, 720), (1920, 1080))
SKIPPED_FRAMES = 5
"""The first frames of a pass are not timed, for us as for the peer."""


class Job(NamedTuple):
    """`hands` is what the peer is told to look for; we keep our default. With `stills`, no frame helps the next."""

    name: str
    folder: Path
    hands: int = 1
    stills: bool = False


class Timing(NamedTuple):
    """Of one pass, in milliseconds. A tracker that finds no hand does other work, so the count goes with the time."""

    mean: float
    median: float
    p99: float
    hands: float

    @classmethod
    def of(cls, frames: list) -> "Timing":
        seconds, counts = np.array(frames[SKIPPED_FRAMES:]).T
        return cls(1000 * seconds.mean(), *(1000 * np.percentile(seconds, (50, 99))), counts.mean())


def time_ours(job: Job, method: str) -> Timing:
    """Each frame is decoded just before it is tracked, outside the timer, as the peer's are."""
    tracker, frames = HandTracker(Camera.from_yaml(job.folder / CALIBRATION_FILE), method=method), []
    with open_source(job.folder) as recording:
        for frame in recording:
            if job.stills:
                tracker.reset()
            start = time.perf_counter()
            hands = tracker.update(frame.depth, frame.stamp, frame.color)
            frames.append((time.perf_counter() - start, len(hands)))
    return Timing.of(frames)


def time_peer(job: Job, python: str, complexity: int) -> Timing:
    """It is a child process, so it inherits our core."""
    words = [python, Path(__file__).with_name("peer.py"), job.folder, complexity, job.hands, int(job.stills)]
    return Timing.of(json.loads(subprocess.run(list(map(str, words)), capture_output=True, check=True).stdout))


def jobs(scratch: Path, frames: int, seed: int) -> Iterator[Job]:
    def saved(name: str, filmed: Iterable[FilmedFrame]) -> Path:
        unlabelled = (LabelledFrame(*frame[:3], np.zeros((21, 3)), "right") for frame in islice(filmed, frames))
        write_folder(scratch / name, unlabelled, KINECT)
        return scratch / name

    if root := os.environ.get("HAND_TRACKER_RECORDINGS"):
        for color_folder in sorted(Path(root).glob(f"*/{COLOR_FOLDER}")):
            recording = color_folder.parent
            if not (recording / "STILLS").exists():  # Unrelated frames would time the first detection alone.
                yield Job(f"`{recording.name}`", recording)
    for width, height in SIZES:
        scale, folder = height / KINECT.height, scratch / str(height)
        camera = Camera(width, height, KINECT.fx * scale, KINECT.fy * scale, (width - 1) / 2, (height - 1) / 2)
        write_folder(folder, generate_sequence(frames, seed, camera), camera)
        yield Job(f"One hand, {width}x{height}", folder)
    yield Job("First detection", scratch / "480", stills=True)
    clip = at_the_workbench(np.random.default_rng(seed), np.array([0.0, -0.24, 0.65]))
    yield Job("Two hands", saved("two", film(clip, seed, color=True)), hands=2)
    yield Job(
        "An empty room", saved("none", film(Clip(frames / 30, 0.4, [], lambda _: Moment([], ())), seed, color=True))
    )


def row(job: Job, args: argparse.Namespace) -> list[str]:
    runs = [partial(time_ours, job, method) for method in args.method or METHODS[:1]]
    runs += [partial(time_peer, job, args.peer, complexity) for complexity in (0, 1) if args.peer]
    rounds = [[run() for run in runs] for _ in range(args.rounds)]  # in turns, so that any drift hits all alike
    timings = [sorted(passes)[args.rounds // 2] for passes in zip(*rounds, strict=True)]
    cells = [f"{timing.mean:.2f} ({timing.hands:.2f})" for timing in timings]
    if args.peer:
        ours, lite, full = timings[0], *timings[-2:]
        cells += [f"{ours.mean / lite.mean:.2f}", f"{ours.mean / full.mean:.2f}", f"{ours.p99 / lite.median:.2f}"]
    return [job.name, *cells]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--peer", metavar="PYTHON", help="An interpreter that has mediapipe 0.10.21.")
    parser.add_argument("--method", action="append", choices=METHODS, help="May be repeated; ratios are the first's.")
    parser.add_argument("--frames", type=between(10, 240, int), default=120, help="Per generated scene. Default: 120.")
    parser.add_argument("--rounds", type=between(1, 99, int), default=3, help="The median one is shown. Default: 3.")
    parser.add_argument("--seed", type=between(0, 2**32 - 1, int), default=8, help="Chooses the scenes.")
    args, core = parser.parse_args(), max(os.sched_getaffinity(0))
    print(f"Mean ms a frame (hands a frame). Load average {os.getloadavg()[0]:.1f} at the start.\n")
    with TemporaryDirectory() as scratch:
        prepared = list(jobs(Path(scratch), args.frames, args.seed))
        # Affinity is per thread, and importing NumPy has started some.
        for thread in Path("/proc/self/task").iterdir():
            os.sched_setaffinity(int(thread.name), {core})
        peer = ["MediaPipe lite", "MediaPipe full", "Of lite", "Of full", "p99, of lite's median"] if args.peer else []
        print(markdown(["Job", *(args.method or METHODS[:1]), *peer], [row(job, args) for job in prepared]))


if __name__ == "__main__":
    main()
