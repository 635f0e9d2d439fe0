"""The share of 640x480 frames that come out of the nodes at a camera's pace, and how late.

The camera is a separate process from the nodes, with default DDS settings, as a driver is.
"""

import argparse
import os
from dataclasses import replace

from pacing import COLUMNS, scene_frames, send_at
from rclpy.qos import QoSProfile, ReliabilityPolicy

from hand_tracker.frame import Frame
from hand_tracker.recordings.bag_writer import COLOR_TOPIC
from hand_tracker.ros.playback.rig import SEPARATE, TOGETHER, Rig

WARM_UP_FRAMES = 30
LAYOUTS = {"three": SEPARATE, "one": TOGETHER}
RELIABILITIES = {"reliable": ReliabilityPolicy.RELIABLE, "best effort": ReliabilityPolicy.BEST_EFFORT}


def measure(scene: list[Frame], layout: str, reliability: str, count: int, rate: float) -> str:
    """One row of the table."""
    has_color = scene[0].color is not None
    with Rig() as rig:
        rig.start(LAYOUTS[layout])
        qos = QoSProfile(depth=5, reliability=RELIABILITIES[reliability])
        rig.player.start_camera({} if has_color else {COLOR_TOPIC: ""}, qos)
        send_at(rig.player, scene, rate, WARM_UP_FRAMES)
        figures = send_at(rig.player, scene, rate, count, first=WARM_UP_FRAMES)
    return f"| {layout} | {'depth, colour' if has_color else 'depth'} | {reliability} | {figures} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--frames", type=int, default=600, help="For each row. Default: %(default)s.")
    parser.add_argument("--rate", type=float, default=30.0, help="Default: %(default)s Hz.")
    args = parser.parse_args()
    print(f"{args.frames} frames at {args.rate:g} Hz; {os.cpu_count()} cores, load {os.getloadavg()[0]:.1f} before.\n")
    with_color = scene_frames(color=True)
    depth_only = [replace(frame, color=None) for frame in with_color]
    print(f"| Processes | Streams | Camera | {COLUMNS} |")
    print("|---|---|---|---|---|---|---|")
    for scene, layout, reliability in (
        (depth_only, "three", "reliable"),
        (with_color, "three", "reliable"),
        (with_color, "three", "best effort"),
        (with_color, "one", "reliable"),
    ):
        print(measure(scene, layout, reliability, args.frames, args.rate), flush=True)


if __name__ == "__main__":
    main()
