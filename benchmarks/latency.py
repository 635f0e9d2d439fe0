"""What the nodes add to the latency of three that only pass the same messages on, and what they cost, at 30 Hz."""

import argparse
import gc
import os
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import relay
from pacing import COLUMNS, scene_frames, send_at

from hand_tracker.cli.options import between
from hand_tracker.frame import Frame
from hand_tracker.recordings.bag_writer import COLOR_TOPIC
from hand_tracker.ros.playback.rig import SEPARATE, TOGETHER, Rig

WARM_UP_FRAMES = 60


def usage(rig: Rig) -> tuple[float, float]:
    """Seconds of CPU so far, and resident megabytes, of all its processes."""
    fields = [Path(f"/proc/{each.pid}/stat").read_text().rpartition(")")[2].split() for each in rig.processes]
    ticks, pages = sum(int(f[11]) + int(f[12]) for f in fields), sum(int(f[21]) for f in fields)
    return ticks / os.sysconf("SC_CLK_TCK"), pages * os.sysconf("SC_PAGE_SIZE") / 2**20


def measure(name: str, rig: Rig, scene: list[Frame], count: int) -> None:
    rig.player.start_camera({COLOR_TOPIC: ""})
    send_at(rig.player, scene, 30, WARM_UP_FRAMES)
    gc.disable()  # or this camera would stall, and then send a burst
    before, start = usage(rig)[0], time.monotonic()
    figures = send_at(rig.player, scene, 30, count, first=WARM_UP_FRAMES)
    (seconds, megabytes), lost = usage(rig), sum(stamp > 1.99 for stamp in rig.player.arrivals) - count
    share = (seconds - before) / (time.monotonic() - start - 1)
    print(f"| {name} | {figures} | {-lost} | {share:.1%} | {megabytes:.0f} |", flush=True)


def record_messages(rig: Rig, scene: list[Frame], folder: Path) -> None:
    """One that each real node sends."""
    for stage, (topic, message_type) in enumerate(relay.CHAIN[1:]):
        rig.player.create_subscription(message_type, topic, (folder / str(stage)).write_bytes, 1, raw=True)
    send_at(rig.player, scene, 30, WARM_UP_FRAMES)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--frames", type=between(30, 10**6, int), default=600, help="For each row. Default: 600.")
    count, scene = parser.parse_args().frames, scene_frames()
    print(f"{count} depth frames of 640x480; {os.cpu_count()} cores, load {os.getloadavg()[0]:.1f} before.\n")
    print(f"| Nodes | {COLUMNS} | Frames lost | CPU, of one core | MB |\n{'|---' * 8}|")
    with TemporaryDirectory() as name:
        for title, layout in (("One process", TOGETHER), ("Three processes", SEPARATE)):
            with Rig() as rig:
                rig.start(layout)
                measure(title, rig, scene, count)
                record_messages(rig, scene, Path(name))
        with Rig() as rig:
            for stage in map(str, range(3)):
                rig.spawn(stage, str(Path(name, stage)), *rig.ros_arguments, program=(sys.executable, relay.__file__))
            measure("Three that only pass messages on", rig, scene, count)


if __name__ == "__main__":
    main()
