"""A live camera as frames, or the reason why there are none."""

import math
import time
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from rclpy.exceptions import NameValidationException
from rclpy.expand_topic_name import expand_topic_name
from rclpy.node import Node
from sensor_msgs.msg import CameraInfo, CompressedImage, Image
from tf2_msgs.msg import TFMessage

from hand_tracker._util.clock import LONGEST_GAP
from hand_tracker._util.units import unit_problem
from hand_tracker.camera import Camera
from hand_tracker.errors import HandTrackerError
from hand_tracker.frame import Frame
from hand_tracker.messages.assembly import FrameAssembler, UncalibratedError
from hand_tracker.messages.compressed import compile_decoder
from hand_tracker.messages.decoding import seconds
from hand_tracker.messages.topic_names import is_rectified
from hand_tracker.messages.transforms import STATIC_TF_TOPIC, TF_TOPIC
from hand_tracker.ros.camera_faults import MixedCameras, is_repeat
from hand_tracker.ros.cameras import calibration_topics, depth_streams, image_topics, presets_among
from hand_tracker.ros.color_input import ColorInput
from hand_tracker.ros.dds import ENOUGH_BUFFER_BYTES, RAISE_THE_BUFFER, receive_buffer_bytes
from hand_tracker.ros.frame_loss import FrameLoss
from hand_tracker.ros.inputs import Input
from hand_tracker.ros.publishing import LATCHED
from hand_tracker.ros.troubles import PATIENCE_SECONDS, Troubles

_IMAGES = (Image, CompressedImage)
_TF_QUEUE = 100  # Messages.
_TOLERATED_LOSS = 0.1  # The share of depth images that may go missing without a word.


def image_topics_in_graph(node: Node) -> list[str]:
    """Returns the image topics that have a publisher, other than our own."""
    image_types = {f"sensor_msgs/msg/{kind.__name__}" for kind in _IMAGES}
    topics = []
    for topic, types in node.get_topic_names_and_types():
        if image_types.intersection(types) and node.count_publishers(topic) and not topic.endswith("/debug_image"):
            topics.append(topic)
    return sorted(topics)


def with_image_topics(node: Node, text: str) -> str:
    """Returns the text of a trouble, followed by the image topics that there are to choose from."""
    seen = ", ".join(image_topics_in_graph(node)) or "none"
    return f"{text} (image topics seen: {seen})"


class CameraFeed:
    """Subscribes to a camera, passes its frames to `on_frame`, and notes in `troubles` what is wrong with it.

    `options` are segmentation_node's parameters. Call `poll` several times a second.
    """

    def __init__(
        self, node: Node, options: Mapping[str, Any], troubles: Troubles, on_frame: Callable[[Frame], None]
    ) -> None:
        self._node = node
        self._options = options
        self._troubles = troubles
        self._on_frame = on_frame
        self._assembler = FrameAssembler(options["color_extrinsics"], options["fixed_frame"], self._on_left_out)

        depth, color = image_topics(options)
        depth = self._expand(depth)
        color = self._expand(color)
        self._streams = depth_streams(depth, self._expand(options["camera_info_topic"]), node.resolve_topic_name)
        """Each topic that may carry the depth, with those that may carry its calibration."""
        self._cameras_from_file: dict[str, Camera] = {}
        if options["calibration"]:
            for topic in self._streams:
                self._cameras_from_file[topic] = Camera.from_yaml(options["calibration"], is_rectified(topic))
        self._depth_inputs = [Input(node, _IMAGES, topic, partial(self._on_depth, topic)) for topic in self._streams]

        self._color_info_topics: list[str] = []
        if color:
            named = self._expand(options["color_info_topic"])
            self._color_info_topics = calibration_topics(color, named, node.resolve_topic_name)
            self._assembler.color.rectified = is_rectified(node.resolve_topic_name(color))
        self.color = ColorInput(node, color, troubles, self._assembler.colors.add)

        info_topics = set(self._color_info_topics).union(*self._streams.values())
        self._info_inputs = [Input(node, [CameraInfo], topic, partial(self._on_info, topic)) for topic in info_topics]
        self._infos: dict[str, CameraInfo] = {}
        """The latest on each topic."""

        self._listens_to_moving_tf = False
        if color or options["fixed_frame"]:
            self._subscribe_to_tf(STATIC_TF_TOPIC, LATCHED, static=True)

        self.topic = ""
        """Where the latest depth image came from."""
        self._pending_image: Any = None
        """The newest depth image, until it has been made into a frame."""
        self._heard_at = math.inf
        self._info_heard_at = -math.inf
        self._last_frame: Frame | None = None
        self._fresh_frame_at = math.inf
        self._mixed = MixedCameras()
        self.loss = FrameLoss()
        self._assemble_soon = node.create_guard_condition(self._assemble)
        compile_decoder()

    @property
    def is_best_effort(self) -> bool:
        return any(topic.is_best_effort for topic in self._depth_inputs)

    def poll(self) -> None:
        """Connects to publishers that have appeared or changed, and notices silence and missing images."""
        if self._assembler.needs_transforms and not self._listens_to_moving_tf:
            self._subscribe_to_tf(TF_TOPIC, _TF_QUEUE, static=False)
            self._listens_to_moving_tf = True
        # Depth connects last, so that its first image seldom lacks what goes with it.
        for topic in self._info_inputs:
            topic.connect()
        self.color.poll()
        for topic in self._depth_inputs:
            topic.connect()
        self._heard_at = min(self._heard_at, time.monotonic())  # Before any image, silence counts from the first poll.
        if time.monotonic() - self._heard_at > PATIENCE_SECONDS:
            self._troubles.note(f"no depth on {' or '.join(self._streams)}: {self._cure_for_silence()}", blocking=True)
        elif self.loss.share > _TOLERATED_LOSS:
            self._on_loss()

    def _cure_for_silence(self) -> str:
        seen = image_topics_in_graph(self._node)
        is_advertised = any(topic in seen for topic in self._streams)
        if is_advertised and time.monotonic() - self._info_heard_at < LONGEST_GAP:
            if self.color.is_coming:
                self.color.make_way_for_depth()
            return f"its calibration is arriving, so check that the driver sends images; if it does, {_cure_for_loss()}"
        presets = presets_among(seen)
        if presets and not is_advertised:
            return f"set camera:={' or '.join(presets)}"
        return "start the camera, or set camera or depth_topic"

    def _on_loss(self) -> None:
        text = f"{self.loss.share:.0%} of the depth images on {self.topic} are going missing"
        if self.color.is_coming:
            self.color.make_way_for_depth()
            self.loss.start_afresh()
            text += ", so colour is paused for a minute"
        self._troubles.note(f"{text}: {_cure_for_loss()}")

    def _on_left_out(self, subject: str, text: str) -> None:
        if subject == "color":
            self.color.note_problem(text)
        else:
            self._troubles.note(text, patience=PATIENCE_SECONDS)

    def _expand(self, topic: str) -> str:
        """Returns the topic's absolute name, before any remapping. An empty name stays empty."""
        if not topic:
            return ""
        try:
            full: str = expand_topic_name(topic, self._node.get_name(), self._node.get_namespace())
            self._node.resolve_topic_name(full)  # Only to have the name checked.
        except (NameValidationException, RuntimeError, ValueError) as error:
            raise HandTrackerError(
                f"{topic!r} is not a topic name: use letters, digits and underscores between single slashes"
            ) from error
        return full

    def _subscribe_to_tf(self, topic: str, qos: Any, static: bool) -> None:
        self._node.create_subscription(TFMessage, topic, lambda tf: self._assembler.transforms.add(tf, static), qos)

    def _on_depth(self, topic: str, image: Any) -> None:
        self.topic = topic
        self._pending_image = image
        self._heard_at = time.monotonic()
        self.loss.count_image(seconds(image.header.stamp))
        # Put off by one turn of the executor, so that colour and calibration that are already waiting are read first.
        self._assemble_soon.trigger()

    def _on_info(self, topic: str, info: CameraInfo) -> None:
        self._infos[topic] = info
        if any(topic == self._info_topic(stream) for stream in self._streams):
            self._info_heard_at = time.monotonic()
            self.loss.count_calibration()
        # An image may overtake its calibration, at the start and when its size changes.
        if self._pending_image is not None and time.monotonic() - self._heard_at < LONGEST_GAP:
            self._assemble_soon.trigger()

    def _info_topic(self, depth_topic: str) -> str:
        """Returns the best of this stream's calibration topics that has been heard; empty if none has."""
        return self._first_heard(self._streams[depth_topic])

    def _first_heard(self, info_topics: list[str]) -> str:
        for topic in info_topics:
            if topic in self._infos:
                return topic
        return ""

    def _update_calibrations(self, depth_topic: str) -> None:
        """Gives the assembler the latest calibrations of this depth stream and of the colour."""
        self._assembler.depth.info = self._infos.get(self._info_topic(depth_topic))
        self._assembler.depth.rectified = is_rectified(depth_topic)
        self._assembler.depth.fixed = self._cameras_from_file.get(depth_topic)
        self._assembler.color.info = self._infos.get(self._first_heard(self._color_info_topics))

    def _assemble(self) -> None:
        """Makes a frame of the pending depth image, checks it and passes it on."""
        image = self._pending_image
        if image is None:
            return
        self._pending_image = None
        topic = self.topic
        self._update_calibrations(topic)
        try:
            frame = self._assembler.frame(image)
            problem = unit_problem(frame.depth, self._options["depth_unit"])
            if problem:
                self._troubles.note(f"the depth on {topic} {problem}", blocking=True)
            if frame.color is not None:
                self.color.note_usable()
            if self._is_from_one_camera(frame) and self._is_fresh(frame):
                self._on_frame(frame)
        except UncalibratedError as error:
            self._pending_image = image  # It is tried again when a calibration comes.
            source = self._options["calibration"] or self._info_topic(topic) or " or ".join(self._streams[topic])
            self._troubles.note(
                f"skipping depth on {topic}, given {source}: {error}; set camera_info_topic, or calibration to a file",
                blocking=True,
                patience=PATIENCE_SECONDS / 2,
            )
        except HandTrackerError as error:
            self._troubles.note(f"skipping depth on {topic}: {error}", blocking=True)

    def _is_from_one_camera(self, frame: Frame) -> bool:
        now = time.monotonic()
        publishers = sum(self._node.count_publishers(topic) for topic in self._streams)
        self._mixed.add(frame, publishers, now)
        if self._mixed.is_mixed(now):
            self._troubles.note(
                f"two cameras are publishing on {' or '.join(self._streams)}, so no hand is tracked: "
                "stop one, or give each driver a namespace of its own",
                blocking=True,
            )
            return False
        return not self._mixed.is_doubtful(now)

    def _is_fresh(self, frame: Frame) -> bool:
        """Returns False for a repeated frame, so that the hands are withdrawn as if the camera had stopped."""
        if not is_repeat(frame, self._last_frame):
            self._last_frame = frame
            self._fresh_frame_at = time.monotonic()
            return True
        if time.monotonic() - self._fresh_frame_at > LONGEST_GAP:
            self._troubles.note(
                f"the camera on {self.topic} is frozen, and repeats one image with its stamp: restart its driver",
                blocking=True,
            )
        return False


def _cure_for_loss() -> str:
    buffer_bytes = receive_buffer_bytes()
    if buffer_bytes is not None and buffer_bytes < ENOUGH_BUFFER_BYTES:
        return f"the kernel's receive buffer is only {buffer_bytes // 1024} KB, so {RAISE_THE_BUFFER}"
    return "lower the camera's rate or resolution, or the machine's load"
