"""Reads frames from a bag as the segmentation node would receive them."""

import logging
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from hand_tracker.camera import Camera
from hand_tracker.errors import HandTrackerError
from hand_tracker.frame import Frame
from hand_tracker.messages.assembly import FrameAssembler, UncalibratedError
from hand_tracker.messages.decoding import frame_name
from hand_tracker.messages.topic_names import is_rectified
from hand_tracker.recordings.bag import Bag
from hand_tracker.recordings.bag_topics import choose_color, choose_color_info, choose_depth, choose_info
from hand_tracker.recordings.bag_types import CAMERA_INFO, COMPRESSED_IMAGE, IMAGE, TF
from hand_tracker.recordings.recording import DEFAULT_RATE_HZ, Recording

_PATIENCE_FRAMES = 10
"""A recording may begin before TF does, so a problem must outlast these to be worth a warning."""


@dataclass(frozen=True)
class Topics:
    """What to read from a bag. None leaves the choice of a topic to the reader; an empty `color` asks for none."""

    depth: str | None = None
    info: str | None = None
    color: str | None = None
    color_info: str | None = None
    color_extrinsics: str = ""
    fixed_frame: str = ""


def read_bag(bag: Bag, calibration: str | Path | None, named: Topics) -> Recording:
    """Opens a bag's frames. A `calibration` file takes the place of the depth's `CameraInfo`."""
    reader = _BagReader(bag, calibration, named)
    count = bag.topics(IMAGE, COMPRESSED_IMAGE)[reader.depth_topic]
    rate = DEFAULT_RATE_HZ
    if count > 1 and bag.duration_s > 0:
        rate = (count - 1) / bag.duration_s
    return Recording(reader.frames(), count, rate, reader.depth_topic)


class _BagReader:
    """Chooses a bag's topics, and feeds their messages to a `FrameAssembler`."""

    def __init__(self, bag: Bag, calibration: str | Path | None, named: Topics) -> None:
        self._bag = bag
        self._problem_counts: Counter[str] = Counter()
        self._assembler = FrameAssembler(named.color_extrinsics, named.fixed_frame, self._report)
        images = {topic: bag.first(topic) for topic in bag.topics(IMAGE, COMPRESSED_IMAGE)}
        # Read ahead, so that depth recorded before the first calibration is tracked too.
        infos = {topic: bag.first(topic) for topic in bag.topics(CAMERA_INFO)}
        tf_topics = list(bag.topics(TF))

        self.depth_topic = choose_depth(images, named.depth)
        depth_image = images[self.depth_topic]
        depth_calibration = self._assembler.depth
        depth_calibration.rectified = is_rectified(self.depth_topic)
        self._info_topic = None
        if calibration:
            depth_calibration.fixed = Camera.from_yaml(calibration, depth_calibration.rectified)
        else:
            self._info_topic = choose_info(infos, named.info, self.depth_topic, depth_image)
            depth_calibration.info = infos[self._info_topic]
        depth_frame = frame_name(depth_image, depth_calibration.info)

        has_extrinsics = bool(named.color_extrinsics or tf_topics)
        self._color_topic = choose_color(images, named.color, depth_frame, has_extrinsics)
        self._color_info_topic = None
        color_is_unregistered = False
        if self._color_topic:
            color_image = images[self._color_topic]
            self._color_info_topic = choose_color_info(infos, named.color_info, self._color_topic, color_image)
            if self._color_info_topic:
                self._assembler.color.info = infos[self._color_info_topic]
            self._assembler.color.rectified = is_rectified(self._color_topic)
            color_is_unregistered = frame_name(color_image) != depth_frame

        if named.fixed_frame and not tf_topics:
            raise HandTrackerError(f"{bag.path} has no TF: record /tf and /tf_static, or leave --fixed-frame out")
        self._tf_topics = tf_topics if named.fixed_frame or color_is_unregistered else []

    def frames(self) -> Iterator[Frame]:
        """Yields a frame for each depth image.

        When the image size changes, a depth image may come just before its calibration, and then waits for it.
        """
        chosen = (self.depth_topic, self._info_topic, self._color_topic, self._color_info_topic, *self._tf_topics)
        waiting = None
        for topic, message in self._bag.messages([name for name in chosen if name]):
            if topic != self.depth_topic:
                self._take(topic, message)
            if waiting and topic in (self.depth_topic, self._info_topic):
                yield self._frame(waiting)
                waiting = None
            if topic == self.depth_topic:
                try:
                    yield self._frame(message)
                except UncalibratedError:
                    waiting = message
        if waiting:
            yield self._frame(waiting)

    def _take(self, topic: str, message: Any) -> None:
        """Hands the assembler a message that is not a depth image."""
        if topic == self._info_topic:
            self._assembler.depth.info = message
        if topic == self._color_info_topic:
            self._assembler.color.info = message
        if topic == self._color_topic:
            self._assembler.colors.add(message)
        if topic in self._tf_topics:
            self._assembler.transforms.add(message, static=topic.endswith("_static"))

    def _frame(self, image: Any) -> Frame:
        try:
            return self._assembler.frame(image)
        except UncalibratedError as error:
            raise UncalibratedError(
                f"{self.depth_topic}: {error}; give its own with --calibration or --info-topic"
            ) from None
        except HandTrackerError as error:
            raise HandTrackerError(f"{self.depth_topic}: {error}") from error

    def _report(self, subject: str, text: str) -> None:
        """Warns once about each subject: when it has outlasted the patience, or affected all of a shorter bag."""
        self._problem_counts[subject] += 1
        frame_count = self._bag.topics(IMAGE, COMPRESSED_IMAGE)[self.depth_topic]
        if self._problem_counts[subject] == min(_PATIENCE_FRAMES, frame_count):
            logging.getLogger(__name__).warning("%s", text)
