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

_QUEUE = 100  # Messages, on every topic but the stereo image's.
_STEREO_QUEUE = 2
_DRAW_RATE_HZ = 30
_REFRESH_SECONDS = 1.0  # Unchanged markers are sent again this often, for a viewer that starts late.


class WorkbenchNode(Node):
    """It draws in the frame of the hands, so it shows nothing until the tracker has seen a depth image."""

    def __init__(self, bench: Bench) -> None:
        super().__init__("workbench", namespace="hand_tracker")
        self._bench = bench
        self._header = Header()
        """That of the latest hands."""
        self._events: deque[HandEvent] = deque()
        self._gesture_stamp = 0.0
        self._hands: list[Hand] = []
        self._drawn: dict[str, tuple[Any, float]] = {}
        """For each part of the markers, the state in which it was last sent, and when."""
        self._markers = self.create_publisher(MarkerArray, "workbench/markers", _QUEUE)
        self._stereo = self.create_publisher(Image, "workbench/stereo", _STEREO_QUEUE)
        self.create_subscription(HandSkeletonArray, "hands", self._on_hands, _QUEUE)
        self.create_subscription(HandGesture, "gestures", self._on_gesture, _QUEUE)
        self.create_subscription(HandEvent, "events", self._on_event, _QUEUE)
        self.create_timer(1 / _DRAW_RATE_HZ, self._draw)
        side_by_side(molecule_shapes(bench), [], bench.home)  # Compiles the renderer before the first frame.

    def _on_hands(self, message: HandSkeletonArray) -> None:
        if seconds(message.header.stamp) < seconds(self._header.stamp):  # a bag has looped
            self._apply_events_until(math.inf, math.inf)
        self._header = message.header
        self._hands = [hand_from_message(hand) for hand in message.hands]
        self._bench.move_hands({hand.id: hand.palm_to_camera for hand in self._hands})
        self._apply_due_events()

    def _on_gesture(self, message: HandGesture) -> None:
        self._gesture_stamp = seconds(message.header.stamp)
        gesture = gesture_from_message(message)
        is_pointing = gesture.name == "point"
        self._bench.point(message.id, gesture.ray_origin, gesture.ray_direction, is_pointing, self._gesture_stamp)
        self._apply_due_events()

    def _on_event(self, message: HandEvent) -> None:
        starts_pinch = message.kind == HandEvent.KIND_PINCH and message.started
        if message.kind == HandEvent.KIND_GRAB or starts_pinch:
            self._events.append(message)
            self._apply_due_events()

    def _apply_due_events(self) -> None:
        """Topics overtake each other, so a grab waits for the hands of its stamp, and a pinch for the gestures."""
        self._apply_events_until(seconds(self._header.stamp), self._gesture_stamp)

    def _apply_events_until(self, grabs_until: float, pinches_until: float) -> None:
        """Applies the waiting events in order, and stops at the first whose stamp is past the limit for its kind."""
        while self._events:
            event = self._events[0]
            is_grab = event.kind == HandEvent.KIND_GRAB
            limit = grabs_until if is_grab else pinches_until
            if seconds(event.header.stamp) > limit:
                return
            self._events.popleft()
            if is_grab:
                self._bench.grab(event.id, event.started)
            else:
                self._bench.pinch(event.id, event_from_message(event).position)

    def _draw(self) -> None:
        if self._header.frame_id and self._markers.get_subscription_count():
            self._publish_markers()
        if self._stereo.get_subscription_count():
            self._publish_stereo()

    def _publish_markers(self) -> None:
        bench = self._bench
        molecule_state = (bench.molecule.name, bench.style, bench.zoom, bench.pose.tolist())
        if self._is_due("molecule", molecule_state):
            self._publish_shapes(molecule_shapes(bench))
        controls_state = (molecule_state, bench.picked, bench.pointed_at)
        if self._is_due("controls", controls_state):
            self._publish_shapes(control_shapes(bench))
            try_publish(self._markers, labels_message(labels(bench), self._header.frame_id))

    def _publish_stereo(self) -> None:
        bench = self._bench
        skeletons = [hand_shapes(hand.joints) for hand in self._hands]
        shapes = [*molecule_shapes(bench), *control_shapes(bench), *skeletons]
        pixels = side_by_side(shapes, labels(bench), bench.home)
        height, width, _ = pixels.shape
        image = Image(header=self._header, height=height, width=width, encoding="rgb8", step=3 * width)
        image.data = array.array("B", pixels.tobytes())
        try_publish(self._stereo, image)

    def _is_due(self, part: str, state: Any) -> bool:
        """Returns whether this part has changed or needs refreshing. If so, it counts as sent from now on."""
        drawn_state, drawn_at = self._drawn.get(part, (None, 0.0))
        if drawn_state != state or time.monotonic() - drawn_at > _REFRESH_SECONDS:
            self._drawn[part] = (state, time.monotonic())
            return True
        return False

    def _publish_shapes(self, shapes: list[Shapes]) -> None:
        for each in shapes:
            try_publish(self._markers, shapes_message(each, self._header.frame_id))
