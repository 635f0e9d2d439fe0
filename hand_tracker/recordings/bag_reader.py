"""Reads frames from a bag as the segmentation node would receive them."""

import logging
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
    """A `calibration` file takes the place of the depth's `CameraInfo`."""
    reader = _BagReader(bag, calibration, named)
    count = bag.topics(IMAGE, COMPRESSED_IMAGE)[reader.depth]
    rate = (count - 1) / bag.duration_s if count > 1 and bag.duration_s > 0 else DEFAULT_RATE_HZ
    return Recording(reader.frames(), count, rate, reader.depth)


class _BagReader:
    def __init__(self, bag: Bag, calibration: str | Path | None, named: Topics) -> None:
        self._bag = bag
        self._problems: dict[str, int] = {}
        self._assembler = assembler = FrameAssembler(named.color_extrinsics, named.fixed_frame, self._report)
        images = {topic: bag.first(topic) for topic in bag.topics(IMAGE, COMPRESSED_IMAGE)}
        # Read ahead, so that depth recorded before the first calibration is tracked too.
        infos = {topic: bag.first(topic) for topic in bag.topics(CAMERA_INFO)}
        self.depth = choose_depth(images, named.depth)
        self._info = self._color_info = None
        assembler.depth.rectified = is_rectified(self.depth)
        if calibration:
            assembler.depth.fixed = Camera.from_yaml(calibration, assembler.depth.rectified)
        else:
            self._info = choose_info(infos, named.info, self.depth, images[self.depth])
            assembler.depth.info = infos[self._info]
        depth_frame = frame_name(images[self.depth], assembler.depth.info)
        self._color = choose_color(images, named.color, depth_frame, bool(named.color_extrinsics or bag.topics(TF)))
        if self._color:
            self._color_info = choose_color_info(infos, named.color_info, self._color, images[self._color])
            assembler.color.info = infos.get(self._color_info or "")
            assembler.color.rectified = is_rectified(self._color)
        if named.fixed_frame and not bag.topics(TF):
            raise HandTrackerError(f"{bag.path} has no TF: record /tf and /tf_static, or leave --fixed-frame out")
        unregistered = self._color and frame_name(images[self._color]) != depth_frame
        self._transforms = list(bag.topics(TF)) if named.fixed_frame or unregistered else []

    def frames(self) -> Iterator[Frame]:
        """When the image size changes, a depth image may come just before its calibration, and then waits for it."""
        chosen = (self.depth, self._info, self._color, self._color_info, *self._transforms)
        waiting = None
        for topic, message in self._bag.messages([name for name in chosen if name]):
            if topic != self.depth:
                self._take(topic, message)
            if waiting and topic in (self.depth, self._info):
                yield self._frame(waiting)
                waiting = None
            if topic == self.depth:
                try:
                    yield self._frame(message)
                except UncalibratedError:
                    waiting = message
        if waiting:
            yield self._frame(waiting)

    def _take(self, topic: str, message: Any) -> None:
        if topic == self._info:
            self._assembler.depth.info = message
        if topic == self._color_info:
            self._assembler.color.info = message
        if topic == self._color:
            self._assembler.colors.add(message)
        if topic in self._transforms:
            self._assembler.transforms.add(message, static=topic.endswith("_static"))

    def _frame(self, image: Any) -> Frame:
        try:
            return self._assembler.frame(image)
        except UncalibratedError as error:
            raise UncalibratedError(f"{self.depth}: {error}; give its own with --calibration or --info-topic") from None
        except HandTrackerError as error:
            raise HandTrackerError(f"{self.depth}: {error}") from error

    def _report(self, subject: str, text: str) -> None:
        self._problems[subject] = self._problems.get(subject, 0) + 1
        if self._problems[subject] == min(_PATIENCE_FRAMES, self._bag.topics(IMAGE, COMPRESSED_IMAGE)[self.depth]):
            logging.getLogger(__name__).warning("%s", text)
