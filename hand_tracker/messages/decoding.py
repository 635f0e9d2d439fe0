"""Turns `sensor_msgs` into arrays and cameras. Messages from rclpy and rosbags have the same fields, so both work."""

from typing import Any

import numpy as np

from hand_tracker._util.arrays import Array
from hand_tracker.camera import Camera, check_image_size
from hand_tracker.errors import HandTrackerError
from hand_tracker.messages.compressed import decompress_color, decompress_depth, is_compressed, original_encoding

DEPTH_ENCODINGS = {"16UC1": "u2", "mono16": "u2", "32FC1": "f4"}
"""The NumPy type of a pixel."""
COLOR_ENCODINGS = {
    "rgb8": (3, slice(3)),
    "bgr8": (3, slice(2, None, -1)),
    "rgba8": (4, slice(3)),
    "bgra8": (4, slice(2, None, -1)),
}
"""The channels of a pixel, and which of them are red, green and blue."""


def seconds(stamp: Any) -> float:
    """Converts a `builtin_interfaces/Time` to seconds."""
    return float(stamp.sec + stamp.nanosec / 1e9)


def frame_name(*messages: Any) -> str:
    """Returns the first `frame_id` among these messages that names a frame, or "". A message may be None."""
    for message in messages:
        if message:
            name: str = message.header.frame_id.lstrip("/")
            if name and not name.isdigit():  # ROS 1 and the RealSense SDK put digits for no frame.
                return name
    return ""


def encoding_of(image: Any) -> str:
    """Returns the encoding of an `Image`, or of the image that a `CompressedImage` was made from."""
    return original_encoding(image) if is_compressed(image) else str(image.encoding)


def depth_from_image(image: Any) -> Array:
    """Returns the depth as (height, width) uint16 or float32.

    The array is a view of the message, unless that is compressed or its bytes need swapping.
    """
    if is_compressed(image):
        return decompress_depth(image)
    if image.encoding not in DEPTH_ENCODINGS:
        raise HandTrackerError(
            f"the depth image's encoding is {image.encoding!r}: use a topic with {', '.join(DEPTH_ENCODINGS)}"
        )
    native = np.dtype(DEPTH_ENCODINGS[image.encoding])
    stored = native.newbyteorder(">" if image.is_bigendian else "<")
    pixels = _pixels(image, stored, channels=1)[..., 0]
    return pixels.view(native) if stored.isnative else pixels.astype(native)


def color_from_image(image: Any) -> Array:
    """Returns the colour as (height, width, 3) uint8 RGB.

    Unless the message is compressed, the array is a view of it, and need not be contiguous.
    """
    if is_compressed(image):
        return decompress_color(image)
    if image.encoding not in COLOR_ENCODINGS:
        raise HandTrackerError(
            f"the colour image's encoding is {image.encoding!r}: use a topic with {', '.join(COLOR_ENCODINGS)}"
        )
    channels, rgb_channels = COLOR_ENCODINGS[image.encoding]
    return _pixels(image, np.dtype(np.uint8), channels)[..., rgb_channels]


def camera_from_info(info: Any, rectified: bool = False) -> Camera:
    """Makes the camera of a `CameraInfo`'s raw images, or of its rectified ones, to which D no longer applies."""
    projection = info.p if rectified else None
    full_sensor = Camera.from_matrix(info.width, info.height, info.k, info.d, info.distortion_model, projection)
    binning = (info.binning_x, info.binning_y)
    roi = (info.roi.x_offset, info.roi.y_offset, info.roi.width, info.roi.height)
    return full_sensor.binned(binning, roi)


def _pixels(image: Any, dtype: np.dtype[Any], channels: int) -> Array:
    """Returns a (height, width, channels) view of an `Image` that skips the padding at the end of each row."""
    check_image_size(image.width, image.height, "the image")
    pixel_bytes = channels * dtype.itemsize
    if image.step < image.width * pixel_bytes or len(image.data) < image.height * image.step:
        raise HandTrackerError(
            f"a {image.width}x{image.height} {image.encoding} image has too little data, or too short a step: "
            "check the driver that publishes it"
        )
    strides = (image.step, pixel_bytes, dtype.itemsize)
    return np.ndarray((image.height, image.width, channels), dtype, image.data, strides=strides)
