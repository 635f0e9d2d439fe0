"""Where camera drivers publish."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class CameraTopics:
    """`depth` is the image topic or the driver's namespace for it. An empty `color` means depth alone."""

    depth: str
    color: str = ""
    camera_info: str = ""
    frame_id: str = "camera_depth_optical_frame"
    """The depth image's, as far as it is known beforehand. Only RViz needs it."""

    def depth_streams(self) -> dict[str, tuple[str, ...]]:
        """Each topic that may carry the depth image, with the topics that may carry its calibration, best first."""
        base = self.depth.rstrip("/")
        parent, slash, _ = base.rpartition("/")
        below, beside = f"{base}/camera_info", f"{parent}{slash}camera_info"
        if self.camera_info:
            return dict.fromkeys((base, f"{base}/image_raw"), (self.camera_info,))
        # Beside a driver's depth namespace lies the colour camera's calibration, which must not be taken for ours.
        return {base: (below, beside), f"{base}/image_raw": (below,)}


PRESETS = {
    "default": CameraTopics("/camera/depth", "/camera/rgb/image_raw"),
    # kinect_ros2's colour is neither registered to its depth nor stamped.
    "kinect": CameraTopics("/kinect/depth", frame_id="kinect_depth"),
}


def camera_topics(options: Mapping[str, Any]) -> CameraTopics:
    """The `camera` parameter's preset, with the topics that other parameters name in place of its own."""
    preset = PRESETS[options["camera"]]
    return CameraTopics(
        options["depth_topic"] or preset.depth,
        (options["color_topic"] or preset.color) if options["use_color"] else "",
        options["camera_info_topic"] or preset.camera_info,
    )
