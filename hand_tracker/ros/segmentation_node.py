"""Depth images in, hand regions out."""

import math
import time
from collections.abc import Mapping
from functools import partial
from typing import Any

from sensor_msgs.msg import CameraInfo, Image

from hand_tracker.msg import HandRegionArray
from hand_tracker.recordings.messages import camera_from_info, depth_from_image, is_rectified, seconds
from hand_tracker.recordings.pairing import ColorPairing
from hand_tracker.ros.cameras import camera_topics
from hand_tracker.ros.internal_messages import region_to_message
from hand_tracker.ros.parameters import READY
from hand_tracker.ros.stage_node import GRAPH_POLL_SECONDS, StageNode
from hand_tracker.segmentation.segmenter import Segmenter

PATIENCE_SECONDS = 3.0
PATIENCE_POLLS = round(PATIENCE_SECONDS / GRAPH_POLL_SECONDS)


class SegmentationNode(StageNode):
    """Runs `Segmenter`, and says why whenever it has nothing to run it on."""

    def __init__(self, overrides: Mapping[str, Any]) -> None:
        super().__init__("segmentation", overrides)
        topics = camera_topics(self.options)
        self._streams = topics.depth_streams()
        self._infos: dict[str, CameraInfo] = {}
        self._colors = ColorPairing()
        self._names: dict[str, str] = {}
        for topic in self._streams:
            self._names[topic] = self.add_input(Image, topic, partial(self._on_depth, topic)).name
        for topic in {info for infos in self._streams.values() for info in infos}:
            self._names[topic] = self.add_input(CameraInfo, topic, partial(self._on_info, topic)).name
        if topics.color:
            self.add_input(Image, topics.color, self._colors.add)
        self._segmenter = Segmenter(self.settings)
        self._output = self.create_publisher(HandRegionArray, "regions", 1)
        self._newest: tuple[str, Image] | None = None
        self._segment_soon = self.create_guard_condition(self.guarded(self._segment))
        self._quiet_polls = 0
        self._first_depth_at = math.inf

    def is_heard(self) -> bool:
        return bool(self._output.get_subscription_count())

    def _on_depth(self, topic: str, image: Image) -> None:
        # Put off by one turn of the executor, so that colour and calibration that are already waiting are read first.
        self._newest = topic, image
        self._segment_soon.trigger()
        if self._quiet_polls >= PATIENCE_POLLS:
            self.get_logger().info(f"depth is arriving on {self._names[topic]}")
        self._quiet_polls = 0
        self._first_depth_at = min(self._first_depth_at, time.monotonic())

    def _on_info(self, topic: str, info: CameraInfo) -> None:
        if topic not in self._infos:
            self._segment_soon.trigger()  # The first image may have overtaken its calibration.
        self._infos[topic] = info

    def _segment(self) -> None:
        if self._newest is None:
            return
        topic, image = self._newest
        info = next((self._infos[name] for name in self._streams[topic] if name in self._infos), None)
        if info is None:
            if time.monotonic() - self._first_depth_at > PATIENCE_SECONDS:
                expected = " or ".join(self._names[name] for name in self._streams[topic])
                self.warn_once(f"depth arrives, but no calibration on {expected}: set camera_info_topic")
            return
        self._newest = None
        camera = camera_from_info(info, is_rectified(self._names[topic]))
        stamp = seconds(image.header.stamp)
        regions = self._segmenter.update(depth_from_image(image), camera, stamp, self._colors.match(image))
        self.publish(
            self._output, HandRegionArray(header=image.header, regions=[region_to_message(r) for r in regions])
        )

    def follow_graph(self) -> None:
        was_listening = self.listening
        super().follow_graph()
        if self.listening and not was_listening:
            self.get_logger().info(READY)
            self._quiet_polls = 0
        self._quiet_polls += 1
        if self._quiet_polls == PATIENCE_POLLS:
            self._explain_silence()

    def _explain_silence(self) -> None:
        if not self.listening:
            self.get_logger().info("waiting for pose_node and tracking_node, whose first start takes a while")
            return
        expected = " or ".join(self._names[topic] for topic in self._streams)
        images = [name for name, types in self.get_topic_names_and_types() if "sensor_msgs/msg/Image" in types]
        seen = ", ".join(sorted(name for name in images if self.count_publishers(name))) or "none"
        self.get_logger().warning(
            f"no depth on {expected} (image topics seen: {seen}): start the camera, or set camera or depth_topic"
        )
