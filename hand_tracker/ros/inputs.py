"""Subscriptions that suit whoever publishes."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from rclpy.node import Node
from rclpy.qos import QoSProfile, ReliabilityPolicy


class _Endpoint(NamedTuple):
    """What a publisher and a subscriber have to agree on."""

    message_type: Any
    reliability: ReliabilityPolicy


class Input:
    """One topic, of which only the newest message is kept: a slow node skips frames and never falls behind.

    A reliable subscriber hears nothing from a best-effort publisher, and a best-effort one loses large images that a
    reliable publisher would have sent again. So `connect` waits for a publisher and then does as it does.
    """

    def __init__(self, node: Node, message_types: Sequence[Any], topic: str, callback: Callable[[Any], None]) -> None:
        self._node = node
        self._topic = topic
        self._callback = callback
        self._types = {message_type.__name__: message_type for message_type in message_types}
        self._subscription: Any = None
        self._subscribed_as: _Endpoint | None = None

    @property
    def is_best_effort(self) -> bool:
        return self._subscribed_as is not None and self._subscribed_as.reliability == ReliabilityPolicy.BEST_EFFORT

    @property
    def is_connected(self) -> bool:
        return self._subscription is not None

    def disconnect(self) -> None:
        """Unsubscribes until the next `connect`."""
        if self._subscription is not None:
            self._node.destroy_subscription(self._subscription)
        self._subscription = None
        self._subscribed_as = None

    def connect(self) -> None:
        """Subscribes, or subscribes anew, to suit the topic's present publishers. Call it now and then."""
        offers = self._offers()
        if not offers:
            return
        wanted = self._choose(offers)
        if wanted == self._subscribed_as:
            return
        self.disconnect()
        qos = QoSProfile(depth=1, reliability=wanted.reliability)
        self._subscription = self._node.create_subscription(wanted.message_type, self._topic, self._callback, qos)
        self._subscribed_as = wanted

    def _offers(self) -> list[_Endpoint]:
        """Returns the topic's publishers whose message type is one of ours."""
        offers = []
        for publisher in self._node.get_publishers_info_by_topic(self._topic):
            type_name = publisher.topic_type.rpartition("/")[2]
            if type_name in self._types:
                offers.append(_Endpoint(self._types[type_name], publisher.qos_profile.reliability))
        return offers

    def _choose(self, offers: list[_Endpoint]) -> _Endpoint:
        """Chooses the first of our types that is on offer, and reliable delivery only if every publisher offers it."""
        offered_types = {offer.message_type for offer in offers}
        message_type = next(kind for kind in self._types.values() if kind in offered_types)
        if all(offer.reliability == ReliabilityPolicy.RELIABLE for offer in offers):
            return _Endpoint(message_type, ReliabilityPolicy.RELIABLE)
        return _Endpoint(message_type, ReliabilityPolicy.BEST_EFFORT)
