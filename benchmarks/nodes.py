"""The share of 640x480 frames that come out of the nodes at a camera's pace, and how late.

The camera is a separate process from the nodes, with default DDS settings, as a driver is.
"""

import argparse
import os
import time
from dataclasses import replace

import numpy as np
from rclpy.qos import QoSProfile, ReliabilityPolicy

from hand_tracker.recordings.bag_writer import COLOR_TOPIC, DEPTH_TOPIC
from hand_tracker.recordings.frame import Frame
from hand_tracker.recordings.messages import seconds
from hand_tracker.ros.player import frame_messages
from hand_tracker.ros.rig import SEPARATE, TOGETHER, Rig
from hand_tracker.synthesis.sequence import KINECT, generate_sequence

SCENE_FRAMES = 90
WARM_UP_FRAMES = 30
LAYOUTS = {"three": SEPARATE, "one": TOGETHER}
RELIABILITIES = {"reliable": ReliabilityPolicy.RELIABLE, "best effort": ReliabilityPolicy.BEST_EFFORT}


def measure(scene: list[Frame], layout: str, reliability: str, count: int, rate: float) -> str:
    """One row of the table. The scene plays forward and backward, so that the hand never jumps."""
    loop = scene + scene[-2:0:-1]
    sent = {}
    with Rig() as rig:
        rig.start(LAYOUTS[layout])
        player = rig.player
        topics = {COLOR_TOPIC: ""} if scene[0].color is None else {}
        player.start_camera(topics, QoSProfile(depth=5, reliability=RELIABILITIES[reliability]))
        start = time.monotonic()
        for index in range(WARM_UP_FRAMES + count):
            player.listen_until(start + index / rate)
            messages = frame_messages(replace(loop[index % len(loop)], stamp=index / rate))
            if index >= WARM_UP_FRAMES:
                sent[seconds(messages[DEPTH_TOPIC].header.stamp)] = time.monotonic()
            player.send(messages)
        player.listen_until(time.monotonic() + 1.0)
    out = {stamp: player.arrivals[stamp] for stamp in sent if stamp in player.arrivals}
    latencies_ms = [1000 * (arrival - sent[stamp]) for stamp, (arrival, _) in out.items()] or [np.nan]
    with_hand = sum(bool(message.hands) for _, message in out.values())
    median, worst = np.percentile(latencies_ms, [50, 95])
    streams = "depth" if topics else "depth, colour"
    shares = f"{len(out) / count:.1%} | {with_hand / count:.1%}"
    return f"| {layout} | {streams} | {reliability} | {shares} | {median:.1f} | {worst:.1f} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--frames", type=int, default=600, help="For each row. Default: %(default)s.")
    parser.add_argument("--rate", type=float, default=30.0, help="Default: %(default)s Hz.")
    args = parser.parse_args()
    print(f"{args.frames} frames at {args.rate:g} Hz; {os.cpu_count()} cores, load {os.getloadavg()[0]:.1f} before.\n")
    with_color = [Frame(f.stamp, f.depth_mm, KINECT, f.color) for f in generate_sequence(SCENE_FRAMES)]
    depth_only = [replace(frame, color=None) for frame in with_color]
    print("| Processes | Streams | Camera | Frames out | With a hand | Latency, median ms | 95th percentile |")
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
