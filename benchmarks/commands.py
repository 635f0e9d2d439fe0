"""Times the command line: start-up, `track` against reading and tracking alone, and how busy the cores are."""

import argparse
import subprocess
import sys
import time
from dataclasses import replace
from itertools import cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from hand_tracker.cli.options import between
from hand_tracker.evaluation.tables import markdown
from hand_tracker.pipeline import HandTracker
from hand_tracker.recordings.source import open_source
from hand_tracker.synthesis.saving import write_bag
from hand_tracker.synthesis.sequence import KINECT, generate_sequence

# A process of its own, since a child's peak memory starts at its parent's.
METER = """
import resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
used = resource.getrusage(resource.RUSAGE_CHILDREN)
print(time.perf_counter() - start, used.ru_utime + used.ru_stime, used.ru_maxrss)
"""


class Cost(NamedTuple):
    seconds: float
    cores: float
    megabytes: float


def cost_of(*words: object) -> Cost:
    """Memory is the peak of the largest process."""
    command = [sys.executable, "-c", METER, sys.executable, "-m", "hand_tracker", *map(str, words)]
    seconds, cpu_seconds, kilobytes = map(float, subprocess.check_output(command).split())
    return Cost(seconds, cpu_seconds / seconds, kilobytes / 1024)


def rates_alone(bag: Path) -> tuple[float, float]:
    """Frames a second of reading and decoding, and of tracking."""
    tracker, tracking, start = HandTracker(KINECT), 0.0, time.perf_counter()
    with open_source(bag) as recording:
        count = sum(1 for _ in recording)
    reading = time.perf_counter() - start
    with open_source(bag) as recording:
        for frame in recording:
            start = time.perf_counter()
            tracker.update(frame.depth, frame.stamp, frame.color)
            tracking += time.perf_counter() - start
    return count / reading, count / tracking


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--frames", type=between(10, 1000, int), default=300, help="Of the short bag. Default: 300.")
    parser.add_argument("--train", type=between(0.001, 2), nargs="*", default=[], metavar="SCALE", help="Also these.")
    args, scene = parser.parse_args(), list(generate_sequence(40, seed=8))
    short, long = args.frames, 10 * args.frames
    with TemporaryDirectory() as name:
        folder = Path(name)
        for count in (1, short, long):  # forward and backward, so that the hand never jumps
            frames = islice(cycle(scene + scene[-2:0:-1]), count)
            write_bag(folder / str(count), (replace(frame, stamp=i / 30) for i, frame in enumerate(frames)), KINECT)
        del scene
        tracks = "--out", folder / "tracks.jsonl"
        commands = {
            "`--help`": ("--help",),
            **{f"`track`, {count} frames": ("track", folder / str(count), *tracks) for count in (1, short, long)},
            f"`track --video`, {short} frames": ("track", folder / str(short), *tracks, "--video", folder / "v.mp4"),
            f"`synth`, {short} frames": ("synth", folder / "synth", "--frames", short),
            f"`evaluate`, {short} frames": ("evaluate", "synthetic:sequences", "--frames", short),
            **{f"`train --scale {s}`": ("train", "--scale", s, "--out", folder / f"models_{s}") for s in args.train},
        }
        cost_of("track", folder / "1", *tracks)  # compiles
        cost_of("evaluate", "synthetic:sequences", "--frames", 1)
        costs = {name: cost_of(*words) for name, words in commands.items()}
        reading, tracking = rates_alone(folder / str(long))
    rows = [[name, f"{cost.seconds:.2f}", f"{cost.cores:.1f}", f"{cost.megabytes:.0f}"] for name, cost in costs.items()]
    print(markdown(["Command", "Seconds", "Cores busy", "Peak MB"], rows))
    rate = (long - 1) / (costs[f"`track`, {long} frames"].seconds - costs["`track`, 1 frames"].seconds)
    print(f"\nFrames a second: reading alone {reading:.0f}, tracking alone {tracking:.0f}, `track` {rate:.0f}", end=" ")
    print(f"after its start, which is {rate / min(reading, tracking):.0%} of the lesser.")


if __name__ == "__main__":
    main()
