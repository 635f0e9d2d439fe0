"""Listens to a running tracker, for a gesture to learn."""

import time
from collections.abc import Iterator, Sequence

import rclpy
from rclpy.node import Node

from hand_tracker.errors import HandTrackerError
from hand_tracker.messages.sightings import Sighting, first_seconds
from hand_tracker.msg import HandSkeleton
from hand_tracker.ros.process import ros_running

_WAIT_SECONDS = 15.0  # For the first skeleton.
_SILENCE_SECONDS = 2.0  # After which the hand counts as gone.
_SPIN_SECONDS = 0.1  # The longest single wait inside ROS.
_QUEUE = 100


def live_sightings(topic: str, duration: float, ros_arguments: Sequence[str]) -> list[Sighting]:
    """Returns the first `duration` seconds of the next hand on a topic of `HandSkeleton`; less if the hand goes."""
    with ros_running(ros_arguments):
        node = Node("gesture_recorder")
        sightings = first_seconds(_listen(node, topic), duration)
        if not sightings:
            fix = "hold a hand in front of the camera" if node.count_publishers(topic) else "start the tracker"
            raise HandTrackerError(f"no skeleton came on {topic} in {_WAIT_SECONDS:.0f} s: {fix}, or give --topic")
        return sightings


def _listen(node: Node, topic: str) -> Iterator[Sighting]:
    messages: list[HandSkeleton] = []
    try:
        node.create_subscription(HandSkeleton, topic, messages.append, _QUEUE)
    except rclpy.exceptions.NameValidationException as error:
        raise HandTrackerError(f"{topic!r} is not a topic's name: correct --topic") from error
    deadline = time.monotonic() + _WAIT_SECONDS
    while True:
        remaining = deadline - time.monotonic()
        if remaining <= 0:
            return
        rclpy.spin_once(node, timeout_sec=min(remaining, _SPIN_SECONDS))
        if messages:
            deadline = time.monotonic() + _SILENCE_SECONDS
            yield Sighting.of(messages.pop())
