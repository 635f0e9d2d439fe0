"""Subscriptions that suit whoever publishes."""

from collections.abc import Callable, Sequence
from typing import Any

from rclpy.node import Node
from rclpy.qos import QoSProfile, ReliabilityPolicy


class Input:
    """One topic, of which only the newest message is kept: a slow node skips frames and never falls behind.

    A reliable subscriber hears nothing from a best-effort publisher, and a best-effort one loses large images that a
    reliable publisher would have sent again. So `connect` waits for a publisher and then does as it does.
    """

    def __init__(self, node: Node, message_types: Sequence[Any], topic: str, callback: Callable[[Any], None]) -> None:
        self._node, self._topic, self._callback = node, topic, callback
        self._types = {message_type.__name__: message_type for message_type in message_types}
        self._subscription: Any = None
        self._suited: tuple[Any, ReliabilityPolicy] | None = None

    @property
    def is_best_effort(self) -> bool:
        return self._suited is not None and self._suited[1] == ReliabilityPolicy.BEST_EFFORT

    @property
    def is_connected(self) -> bool:
        return self._subscription is not None

    def disconnect(self) -> None:
        """Unsubscribes until the next `connect`."""
        if self._subscription is not None:
            self._node.destroy_subscription(self._subscription)
        self._subscription = None
        self._suited = None

    def connect(self) -> None:
        """Follows the graph; call it now and then."""
        offers = {
            (self._types[name], publisher.qos_profile.reliability)
            for publisher in self._node.get_publishers_info_by_topic(self._topic)
            if (name := publisher.topic_type.rpartition("/")[2]) in self._types
        }
        if not offers or offers == {self._suited}:
            return
        message_type = next(kind for kind in self._types.values() if any(kind is offered for offered, _ in offers))
        reliable = all(offered == ReliabilityPolicy.RELIABLE for _, offered in offers)
        suited = message_type, ReliabilityPolicy.RELIABLE if reliable else ReliabilityPolicy.BEST_EFFORT
        if suited == self._suited:
            return
        self.disconnect()
        qos = QoSProfile(depth=1, reliability=suited[1])
        self._subscription = self._node.create_subscription(message_type, self._topic, self._callback, qos)
        self._suited = suited
