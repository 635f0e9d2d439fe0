"""Where camera drivers publish."""

from collections.abc import Callable, Collection, Mapping
from typing import Any, NamedTuple

from hand_tracker.messages.topic_names import info_topics

Remap = Callable[[str], str]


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
    """The depth and colour topics that the parameters ask for. Empty colour means depth alone."""
    preset = PRESETS[options["camera"]]
    namespace = (options["camera_namespace"] or preset.namespace).rstrip("/")
    color = options["color_topic"] or f"{namespace}/{preset.color}"
    return (options["depth_topic"] or f"{namespace}/{preset.depth}").rstrip("/"), color * options["use_color"]


def calibration_topics(image: str, named: str, remap: Remap) -> list[str]:
    """Best first. They follow a remapped image, unless they are `named` or remapped themselves."""
    remapped = [remap(topic) for topic in info_topics(image) if remap(topic) != topic]
    return [remap(named)] if named else remapped or info_topics(remap(image))


def depth_streams(depth: str, named_info: str, remap: Remap) -> dict[str, list[str]]:
    """Each topic that may carry the image, with its `calibration_topics`: `depth` may be the driver's namespace."""
    streams = {remap(depth): calibration_topics(depth, named_info, remap)}
    if "image" not in remap(depth).rpartition("/")[2]:
        inside = f"{depth}/image_raw"
        if remap(inside) == inside:
            inside = f"{remap(depth)}/image_raw"
        streams[remap(inside)] = calibration_topics(inside, named_info, remap)
    return streams


def presets_among(topics: Collection[str]) -> list[str]:
    """The cameras whose depth is on one of these topics."""
    return [name for name, preset in PRESETS.items() if f"{preset.namespace.rstrip('/')}/{preset.depth}" in topics]
