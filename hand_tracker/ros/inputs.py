"""Subscriptions that suit whoever publishes."""

from collections.abc import Callable
from typing import Any

from rclpy.exceptions import InvalidTopicNameException
from rclpy.node import Node
from rclpy.qos import QoSProfile, ReliabilityPolicy

from hand_tracker.errors import HandTrackerError


class Input:
    """One topic, of which only the newest message is kept: a slow node skips frames and never falls behind.

    A reliable subscriber hears nothing from a best-effort publisher, and a best-effort one loses large images that a
    reliable publisher would have sent again. So `connect` waits for a publisher and then does as it does.
    """

    def __init__(self, node: Node, message_type: Any, topic: str, callback: Callable[[Any], None]) -> None:
        self._node, self._message_type, self._topic, self._callback = node, message_type, topic, callback
        self._subscription: Any = None
        try:
            self.name: str = node.resolve_topic_name(topic)
        except (InvalidTopicNameException, RuntimeError) as error:
            raise HandTrackerError(
                f"{topic!r} is not a topic name: use letters, digits and underscores between single slashes"
            ) from error

    def connect(self) -> None:
        """Follows the graph; call it now and then."""
        offers = {
            publisher.qos_profile.reliability
            for publisher in self._node.get_publishers_info_by_topic(self._topic)
            if publisher.topic_type.endswith(f"/{self._message_type.__name__}")
        }
        if not offers:
            return
        wanted = ReliabilityPolicy.RELIABLE if offers == {ReliabilityPolicy.RELIABLE} else ReliabilityPolicy.BEST_EFFORT
        if self._subscription is not None:
            if self._subscription.qos_profile.reliability == wanted:
                return
            self._node.destroy_subscription(self._subscription)
        self._subscription = self._node.create_subscription(
            self._message_type, self._topic, self._callback, QoSProfile(depth=1, reliability=wanted)
        )
