"""The workbench as a ROS 2 node: `hands`, `gestures` and `events` in, markers and a stereo image out."""

import array
import math
import time
from collections import deque
from typing import Any

from rclpy.node import Node
from sensor_msgs.msg import Image
from std_msgs.msg import Header
from visualization_msgs.msg import MarkerArray

from hand_tracker.hand import Hand
from hand_tracker.messages.decoding import seconds
from hand_tracker.msg import HandEvent, HandGesture, HandSkeletonArray
from hand_tracker.ros.publishing import try_publish
from hand_tracker.ros.skeletons import event_from_message, gesture_from_message, hand_from_message
from hand_tracker.workbench.bench import Bench
from hand_tracker.workbench.markers import labels_message, shapes_message
from hand_tracker.workbench.shapes import Shapes, control_shapes, hand_shapes, labels, molecule_shapes
from hand_tracker.workbench.stereo import side_by_side

_QUEUE = 100
_REFRESH_SECONDS = 1.0  # for a viewer that starts late


class WorkbenchNode(Node):
    """It draws in the frame of the hands, so it shows nothing until the tracker has seen a depth image."""

    def __init__(self, bench: Bench) -> None:
        super().__init__("workbench", namespace="hand_tracker")
        self._bench, self._header = bench, Header()
        self._events: deque[HandEvent] = deque()
        self._pointed = 0.0
        self._hands: list[Hand] = []
        self._drawn: dict[str, tuple[Any, float]] = {}
        self._markers = self.create_publisher(MarkerArray, "workbench/markers", _QUEUE)
        self._stereo = self.create_publisher(Image, "workbench/stereo", 2)
        self.create_subscription(HandSkeletonArray, "hands", self._on_hands, _QUEUE)
        self.create_subscription(HandGesture, "gestures", self._on_gesture, _QUEUE)
        self.create_subscription(HandEvent, "events", self._on_event, _QUEUE)
        self.create_timer(1 / 30, self._draw)
        side_by_side(molecule_shapes(bench), [], bench.home)  # compiles

    def _on_hands(self, message: HandSkeletonArray) -> None:
        if seconds(message.header.stamp) < seconds(self._header.stamp):  # a bag has looped
            self._catch_up(math.inf, math.inf)
        self._header = message.header
        self._hands = [hand_from_message(hand) for hand in message.hands]
        self._bench.move_hands({hand.id: hand.palm_to_camera for hand in self._hands})
        self._catch_up(seconds(self._header.stamp), self._pointed)

    def _on_gesture(self, message: HandGesture) -> None:
        self._pointed = seconds(message.header.stamp)
        gesture = gesture_from_message(message)
        self._bench.point(message.id, gesture.ray_origin, gesture.ray_direction, gesture.name == "point", self._pointed)
        self._catch_up(seconds(self._header.stamp), self._pointed)

    def _on_event(self, message: HandEvent) -> None:
        if message.kind == HandEvent.KIND_GRAB or (message.kind == HandEvent.KIND_PINCH and message.started):
            self._events.append(message)
            self._catch_up(seconds(self._header.stamp), self._pointed)

    def _catch_up(self, moved: float, pointed: float) -> None:
        """Topics overtake each other, so an event waits until the hands, or the gestures, have reached its stamp."""
        while self._events:
            event = self._events[0]
            if seconds(event.header.stamp) > (moved if event.kind == HandEvent.KIND_GRAB else pointed):
                return
            if self._events.popleft().kind == HandEvent.KIND_GRAB:
                self._bench.grab(event.id, event.started)
            else:
                self._bench.pinch(event.id, event_from_message(event).position)

    def _draw(self) -> None:
        bench, frame_id = self._bench, self._header.frame_id
        if frame_id and self._markers.get_subscription_count():
            molecule = bench.molecule.name, bench.style, bench.zoom, bench.pose.tolist()
            if self._is_due("molecule", molecule):
                self._publish(molecule_shapes(bench))
            if self._is_due("controls", (molecule, bench.picked, bench.pointed_at)):
                self._publish(control_shapes(bench))
                try_publish(self._markers, labels_message(labels(bench), frame_id))
        if self._stereo.get_subscription_count():
            shapes = [*molecule_shapes(bench), *control_shapes(bench), *(hand_shapes(h.joints) for h in self._hands)]
            pixels = side_by_side(shapes, labels(bench), bench.home)
            height, width, _ = pixels.shape
            image = Image(header=self._header, height=height, width=width, encoding="rgb8", step=3 * width)
            image.data = array.array("B", pixels.tobytes())
            try_publish(self._stereo, image)

    def _is_due(self, part: str, state: Any) -> bool:
        drawn, when = self._drawn.get(part, (None, 0.0))
        if due := drawn != state or time.monotonic() - when > _REFRESH_SECONDS:
            self._drawn[part] = state, time.monotonic()
        return bool(due)

    def _publish(self, shapes: list[Shapes]) -> None:
        for each in shapes:
            try_publish(self._markers, shapes_message(each, self._header.frame_id))
