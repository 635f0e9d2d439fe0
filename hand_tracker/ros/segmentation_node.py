"""Depth images in, hand regions out."""

import math
import time
from typing import Any

from std_msgs.msg import Header
from std_srvs.srv import Trigger

from hand_tracker.motion import CameraMotion
from hand_tracker.msg import HandRegionArray
from hand_tracker.recordings.frame import Frame
from hand_tracker.ros.debug_view import DebugView
from hand_tracker.ros.feed import CameraFeed, with_seen_images
from hand_tracker.ros.internal_messages import region_to_message
from hand_tracker.ros.parameters import READY
from hand_tracker.ros.stage_node import StageNode
from hand_tracker.ros.troubles import PATIENCE_SECONDS, Trouble
from hand_tracker.segmentation.segmenter import Segmenter


class SegmentationNode(StageNode):
    """Runs `Segmenter`, and says why whenever it has nothing to run it on."""

    stage = "segmentation"

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self._feed = CameraFeed(self, self.options, self.troubles, self._on_frame)
        self._segmenter, self._motion = Segmenter(self.settings), CameraMotion()
        self._view = DebugView(self)
        self._frame_at, self._has_had_color = -math.inf, False
        self._output = self.create_publisher(HandRegionArray, "regions", 1)
        self.create_service(Trigger, "reset", self._on_reset)

    def is_heard(self) -> bool:
        return bool(self._output.get_subscription_count())

    def say(self, trouble: Trouble) -> None:
        self.get_logger().warning(with_seen_images(self, trouble.text) if trouble.blocking else trouble.text)

    def follow_graph(self) -> None:
        was_listening = self.listening
        super().follow_graph()
        if self.listening and not was_listening:
            self.get_logger().info(READY)
        if not self.is_heard():
            text = "waiting for pose_node and tracking_node: start them, and allow a minute for their first start"
            self.troubles.note(text, patience=PATIENCE_SECONDS)
        if self.listening:
            self._feed.poll()
            self._view.poll()

    def _on_frame(self, frame: Frame) -> None:
        header, pose = Header(stamp=frame.header.stamp, frame_id=frame.frame_id), frame.camera_to_world
        self.meter.count_stamp(frame.stamp)
        with self.metered(header):
            regions = self._segmenter.update(
                frame.depth, frame.camera, frame.stamp, frame.color, self._motion.step(pose)
            )
            message = HandRegionArray(
                header=header,
                sequence=self.sequence,
                camera_to_world=[] if pose is None else pose.ravel().tolist(),
                regions=[region_to_message(region) for region in regions],
            )
            self.publish(self._output, message)
        self._view.remember(frame, regions)
        if time.monotonic() - self._frame_at > PATIENCE_SECONDS:
            self.get_logger().info(
                f"{frame.camera.width}x{frame.camera.height} depth is arriving on {self._feed.topic}"
            )
        self._frame_at = time.monotonic()
        if frame.color is not None and not self._has_had_color:
            self._has_had_color = True
            self.get_logger().info("colour helps to choose among regions")

    def _on_reset(self, _request: Any, response: Any) -> Any:
        self._segmenter.reset()
        response.success, response.message = True, "the next frame starts afresh"
        return response
