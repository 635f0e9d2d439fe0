"""The share of a RealSense's depth frames that come out of the nodes with Linux's stock 208 KB receive buffer.

Busy loops occupy every core meanwhile. The nodes size their buffer from /proc/sys/net/core/rmem_max, and here they see
the stock value there, through a private mount. So this needs root, and changes nothing on the machine.
"""

import os
import subprocess
import sys
import tempfile
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from typing import Any

from pacing import COLUMNS, send_messages_at
from rclpy.qos import QoSProfile, ReliabilityPolicy

from hand_tracker.frame import Frame
from hand_tracker.recordings.bag_writer import header_message
from hand_tracker.ros.playback.rig import Rig
from hand_tracker.synthesis.sequence import KINECT, generate_sequence

sys.path.append(str(Path(__file__).parents[1] / "test"))
from ros.drivers import DRIVERS

STOCK_BUFFER_BYTES = 212_992
FRAMES = 600
RATE_HZ = 30
RELIABILITIES = {"reliable": ReliabilityPolicy.RELIABLE, "best effort": ReliabilityPolicy.BEST_EFFORT}


def restamped(messages: dict[str, Any], stamp: float) -> dict[str, Any]:
    return {
        topic: replace(message, header=header_message(stamp, message.header.frame_id))
        for topic, message in messages.items()
    }


def measure(reliability: ReliabilityPolicy) -> str:
    """Counts from the very first frame. The camera keeps one image, as the real driver does."""
    driver = DRIVERS["realsense"]
    (truth,) = generate_sequence(1)
    messages = driver.messages(Frame(0.0, truth.depth_mm, KINECT, truth.color))
    with Rig() as rig, ExitStack() as load:
        rig.start(camera="realsense", camera_namespace="")
        driver.start(rig.player, QoSProfile(depth=1, reliability=reliability))
        for _ in range(os.cpu_count()):
            load.callback(subprocess.Popen(["sh", "-c", "while :; do :; done"]).kill)
        figures = send_messages_at(rig.player, lambda index: restamped(messages, index / RATE_HZ), RATE_HZ, FRAMES)
        return f"{figures} | {'yes' if 'going missing' in rig.log else 'no'}"


def main() -> None:
    with tempfile.NamedTemporaryFile("w") as limit:
        print(STOCK_BUFFER_BYTES, file=limit, flush=True)
        subprocess.run(["mount", "--bind", limit.name, "/proc/sys/net/core/rmem_max"], check=True)
        print(f"| Camera | {COLUMNS} | Loss reported |\n|---|---|---|---|---|---|")
        for name, reliability in RELIABILITIES.items():
            print(f"| {name} | {measure(reliability)} |", flush=True)


if __name__ == "__main__":
    if sys.argv[1:] == ["--inside"]:
        main()
    else:
        os.execvp("unshare", ["unshare", "--mount", sys.executable, __file__, "--inside"])
