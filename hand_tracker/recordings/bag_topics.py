"""Chooses a bag's depth, calibration and colour topics. Whatever is ambiguous is listed, never guessed."""

from collections.abc import Collection, Mapping
from posixpath import dirname
from typing import Any

from hand_tracker.errors import HandTrackerError
from hand_tracker.recordings.messages import COLOR_ENCODINGS, DEPTH_ENCODINGS
from hand_tracker.recordings.pairing import lines_up


def choose_depth(images: Mapping[str, Any], named: str | None) -> str:
    """`images` holds the first message of each `Image` topic."""
    encoded = [topic for topic, image in images.items() if image.encoding in DEPTH_ENCODINGS]
    # Infrared images are 16-bit too.
    candidates = [topic for topic in encoded if "depth" in topic.lower()] or encoded
    topic = _choose("depth", "--depth-topic", named, candidates, images)
    if topic is None:
        found = ", ".join(f"{name} ({image.encoding})" for name, image in images.items()) or "none"
        raise HandTrackerError(
            f"no depth topic (image topics: {found}): record a sensor_msgs/Image with {', '.join(DEPTH_ENCODINGS)}"
        )
    return topic


def choose_info(infos: Mapping[str, Any], named: str | None, depth_topic: str, depth_image: Any) -> str:
    """The `CameraInfo` topic in the depth topic's namespace or under it, or else the one in the same frame."""
    frame_id = depth_image.header.frame_id
    candidates = (
        [topic for topic in infos if dirname(topic) == depth_topic]
        or [topic for topic in infos if dirname(topic) == dirname(depth_topic)]
        or [topic for topic, info in infos.items() if frame_id and info.header.frame_id == frame_id]
    )
    topic = _choose("calibration", "--info-topic", named, candidates, infos)
    if topic is None:
        raise HandTrackerError(
            f"no calibration for {depth_topic} (CameraInfo topics: {', '.join(infos) or 'none'}): "
            "name a topic with --info-topic or a file with --calibration"
        )
    return topic


def choose_color(images: Mapping[str, Any], named: str | None, depth_image: Any) -> str | None:
    """The colour topic that lines up with the depth, if there is one. Naming "" asks for none."""
    if named == "":
        return None
    candidates = [
        topic for topic, image in images.items() if image.encoding in COLOR_ENCODINGS and lines_up(image, depth_image)
    ]
    topic = _choose("colour", "--color-topic", named, candidates, images)
    if topic is not None and topic not in candidates:
        raise HandTrackerError(
            f"{topic} is not colour registered to the depth: name a topic with the same size and frame_id and with "
            f"{', '.join(COLOR_ENCODINGS)}, or leave --color-topic out"
        )
    return topic


def _choose(role: str, option: str, named: str | None, candidates: list[str], present: Collection[str]) -> str | None:
    if named:
        for topic in present:
            if topic.lstrip("/") == named.lstrip("/"):
                return topic
        raise HandTrackerError(f"no {role} topic {named}: give {option} one of {', '.join(present) or '(none)'}")
    if len(candidates) > 1:
        raise HandTrackerError(f"several {role} topics ({', '.join(candidates)}): name one with {option}")
    return candidates[0] if candidates else None
