"""Notices a second copy of a node, which would publish its own results on the same topic."""

import math
import time
import uuid

from rclpy.node import Node
from rclpy.time import Time
from std_msgs.msg import Header

from hand_tracker.ros.publishing import try_publish

_SILENCE_SECONDS = 1.5  # After which a copy counts as gone. A crashed one stays in the graph for much longer.


class Twins:
    """Copies tell each other when they started, and the one that started first does the work. Call `poll` often."""

    def __init__(self, node: Node, output_topic: str) -> None:
        self._node = node
        self._topic = f"{node.resolve_topic_name(output_topic)}/_heartbeat"
        self._own = Header(stamp=Time(nanoseconds=time.time_ns()).to_msg(), frame_id=uuid.uuid4().hex)
        self._publisher = node.create_publisher(Header, self._topic, 1)
        node.create_subscription(Header, self._topic, self._on_heartbeat, 10)
        self._first_poll_at = math.inf
        self._has_company = False
        self._any_heard_at = -math.inf
        self._elder_heard_at = -math.inf

    def poll(self) -> None:
        self._first_poll_at = min(self._first_poll_at, time.monotonic())
        self._has_company = self._node.count_publishers(self._topic) > 1
        if self._has_company:
            try_publish(self._publisher, self._own)

    @property
    def has_twin(self) -> bool:
        return time.monotonic() - self._any_heard_at < _SILENCE_SECONDS

    @property
    def has_older_copy(self) -> bool:
        return time.monotonic() - self._elder_heard_at < _SILENCE_SECONDS

    @property
    def must_stand_by(self) -> bool:
        """Whether an older copy runs, or this one is too new to have heard from a copy that the graph shows."""
        is_new = time.monotonic() - self._first_poll_at < _SILENCE_SECONDS
        return self.has_older_copy or (is_new and self._has_company)

    def _on_heartbeat(self, other: Header) -> None:
        if other.frame_id == self._own.frame_id:
            return
        self._any_heard_at = time.monotonic()
        if _seniority(other) < _seniority(self._own):
            self._elder_heard_at = self._any_heard_at


def _seniority(heartbeat: Header) -> tuple[int, int, str]:
    return heartbeat.stamp.sec, heartbeat.stamp.nanosec, heartbeat.frame_id
