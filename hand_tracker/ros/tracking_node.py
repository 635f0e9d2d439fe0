"""Joint proposals in, skeletons and markers out."""

import time
from collections.abc import Mapping
from typing import Any

from std_msgs.msg import Header
from visualization_msgs.msg import MarkerArray

from hand_tracker.msg import HandProposalsArray, HandSkeleton, HandSkeletonArray
from hand_tracker.recordings.messages import seconds
from hand_tracker.ros.frame_rate import FrameRate
from hand_tracker.ros.internal_messages import proposals_from_message
from hand_tracker.ros.markers import MarkerPainter
from hand_tracker.ros.selection import HandSelector
from hand_tracker.ros.skeletons import hand_to_message, is_publishable
from hand_tracker.ros.stage_node import StageNode
from hand_tracker.tracking.tracker import SkeletonTracker

OUTPUT_QUEUE = 10


class TrackingNode(StageNode):
    """Runs `SkeletonTracker`, and tells subscribers when its input stops."""

    def __init__(self, overrides: Mapping[str, Any]) -> None:
        super().__init__("tracking", overrides)
        self._tracker = SkeletonTracker(self.settings)
        self._selector = HandSelector(self.options["side"])
        self._painter = MarkerPainter()
        self._rate = FrameRate()
        self._header = Header()
        self._skeleton = self.create_publisher(HandSkeleton, "skeleton", OUTPUT_QUEUE)
        self._hands = self.create_publisher(HandSkeletonArray, "hands", OUTPUT_QUEUE)
        self._markers = self.create_publisher(MarkerArray, "markers", OUTPUT_QUEUE)
        self._watchdog = self.add_steady_timer(self._rate.timeout, self._on_silence)
        self._watchdog.cancel()
        self.add_input(HandProposalsArray, "proposals", self._on_proposals)

    def _on_proposals(self, message: HandProposalsArray) -> None:
        self._rate.record(time.monotonic())
        stamp = seconds(message.header.stamp)
        tracked = self._tracker.update([proposals_from_message(p) for p in message.proposals], stamp)
        hands = [hand for hand in tracked if is_publishable(hand)]
        if len(hands) < len(tracked):
            self.warn_once("withholding a hand that has no valid pose: please report this, with a bag if you can")
        self._header = message.header
        skeletons = [hand_to_message(hand, message.header) for hand in hands]
        chosen = self._selector.select(hands, stamp)
        if chosen is not None:
            self.publish(self._skeleton, skeletons[chosen])
        self._publish_all(skeletons)
        self._watchdog.timer_period_ns = round(self._rate.timeout * 1e9)
        self._watchdog.reset()

    def _on_silence(self) -> None:
        self._watchdog.cancel()
        self._publish_all([])

    def _publish_all(self, skeletons: list[HandSkeleton]) -> None:
        self.publish(self._hands, HandSkeletonArray(header=self._header, hands=skeletons))
        if self._markers.get_subscription_count():
            markers = self._painter.update(self._header, skeletons)
            if markers.markers:
                self.publish(self._markers, markers)
