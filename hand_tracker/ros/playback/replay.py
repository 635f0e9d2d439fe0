"""Publishes a bag or an image folder at its own pace."""

import logging
import math
import os
import time
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from importlib import import_module
from typing import Any

import rclpy
from rclpy.duration import Duration
from rosgraph_msgs.msg import Clock

from hand_tracker.errors import HandTrackerError
from hand_tracker.recordings.bag_types import COMPRESSED_IMAGE, IMAGE
from hand_tracker.recordings.salvage import Stored
from hand_tracker.ros.process import ros_running
from hand_tracker.ros.publishing import LATCHED, try_publish

_SETTLING_SECONDS = 0.6  # for a subscriber to find the other topics too
_QUEUE = 10


def replay(
    topics: Mapping[str, str],
    messages: Callable[[], Iterable[Stored]],
    speed: float,
    loop: bool,
    clock: bool,
    ros_arguments: list[str],
) -> None:
    """`topics` gives each one's type, and `messages()` one pass through them. It starts once somebody listens."""
    with suppress(KeyboardInterrupt), ros_running(ros_arguments, large_images=True):
        node = rclpy.create_node(f"player_{os.getpid()}")
        publishers = _advertise(node, {name: kind for name, kind in topics.items() if not (clock and name == "/clock")})
        ticks = node.create_publisher(Clock, "/clock", _QUEUE) if clock else None
        awaited = [name for name in publishers if topics[name] in (IMAGE, COMPRESSED_IMAGE)] or list(publishers)
        print(f"Waiting for a subscriber to {' or '.join(awaited)}.", flush=True)
        while not any(publishers[name].get_subscription_count() for name in awaited):
            time.sleep(0.05)
        time.sleep(_SETTLING_SECONDS)
        print("Playing.", flush=True)
        while True:
            _play_once(messages(), publishers, speed, ticks)
            if not loop:
                break
        for publisher in publishers.values():
            publisher.wait_for_all_acked(Duration(seconds=1))
        node.destroy_node()


def _advertise(node: Any, topics: Mapping[str, str]) -> dict[str, Any]:
    publishers, left_out = {}, []
    for topic, kind in topics.items():
        package, _, name = kind.rpartition("/")
        try:
            message_type = getattr(import_module(package.replace("/", ".")), name)
            publishers[topic] = node.create_publisher(message_type, topic, LATCHED if "tf_static" in topic else _QUEUE)
        except (AttributeError, ImportError, ValueError, rclpy.exceptions.NameValidationException):
            left_out.append(topic)
    if not publishers:
        raise HandTrackerError("none of the recording's topics can be published: install their message packages")
    if left_out:
        logging.getLogger(__name__).warning("leaving out %s, for want of a type or a valid name", ", ".join(left_out))
    return publishers


def _play_once(messages: Iterable[Stored], publishers: Mapping[str, Any], speed: float, ticks: Any) -> None:
    start = math.nan
    for topic, _, time_ns, data in messages:
        if topic not in publishers:
            continue
        # A player that has fallen behind carries on from there, and does not send a burst to catch up.
        due = time_ns / 1e9 / speed
        if not time.monotonic() - 0.1 < start + due:
            start = time.monotonic() - due
        time.sleep(max(start + due - time.monotonic(), 0))
        if ticks:
            try_publish(ticks, Clock(clock=rclpy.time.Time(nanoseconds=time_ns).to_msg()))
        try_publish(publishers[topic], bytes(data))
    time.sleep(1 / 30 / speed)
