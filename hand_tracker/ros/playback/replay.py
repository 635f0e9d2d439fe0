"""Publishes a bag or an image folder at its own pace."""

import logging
import math
import os
import signal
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

_SUBSCRIBER_POLL_SECONDS = 0.05  # Between two looks for the first subscriber.
_SETTLING_SECONDS = 0.6  # For that subscriber to find the other topics too.
_LONGEST_LAG_SECONDS = 0.1  # A player that is further behind does not try to catch up.
_END_PAUSE_SECONDS = 1 / 30  # After each pass, in the recording's time.
_QUEUE = 10  # Messages.


def replay(
    topics: Mapping[str, str],
    messages: Callable[[], Iterable[Stored]],
    speed: float,
    loop: bool,
    clock: bool,
    ros_arguments: list[str],
) -> None:
    """Publishes a recording, and starts once somebody listens.

    `topics` gives each topic's type, and `messages()` one pass through the recording.
    """
    signal.signal(signal.SIGINT, signal.default_int_handler)  # A script starts `command &` with it ignored.
    with suppress(KeyboardInterrupt), ros_running(ros_arguments, large_images=True):
        node = rclpy.create_node(f"player_{os.getpid()}")
        played_topics = dict(topics)
        if clock:
            played_topics.pop("/clock", None)  # Ours takes the place of a recorded one.
        publishers = _advertise(node, played_topics)
        clock_publisher = node.create_publisher(Clock, "/clock", _QUEUE) if clock else None
        _wait_for_subscriber(publishers, topics)
        print("Playing.", flush=True)
        while True:
            _play_once(messages(), publishers, speed, clock_publisher)
            if not loop:
                break
        for publisher in publishers.values():
            publisher.wait_for_all_acked(Duration(seconds=1))
        node.destroy_node()


def _advertise(node: Any, topics: Mapping[str, str]) -> dict[str, Any]:
    """Returns a publisher for each topic whose type is installed and whose name is valid."""
    publishers = {}
    left_out = []
    for topic, kind in topics.items():
        package, _, name = kind.rpartition("/")
        qos = LATCHED if "tf_static" in topic else _QUEUE
        try:
            module = import_module(package.replace("/", "."))
            publishers[topic] = node.create_publisher(getattr(module, name), topic, qos)
        except (AttributeError, ImportError, ValueError, rclpy.exceptions.NameValidationException):
            left_out.append(topic)
    if not publishers:
        raise HandTrackerError("none of the recording's topics can be published: install their message packages")
    if left_out:
        logging.getLogger(__name__).warning("leaving out %s, for want of a type or a valid name", ", ".join(left_out))
    return publishers


def _wait_for_subscriber(publishers: Mapping[str, Any], types: Mapping[str, str]) -> None:
    """Waits until an image topic has a subscriber. In a recording without images, any topic will do."""
    image_topics = [topic for topic in publishers if types[topic] in (IMAGE, COMPRESSED_IMAGE)]
    awaited = image_topics or list(publishers)
    print(f"Waiting for a subscriber to {' or '.join(awaited)}.", flush=True)
    while not any(publishers[topic].get_subscription_count() for topic in awaited):
        time.sleep(_SUBSCRIBER_POLL_SECONDS)
    time.sleep(_SETTLING_SECONDS)


def _play_once(messages: Iterable[Stored], publishers: Mapping[str, Any], speed: float, clock_publisher: Any) -> None:
    start = -math.inf  # When the recording's time was 0, on the monotonic clock. The first message sets it.
    for topic, _, time_ns, data in messages:
        if topic not in publishers:
            continue
        offset = time_ns / 1e9 / speed
        # A player that has fallen behind carries on from there, and does not send a burst to catch up.
        if start + offset <= time.monotonic() - _LONGEST_LAG_SECONDS:
            start = time.monotonic() - offset
        time.sleep(max(start + offset - time.monotonic(), 0))
        if clock_publisher:
            stamp = rclpy.time.Time(nanoseconds=time_ns).to_msg()
            try_publish(clock_publisher, Clock(clock=stamp))
        try_publish(publishers[topic], bytes(data))
    time.sleep(_END_PAUSE_SECONDS / speed)
