"""A live camera as frames, or the reason why there are none."""

import math
import time
from collections.abc import Callable, Mapping
from functools import cache, partial
from typing import Any

from rclpy.exceptions import NameValidationException
from rclpy.expand_topic_name import expand_topic_name
from rclpy.node import Node
from sensor_msgs.msg import CameraInfo, CompressedImage, Image
from tf2_msgs.msg import TFMessage

from hand_tracker.camera import Camera
from hand_tracker.clock import LONGEST_GAP
from hand_tracker.errors import HandTrackerError
from hand_tracker.recordings.assembly import FrameAssembler, UncalibratedError
from hand_tracker.recordings.compressed import compile_decoder
from hand_tracker.recordings.frame import Frame
from hand_tracker.recordings.topic_names import is_rectified
from hand_tracker.recordings.transforms import STATIC_TF_TOPIC, TF_TOPIC
from hand_tracker.ros.cameras import calibration_topics, depth_streams, image_topics, presets_among
from hand_tracker.ros.inputs import Input
from hand_tracker.ros.publishing import LATCHED
from hand_tracker.ros.troubles import PATIENCE_SECONDS, Troubles
from hand_tracker.units import unit_problem

_IMAGES = (Image, CompressedImage)
_TF_QUEUE = 100


def seen_images(node: Node) -> list[str]:
    """The image topics that have a publisher, other than our own."""
    kinds = {f"sensor_msgs/msg/{kind.__name__}" for kind in _IMAGES}
    names = (name for name, types in node.get_topic_names_and_types() if kinds.intersection(types))
    return sorted(name for name in names if node.count_publishers(name) and not name.endswith("/debug_image"))


def with_seen_images(node: Node, text: str) -> str:
    """The text of a trouble, and what there is to choose from."""
    return f"{text} (image topics seen: {', '.join(seen_images(node)) or 'none'})"


class CameraFeed:
    """`options` are segmentation_node's parameters. Call `poll` several times a second."""

    def __init__(
        self, node: Node, options: Mapping[str, Any], troubles: Troubles, on_frame: Callable[[Frame], None]
    ) -> None:
        self._node, self._options, self._troubles, self._on_frame = node, options, troubles, on_frame
        self._assembler = FrameAssembler(
            options["color_extrinsics"],
            options["fixed_frame"],
            lambda _, text: troubles.note(text, patience=PATIENCE_SECONDS),
        )
        depth, color = map(self._expand, image_topics(options))
        self._streams = depth_streams(depth, self._expand(options["camera_info_topic"]), node.resolve_topic_name)
        self._files = {
            topic: Camera.from_yaml(options["calibration"], is_rectified(topic))
            for topic in (self._streams if options["calibration"] else ())
        }
        self.inputs = [Input(node, _IMAGES, topic, partial(self._on_depth, topic)) for topic in self._streams]
        self._color_infos: list[str] = []
        if color:
            named = self._expand(options["color_info_topic"])
            self._color_infos = calibration_topics(color, named, node.resolve_topic_name)
            self._assembler.color.rectified = is_rectified(node.resolve_topic_name(color))
            self.inputs.append(Input(node, _IMAGES, color, self._assembler.colors.add))
        infos = set(self._color_infos).union(*self._streams.values())
        # Calibrations connect first, so that the first image seldom has to wait for one.
        self.inputs[:0] = [Input(node, [CameraInfo], topic, partial(self._on_info, topic)) for topic in infos]
        self._infos: dict[str, CameraInfo] = {}
        self._listen_to_tf = cache(self._subscribe_to_tf)
        if color or options["fixed_frame"]:
            self._listen_to_tf(static=True)
        self.topic = ""
        """Where the latest depth image came from."""
        self._newest: Any = None
        self._heard_at = math.inf
        self._assemble_soon = node.create_guard_condition(self._assemble)
        compile_decoder()

    def poll(self) -> None:
        """Connects to publishers that have appeared or changed, and notices silence."""
        if self._assembler.needs_transforms:
            self._listen_to_tf(static=False)
        for topic in self.inputs:
            topic.connect()
        self._heard_at = min(self._heard_at, time.monotonic())
        if time.monotonic() - self._heard_at > PATIENCE_SECONDS:
            self._troubles.note(f"no depth on {' or '.join(self._streams)}: {self._cure_for_silence()}", blocking=True)

    def _cure_for_silence(self) -> str:
        seen = seen_images(self._node)
        if not any(topic in seen for topic in self._streams) and (presets := presets_among(seen)):
            return f"set camera:={' or '.join(presets)}"
        return "start the camera, or set camera or depth_topic"

    def _expand(self, topic: str) -> str:
        try:
            full: str = topic and expand_topic_name(topic, self._node.get_name(), self._node.get_namespace())
            if full:
                self._node.resolve_topic_name(full)
        except (NameValidationException, RuntimeError, ValueError) as error:
            raise HandTrackerError(
                f"{topic!r} is not a topic name: use letters, digits and underscores between single slashes"
            ) from error
        return full

    def _subscribe_to_tf(self, static: bool) -> None:
        topic, qos = (STATIC_TF_TOPIC, LATCHED) if static else (TF_TOPIC, _TF_QUEUE)
        self._node.create_subscription(TFMessage, topic, lambda tf: self._assembler.transforms.add(tf, static), qos)

    def _on_depth(self, topic: str, image: Any) -> None:
        self.topic, self._newest, self._heard_at = topic, image, time.monotonic()
        # Put off by one turn of the executor, so that colour and calibration that are already waiting are read first.
        self._assemble_soon.trigger()

    def _on_info(self, topic: str, info: CameraInfo) -> None:
        self._infos[topic] = info
        # An image may overtake its calibration, at the start and when its size changes.
        if self._newest is not None and time.monotonic() - self._heard_at < LONGEST_GAP:
            self._assemble_soon.trigger()

    def _assemble(self) -> None:
        image, self._newest = self._newest, None
        if image is None:
            return
        assembler, topic = self._assembler, self.topic
        heard = [name for name in self._streams[topic] if name in self._infos]
        assembler.depth.info = self._infos[heard[0]] if heard else None
        assembler.depth.rectified, assembler.depth.fixed = is_rectified(topic), self._files.get(topic)
        assembler.color.info = next((self._infos[name] for name in self._color_infos if name in self._infos), None)
        try:
            frame = assembler.frame(image)
            if problem := unit_problem(frame.depth, self._options["depth_unit"]):
                self._troubles.note(f"the depth on {topic} {problem}", blocking=True)
            self._on_frame(frame)
        except UncalibratedError as error:
            self._newest = image
            source = self._options["calibration"] or " or ".join(heard[:1] or self._streams[topic])
            self._troubles.note(
                f"skipping depth on {topic}, given {source}: {error}; set camera_info_topic, or calibration to a file",
                blocking=True,
                patience=PATIENCE_SECONDS / 2,
            )
        except HandTrackerError as error:
            self._troubles.note(f"skipping depth on {topic}: {error}", blocking=True)
