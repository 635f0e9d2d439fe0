"""Joint proposals in; skeletons, gestures, TF and markers out."""

import time
from typing import Any

import numpy as np
from sensor_msgs.msg import PointCloud2
from std_msgs.msg import Header

from hand_tracker._util.motion import CameraMotion
from hand_tracker.gestures.events import EventWatcher
from hand_tracker.hand import Hand
from hand_tracker.messages.decoding import seconds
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

OUTPUT_QUEUE, EVENT_QUEUE = 10, 1000


class TrackingNode(StageNode):
    """Runs `SkeletonTracker`, and withdraws the hands when its input stops, or it does."""

    stage = "tracking"
    output_topic = "hands"
    _has_hands = False  # rclpy also destroys a node whose construction failed

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self._tracker, self._motion, self._watcher = SkeletonTracker(self.settings), CameraMotion(), EventWatcher()
        self._rate = FrameRate()
        self._header = Header()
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
        super().destroy_node()

    def _is_wanted(self, topic: str) -> bool:
        return bool(self._topics[topic].get_subscription_count())

    def _on_proposals(self, message: HandProposalsArray) -> None:
        self._rate.record(time.monotonic())
        proposals = [proposals_from_message(each) for each in message.proposals]
        motion = self._motion.step(np.reshape(message.camera_to_world, (-1, 4)) if message.camera_to_world else None)
        tracked = self._tracker.update(proposals, seconds(message.header.stamp), motion)
        hands = [hand for hand in tracked if is_publishable(hand)]
        if len(hands) < len(tracked):
            self.troubles.note("withholding a hand that has no valid pose: please report this, with a bag if you can")
        self._header = message.header
        self._publish_all(hands, [each.region for each in proposals])
        self._watchdog.timer_period_ns = round(self._rate.timeout * 1e9)
        self._watchdog.reset()

    def _on_silence(self) -> None:
        self._watchdog.cancel()
        self._publish_all([], [])

    def _publish_all(self, hands: list[Hand], regions: list[Region]) -> None:
        stamp, self._has_hands = seconds(self._header.stamp), bool(hands)
        for topic, message in self._outputs.messages(self._header, stamp, hands, self._watcher.update(hands, stamp)):
            self.publish(self._topics[topic], message)
        if self._is_wanted("cloud"):
            self.publish(self._topics["cloud"], cloud_message(self._header, hands, regions))
