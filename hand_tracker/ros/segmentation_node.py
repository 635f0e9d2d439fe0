"""Depth images in, hand regions out."""

import math
import time
from typing import Any

from std_msgs.msg import Header
from std_srvs.srv import Trigger

from hand_tracker._util.clock import FrameClock
from hand_tracker._util.motion import CameraMotion
from hand_tracker.frame import Frame
from hand_tracker.msg import HandRegionArray
from hand_tracker.ros.camera_faults import is_blind
from hand_tracker.ros.debug_view import DebugView
from hand_tracker.ros.feed import CameraFeed, with_image_topics
from hand_tracker.ros.internal_messages import region_to_message
from hand_tracker.ros.parameters import READY
from hand_tracker.ros.stage_node import StageNode
from hand_tracker.ros.troubles import PATIENCE_SECONDS, Trouble
from hand_tracker.ros.view_frame import ViewFrame
from hand_tracker.segmentation.segmenter import Segmenter


class SegmentationNode(StageNode):
    """Runs `Segmenter`, and says why whenever it has nothing to run it on."""

    stage = "segmentation"
    output_topic = "regions"

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self._feed = CameraFeed(self, self.options, self.troubles, self._on_frame)
        self._segmenter = Segmenter(self.settings)
        self._frame_clock = FrameClock()
        self._motion = CameraMotion()
        self._view = DebugView(self)
        self._view_frame = ViewFrame(self, self.options["view_frame"])
        self._frame_at = -math.inf
        self._has_had_color = False
        self._output = self.create_publisher(HandRegionArray, self.output_topic, 1)
        self.create_service(Trigger, "reset", self._on_reset)

    def has_subscriber(self) -> bool:
        return bool(self._output.get_subscription_count())

    def say(self, trouble: Trouble) -> None:
        self.get_logger().warning(with_image_topics(self, trouble.text) if trouble.blocking else trouble.text)

    def follow_graph(self) -> None:
        was_listening = self.listening
        super().follow_graph()
        if self.listening and not was_listening:
            self.get_logger().info(READY)
        if not self.has_subscriber():
            text = "waiting for pose_node and tracking_node: start them, and allow a minute for their first start"
            self.troubles.note(text, patience=PATIENCE_SECONDS)
        if self.listening:
            self._feed.poll()
            self._view.poll()

    def _on_frame(self, frame: Frame) -> None:
        if self.twins.must_stand_by:
            return
        header = Header(stamp=frame.header.stamp, frame_id=frame.frame_id)
        pose = frame.camera_to_world
        self.meter.dropped = self._feed.loss.missed
        with self.metered(header):
            frame_time = self._frame_clock.tick(frame.stamp)
            regions = self._segmenter.update(
                frame.depth, frame.camera, frame_time, frame.color, self._motion.step(pose)
            )
            message = HandRegionArray(
                header=header,
                sequence=self.sequence,
                epoch=frame_time.epoch,
                seconds=frame_time.seconds,
                camera_to_world=[] if pose is None else pose.ravel().tolist(),
                regions=[region_to_message(region) for region in regions],
            )
            self.publish(self._output, message)
        self._view.remember(frame, regions)
        self._view_frame.attach(header)
        if self._segmenter.can_use_color or self._view.is_watched:
            self._feed.color.note_need()
        self._report(frame, has_regions=bool(regions))

    def _report(self, frame: Frame, has_regions: bool) -> None:
        # A hand against a background that is out of range fills little of the image, and that is no fault.
        if not has_regions and is_blind(frame.depth, self.settings):
            self.troubles.note(
                f"the camera on {self._feed.topic} is blind, with almost no readings beyond min_distance: "
                "uncover it, or point it at something within its range",
                blocking=True,
                patience=PATIENCE_SECONDS / 2,
            )
        if time.monotonic() - self._frame_at > PATIENCE_SECONDS:
            self.get_logger().info(
                f"{frame.camera.width}x{frame.camera.height} depth is arriving on {self._feed.topic}"
            )
        self._frame_at = time.monotonic()
        if frame.color is not None and not self._has_had_color:
            self._has_had_color = True
            use = "read the hands" if self.settings.method == "fused" else "choose among regions"
            self.get_logger().info(f"colour helps to {use}")

    def _on_reset(self, _request: Any, response: Any) -> Any:
        self._frame_clock.reset()
        response.success = True
        response.message = "the next frame starts afresh"
        return response
