"""Joint proposals in; skeletons, gestures, TF and markers out."""

import time
from typing import Any

import numpy as np
from rclpy.duration import Duration
from sensor_msgs.msg import PointCloud2
from std_msgs.msg import Header

from hand_tracker._util.clock import FrameTime
from hand_tracker._util.motion import CameraMotion
from hand_tracker.hand import Event, Hand
from hand_tracker.messages.topics import TOPICS, Outputs
from hand_tracker.msg import HandProposalsArray
from hand_tracker.ros.clouds import cloud_message
from hand_tracker.ros.frame_rate import FrameRate
from hand_tracker.ros.internal_messages import proposals_from_message
from hand_tracker.ros.message_types import ROS_TYPES
from hand_tracker.ros.skeletons import is_publishable
from hand_tracker.ros.stage_node import StageNode
from hand_tracker.segmentation.region import Region
from hand_tracker.tracking.tracker import SkeletonTracker

OUTPUT_QUEUE = 10
EVENT_QUEUE = 1000
_LAST_DELIVERY_S = 1.0  # At shutdown, subscribers get this long in all to confirm the last messages.


class TrackingNode(StageNode):
    """Runs `SkeletonTracker`, and withdraws the hands when its input stops, or it does."""

    stage = "tracking"
    output_topic = "hands"
    _has_hands = False  # rclpy also destroys a node whose construction failed

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self._tracker = SkeletonTracker(self.settings)
        self._motion = CameraMotion()
        self._rate = FrameRate()
        self._header = Header()
        self._seconds = 0.0
        types = {topic: getattr(ROS_TYPES, name) for topic, name in TOPICS.items()} | {"cloud": PointCloud2}
        self._topics = {
            topic: self.create_publisher(message_type, topic, EVENT_QUEUE if topic == "events" else OUTPUT_QUEUE)
            for topic, message_type in types.items()
        }
        choices = {name: self.options[name] for name in ("side", "tf_prefix", "tf_joints")}
        self._outputs = Outputs(ROS_TYPES, self._is_wanted, **choices)
        self._watchdog = self.add_steady_timer(self._rate.timeout, self._on_silence)
        self._watchdog.cancel()
        self.listen(HandProposalsArray, "proposals", self._on_proposals)

    def destroy_node(self) -> None:
        if self._has_hands:
            self._on_silence()
        self._wait_for_delivery()
        super().destroy_node()

    def _wait_for_delivery(self) -> None:
        """A publisher that is destroyed takes its undelivered messages with it, such as the hands' withdrawal."""
        deadline = time.monotonic() + _LAST_DELIVERY_S
        for publisher in self.publishers:
            publisher.wait_for_all_acked(Duration(seconds=max(deadline - time.monotonic(), 0.0)))

    def _is_wanted(self, topic: str) -> bool:
        return bool(self._topics[topic].get_subscription_count())

    def _on_proposals(self, message: HandProposalsArray) -> None:
        self._rate.record(time.monotonic())
        proposals = [proposals_from_message(each) for each in message.proposals]
        camera_to_world = np.reshape(message.camera_to_world, (-1, 4)) if message.camera_to_world else None
        frame_time = FrameTime(message.epoch, message.seconds)
        tracked, events = self._tracker.update(proposals, frame_time, self._motion.step(camera_to_world))
        hands = [hand for hand in tracked if is_publishable(hand)]
        if len(hands) < len(tracked):
            self.troubles.note("withholding a hand that has no valid pose: please report this, with a bag if you can")
        self._header = message.header
        self._seconds = message.seconds
        self._publish_all(hands, events, [each.region for each in proposals])
        self._watchdog.timer_period_ns = round(self._rate.timeout * 1e9)
        self._watchdog.reset()

    def _on_silence(self) -> None:
        self._watchdog.cancel()
        self._publish_all([], self._tracker.end_events(), [])

    def _publish_all(self, hands: list[Hand], events: list[Event], regions: list[Region]) -> None:
        self._has_hands = bool(hands)
        for topic, message in self._outputs.messages(self._header, self._seconds, hands, events):
            self.publish(self._topics[topic], message)
        if self._is_wanted("cloud"):
            self.publish(self._topics["cloud"], cloud_message(self._header, hands, regions))
