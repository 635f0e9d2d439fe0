"""What each camera driver publishes by default, written down from its source and apart from our presets."""

from dataclasses import dataclass, replace
from functools import cache

import cv2
import numpy as np
from recordings.samples import tf_message
from tf2_msgs.msg import TFMessage

from hand_tracker.camera import Camera
from hand_tracker.recordings.bag_types import serialize
from hand_tracker.recordings.bag_writer import (
    COLOR_TOPIC,
    DEPTH_TOPIC,
    INFO_TOPIC,
    header_message,
    image_message,
    info_message,
)
from hand_tracker.ros.publishing import LATCHED
from hand_tracker.synthesis.sequence import KINECT

COLOR_INFO = "color_info"
RATIONAL = (5.2, 3.4, 0.0, 0.0, 0.17, 5.5, 5.1, 0.9)
"""Like an Azure Kinect's depth lens."""


def centred(width, height, focal, distortion=()):
    return Camera(width, height, focal, focal, (width - 1) / 2, (height - 1) / 2, distortion)


@cache
def _sources(camera, turn):
    pixels = np.mgrid[: camera.height, : camera.width][::-1].reshape(2, -1).T.astype(float)
    rays = (pixels - (camera.cx, camera.cy)) / (camera.fx, camera.fy)
    if camera.distortion:  # inverted along the radius, since OpenCV's iteration fails for wide lenses
        true = np.linspace(0, 3, 1000)
        bent = (camera.project_raw(np.c_[true, 0 * true, np.ones(1000)])[:, 0] - camera.cx) / camera.fx
        radius = np.hypot(*rays.T) + 1e-9
        rays *= (np.interp(radius, bent, true) / radius)[:, None]
    turned = np.c_[rays, np.ones(len(rays))] @ cv2.Rodrigues(np.array(turn, float))[0]
    shape = camera.height, camera.width, -1
    return KINECT.project(turned).astype(np.float32).reshape(shape), turned[:, 2].reshape(shape[:2])


def seen_by(camera, image, turn=(0, 0, 0)):
    """A depth or colour image from `KINECT`, as another camera in its place sees the scene turned by this vector."""
    pixels, z = _sources(camera, turn)
    moved = cv2.remap(image, pixels, None, cv2.INTER_NEAREST)
    return moved if image.ndim == 3 else np.where(z > 0.1, moved / np.fmax(z, 0.1), 0).round().astype(np.uint16)


@dataclass(frozen=True)
class Driver:
    topics: tuple[str, str, str, str]
    """Depth, its calibration, colour, its calibration."""
    frames: tuple[str, str]
    """Of the depth and of the colour camera."""
    camera: Camera = KINECT
    color_camera: Camera | None = None
    color_encoding: str = "rgb8"
    leftover_distortion: tuple[float, ...] = ()
    """In the calibration, though the images are rectified."""
    mislabels_distortion: bool = False
    metres: bool = False
    blank_color_header: bool = False
    has_tf: bool = False

    def start(self, player, qos):
        names = dict(zip((DEPTH_TOPIC, INFO_TOPIC, COLOR_TOPIC, COLOR_INFO), self.topics, strict=True))
        if self.has_tf:
            player.create_publisher(TFMessage, "tf_static", LATCHED).publish(
                serialize(tf_message(*self.frames, (0.015, 0, 0)))
            )
        player.start_camera(names, qos)

    def messages(self, frame):
        header, color_header = (header_message(frame.stamp, name) for name in self.frames)
        color_camera, depth = self.color_camera or self.camera, seen_by(self.camera, frame.depth)
        info = info_message(header, self.camera)
        if self.leftover_distortion:
            info = replace(info, d=self.leftover_distortion)
        if self.mislabels_distortion:
            info = replace(info, distortion_model="plumb_bob")
        if self.metres:
            depth = np.where(depth > 0, depth / 1000, np.inf).astype(np.float32)
        rgba = cv2.cvtColor(seen_by(color_camera, frame.color), cv2.COLOR_RGB2RGBA)
        color = rgba[..., ["rgba".index(letter) for letter in self.color_encoding[:-1]]]
        blank = self.blank_color_header
        return {
            COLOR_INFO: info_message(header_message(0, self.frames[1]) if blank else color_header, color_camera),
            INFO_TOPIC: info,
            COLOR_TOPIC: image_message(header_message(0, "") if blank else color_header, color, self.color_encoding),
            DEPTH_TOPIC: image_message(header, depth, "32FC1" if self.metres else "16UC1"),
        }


def _under(namespace, names):
    return tuple(f"{namespace}/{name}" for name in names.split())


_OPTICAL = ("camera_depth_optical_frame", "camera_color_optical_frame")
DRIVERS = {
    "kinect": Driver(
        _under("/kinect", "depth/image_raw depth/camera_info image_raw camera_info"),
        ("kinect_depth", "kinect_rgb"),
        centred(640, 480, 587.0),
        centred(640, 480, 526.6, (0.1, -0.01, 0.0, 0.0, 0.0)),
        blank_color_header=True,
    ),
    "openni2": Driver(
        _under("/camera", "depth/image_raw depth/camera_info rgb/image_raw rgb/camera_info"),
        ("camera_rgb_optical_frame",) * 2,
    ),
    "kinect2": Driver(
        _under("/kinect2/sd", "image_depth_rect camera_info image_color_rect camera_info"),
        ("kinect2_ir_optical_frame",) * 2,
        centred(512, 424, 365.0),
        color_encoding="bgr8",
        leftover_distortion=(0.09, -0.27, 0.0, 0.0, 0.1),
    ),
    "azure": Driver(
        _under("", "depth/image_raw depth/camera_info rgb_to_depth/image_raw rgb_to_depth/camera_info"),
        ("depth_camera_link",) * 2,
        centred(1024, 1024, 504.0, RATIONAL),
        color_encoding="bgra8",
    ),
    "realsense": Driver(
        _under("/camera/camera", "depth/image_rect_raw depth/camera_info color/image_raw color/camera_info"),
        _OPTICAL,
        centred(848, 480, 425.0),
        centred(1280, 720, 910.0),
        has_tf=True,
    ),
    "orbbec": Driver(
        _under("/camera", "depth/image_raw depth/camera_info color/image_raw color/camera_info"),
        _OPTICAL,
        centred(640, 576, 504.0, RATIONAL),
        centred(1280, 720, 750.0),
        mislabels_distortion=True,
        has_tf=True,
    ),
    "zed": Driver(
        _under(
            "/zed/zed_node", "depth/depth_registered depth/camera_info rgb/color/rect/image rgb/color/rect/camera_info"
        ),
        ("zed_left_camera_frame_optical",) * 2,
        centred(1280, 720, 530.0),
        color_encoding="bgra8",
        metres=True,
    ),
    "oak": Driver(
        _under("/oak", "stereo/image_raw stereo/camera_info rgb/image_raw rgb/camera_info"),
        ("oak_rgb_camera_optical_frame",) * 2,
        centred(1280, 720, 1030.0),
        centred(1280, 720, 1030.0, RATIONAL),
        color_encoding="bgr8",
    ),
    "gazebo": Driver(
        _under("/rgbd_camera", "depth_image camera_info image camera_info"),
        ("robot/link/rgbd_camera",) * 2,
        centred(320, 240, 277.0),
        metres=True,
    ),
}
