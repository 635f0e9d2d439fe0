"""Chooses a bag's depth, calibration and colour topics. Whatever is ambiguous is listed, never guessed."""

from collections.abc import Collection, Mapping
from contextlib import suppress
from posixpath import commonpath, dirname
from typing import Any

from hand_tracker.errors import HandTrackerError
from hand_tracker.messages.decoding import COLOR_ENCODINGS, DEPTH_ENCODINGS, encoding_of, frame_name
from hand_tracker.messages.topic_names import info_topics, raw_topic


def choose_depth(images: Mapping[str, Any], named: str | None) -> str:
    """`images` holds the first message of each image topic."""
    encoded = _encoded_as(DEPTH_ENCODINGS, images)
    # Infrared images are 16-bit too.
    candidates = [topic for topic in encoded if "depth" in topic.lower()] or encoded
    topic = _choose("depth", "--depth-topic", named, candidates, images)
    if topic is None:
        found = ", ".join(f"{name} ({encoding_of(image)})" for name, image in images.items()) or "none"
        raise HandTrackerError(
            f"no depth topic (image topics: {found}): record a sensor_msgs/Image with {', '.join(DEPTH_ENCODINGS)}"
        )
    return topic


def choose_info(infos: Mapping[str, Any], named: str | None, depth_topic: str, depth_image: Any) -> str:
    """The depth image's `CameraInfo` topic."""
    topic = _choose("calibration", "--info-topic", named, _calibrations(infos, depth_topic, depth_image), infos)
    if topic is None:
        raise HandTrackerError(
            f"no calibration for {depth_topic} (CameraInfo topics: {', '.join(infos) or 'none'}): "
            "name a topic with --info-topic or a file with --calibration"
        )
    return topic


def choose_color(images: Mapping[str, Any], named: str | None, depth_frame: str, placed: bool) -> str | None:
    """The colour in the depth's frame; or else the only colour, if its camera may be `placed`. "" asks for none."""
    if named == "":
        return None
    colors = _encoded_as(COLOR_ENCODINGS, images)
    registered = [topic for topic in colors if frame_name(images[topic]) == depth_frame != ""]
    others = colors if placed and len(colors) == 1 else []
    topic = _choose("colour", "--color-topic", named, registered or others, images)
    if topic is not None and encoding_of(images[topic]) not in COLOR_ENCODINGS:
        raise HandTrackerError(
            f"{topic} is not colour: name a topic with {', '.join(COLOR_ENCODINGS)}, or leave --color-topic out"
        )
    return topic


def choose_color_info(infos: Mapping[str, Any], named: str | None, color_topic: str, color_image: Any) -> str | None:
    """The colour image's `CameraInfo` topic, if it plainly has one."""
    candidates = _calibrations(infos, color_topic, color_image)
    return _choose("calibration", "--color-info-topic", named, candidates * (len(candidates) == 1), infos)


def _encoded_as(encodings: Collection[str], images: Mapping[str, Any]) -> list[str]:
    """Without compressed copies of raw topics."""
    originals = (topic for topic in images if topic == raw_topic(topic) or raw_topic(topic) not in images)
    return [topic for topic in originals if encoding_of(images[topic]) in encodings]


def _calibrations(infos: Mapping[str, Any], image_topic: str, image: Any) -> list[str]:
    """Those under the image topic, or else beside it, or else in its frame, or else in a folder beside its own."""
    frame, family = frame_name(image), dirname(dirname(raw_topic(image_topic)))

    def is_cousin(topic: str) -> bool:
        with suppress(ValueError):  # ROS 1 names need not be absolute.
            return not frame_name(infos[topic]) and commonpath([topic, family]) == family != "/"
        return False

    places = ([topic for topic in infos if dirname(topic) == dirname(place)] for place in info_topics(image_topic))
    return (
        next(filter(None, places), [])
        or [topic for topic, info in infos.items() if frame and frame_name(info) == frame]
        or list(filter(is_cousin, infos))
    )


def _choose(role: str, option: str, named: str | None, candidates: list[str], present: Collection[str]) -> str | None:
    if named:
        for topic in present:
            if topic.lstrip("/") == named.lstrip("/"):
                return topic
        raise HandTrackerError(f"no {role} topic {named}: give {option} one of {', '.join(present) or '(none)'}")
    if len(candidates) > 1:
        raise HandTrackerError(f"several {role} topics ({', '.join(candidates)}): name one with {option}")
    return candidates[0] if candidates else None
