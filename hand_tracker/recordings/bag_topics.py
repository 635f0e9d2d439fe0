"""Chooses a bag's depth, calibration and colour topics. Whatever is ambiguous is listed, never guessed."""

from collections.abc import Collection, Mapping
from posixpath import commonpath, dirname
from typing import Any

from hand_tracker.errors import HandTrackerError
from hand_tracker.messages.decoding import COLOR_ENCODINGS, DEPTH_ENCODINGS, encoding_of, frame_name
from hand_tracker.messages.topic_names import info_topics, raw_topic


def choose_depth(images: Mapping[str, Any], named: str | None) -> str:
    """Returns the depth topic. `images` holds the first message of each image topic."""
    encoded = _encoded_as(DEPTH_ENCODINGS, images)
    # Infrared images are 16-bit too.
    called_depth = [topic for topic in encoded if "depth" in topic.lower()]
    candidates = called_depth if called_depth else encoded
    topic = _choose("depth", "--depth-topic", named, candidates, images)
    if topic is None:
        found = ", ".join(f"{name} ({encoding_of(image)})" for name, image in images.items()) or "none"
        raise HandTrackerError(
            f"no depth topic (image topics: {found}): record a sensor_msgs/Image with {', '.join(DEPTH_ENCODINGS)}"
        )
    return topic


def choose_info(infos: Mapping[str, Any], named: str | None, depth_topic: str, depth_image: Any) -> str:
    """Returns the depth image's `CameraInfo` topic. `infos` holds the first message of each such topic."""
    topic = _choose("calibration", "--info-topic", named, _calibrations(infos, depth_topic, depth_image), infos)
    if topic is None:
        raise HandTrackerError(
            f"no calibration for {depth_topic} (CameraInfo topics: {', '.join(infos) or 'none'}): "
            "name a topic with --info-topic or a file with --calibration"
        )
    return topic


def choose_color(images: Mapping[str, Any], named: str | None, depth_frame: str, has_extrinsics: bool) -> str | None:
    """Returns the colour topic in the depth's frame, or else the only one, if its camera's pose can be found.

    An empty `named` asks for no colour.
    """
    if named == "":
        return None
    colors = _encoded_as(COLOR_ENCODINGS, images)
    candidates = []
    if depth_frame:
        candidates = [topic for topic in colors if frame_name(images[topic]) == depth_frame]
    if not candidates and has_extrinsics and len(colors) == 1:
        candidates = colors
    topic = _choose("colour", "--color-topic", named, candidates, images)
    if topic is not None and encoding_of(images[topic]) not in COLOR_ENCODINGS:
        raise HandTrackerError(
            f"{topic} is not colour: name a topic with {', '.join(COLOR_ENCODINGS)}, or leave --color-topic out"
        )
    return topic


def choose_color_info(infos: Mapping[str, Any], named: str | None, color_topic: str, color_image: Any) -> str | None:
    """Returns the colour image's `CameraInfo` topic, or None unless it is named or exactly one fits."""
    candidates = _calibrations(infos, color_topic, color_image)
    if len(candidates) > 1:
        candidates = []
    return _choose("calibration", "--color-info-topic", named, candidates, infos)


def _encoded_as(encodings: Collection[str], images: Mapping[str, Any]) -> list[str]:
    """Lists the topics that have one of these encodings, leaving out compressed copies of raw topics."""
    topics = []
    for topic, image in images.items():
        raw = raw_topic(topic)
        is_copy = raw != topic and raw in images
        if not is_copy and encoding_of(image) in encodings:
            topics.append(topic)
    return topics


def _calibrations(infos: Mapping[str, Any], image_topic: str, image: Any) -> list[str]:
    """Lists the `CameraInfo` topics that may be an image's.

    They are those under the image topic, or else beside it, or else in its frame, or else those that name no frame
    and are in a namespace beside its own.
    """
    for expected in info_topics(image_topic):
        in_namespace = [topic for topic in infos if dirname(topic) == dirname(expected)]
        if in_namespace:
            return in_namespace

    frame = frame_name(image)
    if frame:
        in_frame = [topic for topic, info in infos.items() if frame_name(info) == frame]
        if in_frame:
            return in_frame

    outer_namespace = dirname(dirname(raw_topic(image_topic)))
    if outer_namespace == "/":
        return []
    return [topic for topic, info in infos.items() if not frame_name(info) and _is_under(topic, outer_namespace)]


def _is_under(topic: str, namespace: str) -> bool:
    try:
        return commonpath([topic, namespace]) == namespace
    except ValueError:  # ROS 1 names need not be absolute.
        return False


def _choose(role: str, option: str, named: str | None, candidates: list[str], present: Collection[str]) -> str | None:
    """Returns the named topic, or else the only candidate, or None. Raises if there are several candidates."""
    if named:
        for topic in present:
            if topic.lstrip("/") == named.lstrip("/"):
                return topic
        raise HandTrackerError(f"no {role} topic {named}: give {option} one of {', '.join(present) or '(none)'}")
    if len(candidates) > 1:
        raise HandTrackerError(f"several {role} topics ({', '.join(candidates)}): name one with {option}")
    return candidates[0] if candidates else None
