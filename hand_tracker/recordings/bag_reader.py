"""Reads frames from a ROS 2 bag as the segmentation node would receive them."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from hand_tracker.camera import Camera
from hand_tracker.recordings.bag import CAMERA_INFO, IMAGE, Bag
from hand_tracker.recordings.bag_topics import choose_color, choose_depth, choose_info
from hand_tracker.recordings.frame import DEFAULT_RATE_HZ, Frame, Recording
from hand_tracker.recordings.messages import camera_from_info, depth_from_image, is_rectified, seconds
from hand_tracker.recordings.pairing import ColorPairing


@dataclass(frozen=True)
class Topics:
    """Topic names. None leaves the choice to the reader; an empty `color` asks for depth alone."""

    depth: str | None = None
    info: str | None = None
    color: str | None = None


def read_bag(bag: Bag, calibration: str | Path | None, named: Topics) -> Recording:
    """A `calibration` file takes the place of the bag's `CameraInfo`."""
    image_counts = bag.topics(IMAGE)
    images = {topic: bag.first(topic) for topic in image_counts}
    depth_topic = choose_depth(images, named.depth)
    color_topic = choose_color(images, named.color, images[depth_topic])
    info_topic = None
    if calibration:
        camera = Camera.from_yaml(calibration, is_rectified(depth_topic))
    else:
        infos = {topic: bag.first(topic) for topic in bag.topics(CAMERA_INFO)}
        info_topic = choose_info(infos, named.info, depth_topic, images[depth_topic])
        # Read ahead, so that depth recorded before the first calibration is tracked too.
        camera = camera_from_info(infos[info_topic], is_rectified(depth_topic))
    count = image_counts[depth_topic]
    rate = (count - 1) / bag.duration_s if count > 1 and bag.duration_s > 0 else DEFAULT_RATE_HZ
    return Recording(_frames(bag, camera, depth_topic, info_topic, color_topic), count, rate)


def _frames(
    bag: Bag, camera: Camera, depth_topic: str, info_topic: str | None, color_topic: str | None
) -> Iterator[Frame]:
    pairing = ColorPairing()
    for topic, message in bag.messages([name for name in (depth_topic, info_topic, color_topic) if name]):
        if topic == depth_topic:
            yield Frame(seconds(message.header.stamp), depth_from_image(message), camera, pairing.match(message))
        elif topic == info_topic:
            camera = camera_from_info(message, is_rectified(depth_topic))
        else:
            pairing.add(message)
