"""The colour images of a live camera, subscribed to only while they cost no depth images or are of use."""

import time
from collections.abc import Callable
from typing import Any

from rclpy.node import Node
from sensor_msgs.msg import CompressedImage, Image

from hand_tracker.ros.color_demand import ColorDemand
from hand_tracker.ros.dds import ENOUGH_BUFFER_BYTES, receive_buffer_bytes
from hand_tracker.ros.inputs import Input
from hand_tracker.ros.troubles import PATIENCE_SECONDS, Troubles


class ColorInput:
    """Subscribes to `topic` while `ColorDemand` wants colour. Call `poll` several times a second.

    With an empty `topic` it does nothing.
    """

    def __init__(self, node: Node, topic: str, troubles: Troubles, on_image: Callable[[Any], None]) -> None:
        self._node = node
        self._topic = node.resolve_topic_name(topic) if topic else ""
        self._troubles = troubles
        self._input = Input(node, (Image, CompressedImage), topic, on_image)
        buffer_bytes = receive_buffer_bytes()
        self._demand = ColorDemand(is_costly=buffer_bytes is not None and buffer_bytes < ENOUGH_BUFFER_BYTES)
        self._problem = ""

    @property
    def is_coming(self) -> bool:
        return self._input.is_connected and self._node.count_publishers(self._topic) > 0

    def poll(self) -> None:
        if not self._topic:
            return
        if self._demand.is_wanted(time.monotonic()):
            self._input.connect()
            return
        self._input.disconnect()
        if self._problem and self._node.count_publishers(self._topic):
            self._troubles.note(self._problem)  # Not looking at the colour has not cured it.

    def note_need(self) -> None:
        """Notes that something could use colour in this frame."""
        self._demand.note_need(time.monotonic())

    def note_usable(self) -> None:
        """Notes that a colour image lined up with its depth."""
        self._problem = ""
        self._demand.note_usable()

    def note_problem(self, text: str) -> None:
        """Notes why this frame's colour is left out."""
        if self._troubles.note(text, patience=PATIENCE_SECONDS):
            self._problem = text
            self._demand.note_unusable(time.monotonic())

    def make_way_for_depth(self) -> None:
        """Unsubscribes for a while, since depth images are going missing."""
        self._demand.note_lost_depth(time.monotonic())
        self._input.disconnect()
