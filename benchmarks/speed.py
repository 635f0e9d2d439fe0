"""Times HandTracker.update, an optional peer and `hand-tracker track`, all on one core. Prints Markdown tables.

Scenes are generated at several sizes. If HAND_TRACKER_RECORDINGS names a folder of image folders, those are timed too.
"""

import argparse
import json
import os
import shlex
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from statistics import fmean, median
from tempfile import TemporaryDirectory
from typing import NamedTuple

import numpy as np

from hand_tracker import Camera, HandTracker
from hand_tracker.cli.options import between
from hand_tracker.recordings.bag_writer import write_bag
from hand_tracker.recordings.folder_reader import CALIBRATION_FILE, COLOR_FOLDER, DEPTH_FOLDER
from hand_tracker.recordings.folder_writer import write_folder
from hand_tracker.recordings.source import open_source
from hand_tracker.settings import METHODS
from hand_tracker.synthesis.sequence import KINECT, generate_sequence

SIZES = ((320, 240), (640, 480), (1280, 720), (1920, 1080))
SKIPPED_FRAMES = 5
"""The first frames of a pass are not timed, for us as for the peer."""


class Timing(NamedTuple):
    """One pass over a recording. A tracker that finds no hand does other work, so the share is shown with the time."""

    mean_ms: float
    share_with_hand: float
    p95_ms: float | None = None


def time_update(folder: Path, method: str) -> Timing:
    """Each frame is decoded just before it is tracked, outside the timer."""
    tracker = HandTracker(Camera.from_yaml(folder / CALIBRATION_FILE), method=method)
    milliseconds, has_hand = [], []
    with open_source(folder) as recording:
        for frame in recording:
            start = time.perf_counter()
            hands = tracker.update(frame.depth, frame.stamp, frame.color)
            milliseconds.append(1000 * (time.perf_counter() - start))
            has_hand.append(bool(hands))
    timed = milliseconds[SKIPPED_FRAMES:]
    return Timing(fmean(timed), fmean(has_hand), float(np.percentile(timed, 95)))


def time_peer(command: str, folder: Path, scratch: Path) -> Timing:
    """The peer is a child process, so it inherits our core."""
    tracks = scratch / "peer.jsonl"
    words = [word.format(recording=folder, tracks=tracks) for word in shlex.split(command)]
    mean_ms = json.loads(output_of(words).splitlines()[-1])["mean_ms"]
    return Timing(mean_ms, fmean(bool(json.loads(line)["hands"]) for line in tracks.read_text().splitlines()))


def output_of(command: list[str]) -> str:
    result = subprocess.run(command, capture_output=True, text=True)
    if result.returncode:
        sys.exit(f"{shlex.join(command)} failed:\n{result.stderr}")
    return result.stdout


def image_folders(scratch: Path, frames: int) -> Iterator[Path]:
    if root := os.environ.get("HAND_TRACKER_RECORDINGS"):
        yield from sorted(path for path in Path(root).iterdir() if (path / DEPTH_FOLDER).is_dir())
    for width, height in SIZES:
        scale = height / KINECT.height
        camera = Camera(width, height, KINECT.fx * scale, KINECT.fy * scale, (width - 1) / 2, (height - 1) / 2)
        folder = scratch / f"generated_{height}p"
        write_folder(folder, generate_sequence(frames, camera=camera), camera)
        yield folder


def report_update(scratch: Path, args: argparse.Namespace) -> None:
    print_heading("Recording", "Size", "Method", "Mean ms", "95th percentile ms", "Frames with a hand", "Of the peer")
    for folder in image_folders(scratch, args.frames):
        camera, has_color = Camera.from_yaml(folder / CALIBRATION_FILE), (folder / COLOR_FOLDER).is_dir()
        passes: dict[str, list[Timing]] = {}
        for method in METHODS:
            time_update(folder, method)  # Compiles, or loads compiled code.
        # Taking turns spreads any drift in the machine's speed over all the contestants.
        for _ in range(args.rounds):
            for method in METHODS:
                passes.setdefault(method, []).append(time_update(folder, method))
            if args.peer and has_color:
                passes.setdefault("peer", []).append(time_peer(args.peer, folder, scratch))
        middle = {name: sorted(timings)[len(timings) // 2] for name, timings in passes.items()}
        for name, timing in middle.items():
            print_row(
                folder.name,
                f"{camera.width}x{camera.height} {'RGB-D' if has_color else 'depth'}",
                name,
                f"{timing.mean_ms:.2f}",
                f"{timing.p95_ms:.2f}" if timing.p95_ms else "",
                f"{timing.share_with_hand:.0%}",
                f"{timing.mean_ms / middle['peer'].mean_ms:.2f}" if "peer" in middle else "",
            )


def time_track(source: Path, rounds: int) -> float:
    """Median seconds for the whole command."""
    command = [sys.executable, "-m", "hand_tracker", "track", str(source), "--out", f"{source}.jsonl"]
    output_of(command)  # Compiles for this source's array types.
    seconds = []
    for _ in range(rounds):
        start = time.perf_counter()
        output_of(command)
        seconds.append(time.perf_counter() - start)
    return median(seconds)


def report_track(scratch: Path, args: argparse.Namespace) -> None:
    print_heading("`hand-tracker track`, 640x480 RGB-D", "Frames", "Seconds", "Frames a second, start-up included")
    frames = list(generate_sequence(args.frames))
    for kind, write in (("folder", write_folder), ("bag", write_bag)):
        for count in (1, args.frames):
            source = scratch / f"{kind}_{count}"
            write(source, frames[:count], KINECT)
            seconds = time_track(source, args.rounds)
            print_row(kind, str(count), f"{seconds:.2f}", f"{count / seconds:.0f}" if count > 1 else "")


def print_heading(*cells: str) -> None:
    print()
    print_row(*cells)
    print_row(*["---"] * len(cells))


def print_row(*cells: str) -> None:
    print("|", " | ".join(cells), "|", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--peer",
        metavar="COMMAND",
        help="Tracks the colour images of the folder {recording}, writes JSON Lines to {tracks} as `hand-tracker "
        "track` does, and prints JSON with mean_ms as its last line.",
    )
    parser.add_argument("--frames", type=between(10, 2000, int), default=150, help="Per generated scene. Default: 150.")
    parser.add_argument("--rounds", type=between(1, 99, int), default=3, help="The median one is shown. Default: 3.")
    cores = sorted(os.sched_getaffinity(0))
    parser.add_argument("--core", type=int, choices=cores, default=cores[-1], help="Default: the last.")
    args = parser.parse_args()
    # Affinity is per thread, and importing NumPy has started some.
    for thread in Path("/proc/self/task").iterdir():
        os.sched_setaffinity(int(thread.name), {args.core})
    print(f"Core {args.core}, median of {args.rounds} rounds, load average {os.getloadavg()[0]:.1f} at the start.")
    with TemporaryDirectory() as scratch:
        report_update(Path(scratch), args)
        report_track(Path(scratch), args)


if __name__ == "__main__":
    main()
