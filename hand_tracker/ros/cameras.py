"""Where camera drivers publish."""

from collections.abc import Callable, Collection, Mapping
from typing import Any, NamedTuple

from hand_tracker.messages.topic_names import info_topics

Remap = Callable[[str], str]
"""Applies a node's remapping rules to a topic name."""


class Preset(NamedTuple):
    """A driver's default namespace, and its topics inside it."""

    namespace: str
    depth: str
    color: str


# Each takes the depth at its native resolution, and registered colour where that comes by default.
PRESETS = {
    "default": Preset("/camera", "depth", "rgb/image_raw"),
    "kinect": Preset("/kinect", "depth/image_raw", "image_raw"),
    "openni2": Preset("/camera", "depth/image_raw", "rgb/image_raw"),
    "kinect2": Preset("/kinect2", "sd/image_depth_rect", "sd/image_color_rect"),
    "azure": Preset("/", "depth/image_raw", "rgb_to_depth/image_raw"),
    "realsense": Preset("/camera/camera", "depth/image_rect_raw", "color/image_raw"),
    "orbbec": Preset("/camera", "depth/image_raw", "color/image_raw"),
    "zed": Preset("/zed/zed_node", "depth/depth_registered", "rgb/color/rect/image"),
    "oak": Preset("/oak", "stereo/image_raw", "rgb/image_raw"),
    "gazebo": Preset("/rgbd_camera", "depth_image", "image"),
}


def image_topics(options: Mapping[str, Any]) -> tuple[str, str]:
    """Returns the depth and colour topics that the parameters ask for. Empty colour means depth alone."""
    preset = PRESETS[options["camera"]]
    namespace = (options["camera_namespace"] or preset.namespace).rstrip("/")
    depth = options["depth_topic"] or f"{namespace}/{preset.depth}"
    color = ""
    if options["use_color"]:
        color = options["color_topic"] or f"{namespace}/{preset.color}"
    return depth.rstrip("/"), color


def calibration_topics(image: str, named: str, remap: Remap) -> list[str]:
    """Returns the topics that may carry an image's `CameraInfo`, best first.

    They follow a remapped image, unless one is `named` or they are remapped themselves.
    """
    remapped = [remap(topic) for topic in info_topics(image) if remap(topic) != topic]
    if named:
        return [remap(named)]
    if remapped:
        return remapped
    return info_topics(remap(image))


def depth_streams(depth: str, named_info: str, remap: Remap) -> dict[str, list[str]]:
    """Maps each topic that may carry the depth to its `calibration_topics`. `depth` may be the driver's namespace."""
    streams = {remap(depth): calibration_topics(depth, named_info, remap)}
    may_be_namespace = "image" not in remap(depth).rpartition("/")[2]
    if may_be_namespace:
        inside = f"{depth}/image_raw"
        if remap(inside) == inside:  # Without a rule of its own, the image follows its namespace.
            inside = f"{remap(depth)}/image_raw"
        streams[remap(inside)] = calibration_topics(inside, named_info, remap)
    return streams


def presets_among(topics: Collection[str]) -> list[str]:
    """Returns the names of the cameras whose depth is on one of these topics."""
    return [name for name, preset in PRESETS.items() if f"{preset.namespace.rstrip('/')}/{preset.depth}" in topics]
