"""Both ends of the nodes: a camera that publishes given frames, and a listener. For the demo, tests and benchmarks."""

import time
from collections.abc import Callable
from functools import partial
from typing import Any

from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus
from rclpy.context import Context
from rclpy.duration import Duration
from rclpy.executors import SingleThreadedExecutor
from rclpy.node import Node
from rclpy.qos import QoSProfile
from sensor_msgs.msg import CameraInfo, CompressedImage, Image

from hand_tracker.errors import HandTrackerError
from hand_tracker.frame import Frame
from hand_tracker.messages.decoding import seconds
from hand_tracker.msg import HandSkeletonArray
from hand_tracker.recordings.bag_types import serialize
from hand_tracker.recordings.bag_writer import COLOR_TOPIC, DEPTH_TOPIC, INFO_TOPIC, frame_messages
from hand_tracker.ros.publishing import try_publish

TIMEOUT_SECONDS = 180.0
"""Allows for Numba compiling all three stages at once on a slow machine."""
CAMERA_TOPICS = (INFO_TOPIC, COLOR_TOPIC, DEPTH_TOPIC)
_SPIN_SECONDS = 0.05  # The longest time between two looks at a condition that is waited for.


class Player(Node):
    """Publishes frames as a camera would, and records the hands and diagnostics that come back.

    `check` is called while waiting, and raises if waiting has become pointless.
    """

    def __init__(self, context: Context, namespace: str, check: Callable[[], None]) -> None:
        super().__init__("player", namespace=namespace, context=context)
        self._check = check
        self.spinner = SingleThreadedExecutor(context=context)
        self.spinner.add_node(self)
        self._camera: dict[str, Any] = {}
        """The camera's publishers, keyed as in `CAMERA_TOPICS`."""
        self.received: list[HandSkeletonArray] = []
        """Every message of the `hands` topic."""
        self.arrivals: dict[float, tuple[float, HandSkeletonArray]] = {}
        """By stamp: when its first message came, on the monotonic clock, and that message."""
        self.health: dict[str, DiagnosticStatus] = {}
        """Each node's latest, by its name."""
        self.create_subscription(HandSkeletonArray, "hands", self._on_hands, 1000)
        self.create_subscription(DiagnosticArray, "diagnostics", self._on_diagnostics, 10)

    def start_camera(
        self, renamed: dict[str, str] | None = None, qos: QoSProfile | int = 5, compressed: str = ""
    ) -> None:
        """Advertises `CAMERA_TOPICS` inside the namespace, except as `renamed`, and waits for their subscribers.

        The topic `compressed` carries `CompressedImage`.
        """
        self.stop_camera()
        names = {topic: topic.lstrip("/") for topic in CAMERA_TOPICS}
        if renamed:
            names |= renamed
        for topic, name in names.items():
            if name:
                self._camera[topic] = self.create_publisher(_message_type(topic, compressed), name, qos)
        # The nodes may have no use for colour. If they do, they subscribe to it before the depth.
        needed = [publisher for topic, publisher in self._camera.items() if topic != COLOR_TOPIC]
        self.wait_for(lambda: all(publisher.get_subscription_count() for publisher in needed), "the nodes to start")
        # Only a message from that node proves that it has discovered this one, and so will send it the first result.
        self.wait_for(lambda: "tracking_node" in self.health, "tracking_node")

    def stop_camera(self) -> None:
        while self._camera:
            _, publisher = self._camera.popitem()
            self.destroy_publisher(publisher)

    def send(self, messages: dict[str, Any]) -> None:
        """Publishes rosbags messages, keyed as in `CAMERA_TOPICS`."""
        for topic, message in messages.items():
            serialized = serialize(message)
            self.wait_for(partial(try_publish, self._camera[topic], serialized), f"DDS to take a message on {topic}")

    def track(self, frame: Frame | dict[str, Any]) -> HandSkeletonArray:
        """Sends a frame, or its messages, and waits for the result: lockstep, in which nothing is dropped."""
        messages = frame_messages(frame) if isinstance(frame, Frame) else dict(frame)
        depth = messages.pop(DEPTH_TOPIC)
        stamp = seconds(depth.header.stamp)
        self.arrivals.pop(stamp, None)
        self.send(messages)
        if COLOR_TOPIC in messages:
            # Depth never waits for colour, so it must not overtake it.
            self.wait_for(lambda: self._camera[COLOR_TOPIC].wait_for_all_acked(Duration(seconds=1)), "the colour image")
        self.send({DEPTH_TOPIC: depth})
        self.wait_for(lambda: stamp in self.arrivals, f"the frame stamped {stamp:.3f}")
        _, hands = self.arrivals[stamp]
        return hands

    def wait_for(self, condition: Callable[[], Any], what: str) -> None:
        """Listens until `condition` holds."""
        deadline = time.monotonic() + TIMEOUT_SECONDS
        while not condition():
            self._check()
            if time.monotonic() > deadline:
                raise HandTrackerError(f"waited {TIMEOUT_SECONDS:.0f} s for {what}: check that UDP works on localhost")
            self.spinner.spin_once(timeout_sec=_SPIN_SECONDS)

    def listen_until(self, moment: float) -> None:
        """Listens until this time on the monotonic clock."""
        while True:
            remaining = moment - time.monotonic()
            if remaining <= 0:
                return
            self.spinner.spin_once(timeout_sec=remaining)

    def _on_diagnostics(self, message: DiagnosticArray) -> None:
        for status in message.status:
            node_name = status.name.split()[-1]  # The name is "namespace: node".
            self.health[node_name] = status

    def _on_hands(self, message: HandSkeletonArray) -> None:
        self.received.append(message)
        self.arrivals.setdefault(seconds(message.header.stamp), (time.monotonic(), message))


def _message_type(topic: str, compressed_topic: str) -> Any:
    if topic == compressed_topic:
        return CompressedImage
    if topic.endswith("info"):
        return CameraInfo
    return Image
