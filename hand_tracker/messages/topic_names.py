"""What the name of an image topic says, by image_transport's conventions."""

import re

TRANSPORTS = ("compressedDepth", "compressed")


def raw_topic(topic: str) -> str:
    """Returns the topic of which this one is a compressed copy, or else this one."""
    base, _, last = topic.rstrip("/").rpartition("/")
    return base if last in TRANSPORTS else topic.rstrip("/")


def info_topics(image_topic: str) -> list[str]:
    """Lists where an image topic's calibration may be, best first: under it, and beside it."""
    base = raw_topic(image_topic)
    parent, slash, _ = base.rpartition("/")
    return [f"{base}/camera_info", f"{parent}{slash}camera_info"]


def is_rectified(topic: str) -> bool:
    """Whether a topic is named as undistorted ones are: `image_rect`, `image_rect_raw`, `image_depth_rect`."""
    return "rect" in re.split("[/_]", topic)
