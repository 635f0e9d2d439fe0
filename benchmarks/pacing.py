"""A camera that keeps its pace, for the benchmarks of the nodes."""

import time
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from hand_tracker.frame import Frame
from hand_tracker.messages.decoding import seconds
from hand_tracker.recordings.bag_writer import DEPTH_TOPIC, frame_messages
from hand_tracker.ros.playback.player import Player
from hand_tracker.synthesis.sequence import KINECT, generate_sequence

COLUMNS = "Frames out | With a hand | Latency, median ms | 95th percentile"
SCENE_FRAMES = 90


def scene_frames(color: bool = False) -> list[Frame]:
    """640x480, forward and then backward, so that the hand never jumps when they repeat."""
    frames = [Frame(f.stamp, f.depth_mm, KINECT, f.color if color else None) for f in generate_sequence(SCENE_FRAMES)]
    return frames + frames[-2:0:-1]


def nth_messages(scene: list[Frame], index: int) -> dict[str, Any]:
    """Stamped at 30 Hz, however fast they are sent."""
    return frame_messages(replace(scene[index % len(scene)], stamp=index / 30))


def send_at(player: Player, scene: list[Frame], rate: float, count: int, first: int = 0) -> str:
    """`send_messages_at` for the frames of a scene."""
    return send_messages_at(player, lambda index: nth_messages(scene, first + index), rate, count)


def send_messages_at(player: Player, messages_of: Callable[[int], dict[str, Any]], rate: float, count: int) -> str:
    """Returns the cells for `COLUMNS`. A frame is timed from just before it is sent until its `hands` arrive."""
    sent, start = {}, time.monotonic()
    for index in range(count):
        player.listen_until(max(start + index / rate, time.monotonic() + 1e-4))
        messages = messages_of(index)
        sent[seconds(messages[DEPTH_TOPIC].header.stamp)] = time.monotonic()
        player.send(messages)
    player.listen_until(time.monotonic() + 1.0)
    out = {stamp: player.arrivals[stamp] for stamp in sent if stamp in player.arrivals}
    latencies_ms = [1000 * (arrival - sent[stamp]) for stamp, (arrival, _) in out.items()] or [np.nan]
    with_hand = sum(bool(message.hands) for _, message in out.values())
    median, worst = np.percentile(latencies_ms, [50, 95])
    return f"{len(out) / count:.1%} | {with_hand / count:.1%} | {median:.1f} | {worst:.1f}"
