"""Writes ROS 2 bags without ROS, and makes a camera's messages."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
from rosbags.rosbag2 import StoragePlugin, Writer

from hand_tracker._util.arrays import Array
from hand_tracker.camera import Camera
from hand_tracker.frame import FRAME_ID, Frame
from hand_tracker.recordings.bag_types import MESSAGES, TYPES, serialize

DEPTH_TOPIC = "/camera/depth/image_raw"
INFO_TOPIC = "/camera/depth/camera_info"
COLOR_TOPIC = "/camera/rgb/image_raw"


@contextmanager
def bag_recorder(folder: Path) -> Iterator[Callable[[str, int, Any], None]]:
    """Yields `record(topic, time_ns, message)`, which streams rosbags messages into a new MCAP bag."""
    connections: dict[str, Any] = {}

    def record(topic: str, time_ns: int, message: Any) -> None:
        if topic not in connections:
            connections[topic] = writer.add_connection(topic, message.__msgtype__, typestore=TYPES)
        writer.write(connections[topic], time_ns, serialize(message))

    # Version 9 changed how QoS is written, after Humble.
    with Writer(folder, version=8, storage_plugin=StoragePlugin.MCAP) as writer:
        yield record


def frame_messages(frame: Frame) -> dict[str, Any]:
    """Makes a frame's rosbags messages, by topic. Depth comes last, when what goes with it is already out."""
    header = header_message(frame.stamp, frame.frame_id)
    messages = {INFO_TOPIC: info_message(header, frame.camera)}
    if frame.registered_color is not None:
        messages[COLOR_TOPIC] = image_message(header, frame.registered_color, "rgb8")
    depth_encoding = "32FC1" if frame.depth.dtype.kind == "f" else "16UC1"
    messages[DEPTH_TOPIC] = image_message(header, frame.depth, depth_encoding)
    return messages


def time_message(time_ns: int) -> Any:
    """Splits nanoseconds into the two fields of a rosbags `Time`."""
    return MESSAGES.Time(sec=time_ns // 10**9, nanosec=time_ns % 10**9)


def header_message(stamp: float, frame_id: str = FRAME_ID) -> Any:
    """Makes a rosbags `Header` from a stamp in seconds."""
    return MESSAGES.Header(stamp=time_message(round(stamp * 1e9)), frame_id=frame_id)


def image_message(header: Any, pixels: Array, encoding: str) -> Any:
    """Makes a rosbags `Image`, little-endian and without padding."""
    little_endian = np.ascontiguousarray(pixels, pixels.dtype.newbyteorder("<"))
    data = little_endian.ravel().view(np.uint8)
    height, width = pixels.shape[:2]
    step = len(data) // height
    return MESSAGES.Image(header=header, height=height, width=width, encoding=encoding, step=step, data=data)


def info_message(header: Any, camera: Camera) -> Any:
    """Makes the rosbags `CameraInfo` of a single camera, without binning or a region of interest."""
    model, coefficients = camera.ros_distortion
    return MESSAGES.CameraInfo(
        header=header,
        height=camera.height,
        width=camera.width,
        distortion_model=model,
        d=coefficients,
        k=camera.matrix.ravel(),
        r=np.eye(3).ravel(),
        p=camera.projection.ravel(),
    )
