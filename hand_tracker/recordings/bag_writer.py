"""Writes a generated sequence as a ROS 2 bag, without ROS."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np
from rosbags.rosbag2 import StoragePlugin, Writer

from hand_tracker.arrays import Array
from hand_tracker.camera import Camera
from hand_tracker.files import new_folder
from hand_tracker.recordings.bag import CAMERA_INFO, IMAGE, TYPES
from hand_tracker.recordings.jsonl import LABELS_FILE, labels_line
from hand_tracker.synthesis.frame import LabelledFrame

DEPTH_TOPIC = "/camera/depth/image_raw"
INFO_TOPIC = "/camera/depth/camera_info"
COLOR_TOPIC = "/camera/rgb/image_raw"
FRAME_ID = "camera_depth_optical_frame"


def write_bag(path: str | Path, frames: Iterable[LabelledFrame], camera: Camera) -> None:
    """Streams the frames into an MCAP bag in a new or empty folder, with their labels beside it."""
    with (
        new_folder(path) as folder,
        # Version 9 changed how QoS is written, after Humble.
        Writer(folder, version=8, storage_plugin=StoragePlugin.MCAP) as writer,
        (folder / LABELS_FILE).open("w") as labels,
    ):
        connections = {
            topic: writer.add_connection(topic, message_type, typestore=TYPES)
            for topic, message_type in ((INFO_TOPIC, CAMERA_INFO), (COLOR_TOPIC, IMAGE), (DEPTH_TOPIC, IMAGE))
        }
        for index, frame in enumerate(frames):
            header = header_message(frame.stamp)
            messages = {
                INFO_TOPIC: info_message(header, camera),
                COLOR_TOPIC: image_message(header, frame.color, "rgb8"),
                DEPTH_TOPIC: image_message(header, frame.depth_mm, "16UC1"),
            }
            # A nanosecond apart, so that every player sends depth last, when what goes with it is already out.
            for time_ns, (topic, message) in enumerate(messages.items(), start=round(frame.stamp * 1e9)):
                writer.write(connections[topic], time_ns, TYPES.serialize_cdr(message, connections[topic].msgtype))
            labels.write(labels_line(index, frame))


def header_message(stamp: float, frame_id: str = FRAME_ID) -> Any:
    """A rosbags `Header`."""
    time = _message("builtin_interfaces/msg/Time", *divmod(round(stamp * 1e9), 10**9))
    return _message("std_msgs/msg/Header", time, frame_id)


def image_message(header: Any, pixels: Array, encoding: str) -> Any:
    """A rosbags `Image`, little-endian and without padding."""
    data = np.ascontiguousarray(pixels, pixels.dtype.newbyteorder("<")).ravel().view(np.uint8)
    height, width = pixels.shape[:2]
    return _message(IMAGE, header, height, width, encoding, is_bigendian=0, step=len(data) // height, data=data)


def info_message(header: Any, camera: Camera) -> Any:
    """A rosbags `CameraInfo`."""
    model, coefficients = camera.ros_distortion
    return _message(
        CAMERA_INFO,
        header,
        camera.height,
        camera.width,
        model,
        d=np.array(coefficients),
        k=camera.matrix.ravel(),
        r=np.eye(3).ravel(),
        p=camera.projection.ravel(),
        binning_x=0,
        binning_y=0,
        roi=_message("sensor_msgs/msg/RegionOfInterest", 0, 0, 0, 0, do_rectify=False),
    )


def _message(message_type: str, *values: Any, **fields: Any) -> Any:
    return TYPES.types[message_type](*values, **fields)
