"""Decodes `sensor_msgs/CompressedImage`, as image_transport's plugins and kinect2_bridge write it."""

import struct
from typing import Any

import numpy as np

from hand_tracker._util.arrays import Array
from hand_tracker.camera import check_image_size
from hand_tracker.errors import HandTrackerError
from hand_tracker.messages.image_header import opened_image
from hand_tracker.messages.rvl import decode_rvl

_CONFIG = struct.Struct("<iff")  # a format number, and the A and B that turn inverse depth into metres
_RVL_SIZE = struct.Struct("<II")  # width and height
_RVL_WORD = struct.Struct("<I")
_DEPTH_MODES = {"I;16": np.uint16, "I;16B": np.uint16, "I": np.uint16, "F": np.float32}
"""The NumPy type for each of Pillow's modes that can hold depth."""


def is_compressed(image: Any) -> bool:
    """Whether a message is a `CompressedImage`, not an `Image`."""
    return hasattr(image, "format")


def original_encoding(image: Any) -> str:
    """Returns the encoding before compression. Publishers that name only the codec send colour."""
    encoding, separator, _ = image.format.partition(";")
    if separator or "compressedDepth" in encoding:
        return str(encoding.strip())
    return "rgb8"


def decompress_depth(image: Any) -> Array:
    """Decodes a compressed depth image to (height, width) uint16 or float32."""
    data = bytes(image.data)
    if "compressedDepth" not in image.format:
        return _decode_depth_picture(data)
    if len(data) <= _CONFIG.size + _RVL_SIZE.size:
        raise HandTrackerError("a compressedDepth image has no pixels: check the driver that publishes it")
    payload = data[_CONFIG.size :]
    is_rvl = image.format.rstrip().endswith("rvl")
    values = _decode_rvl_image(payload) if is_rvl else _decode_depth_picture(payload)
    if original_encoding(image) != "32FC1":
        return values
    # Float depth is stored as quantised inverse depth, with 0 for no reading.
    _, a, b = _CONFIG.unpack_from(data)
    with np.errstate(all="ignore"):
        metres = np.float32(a) / (values.astype(np.float32) - np.float32(b))
        return np.where(values > 0, metres, np.float32(np.nan))


def decompress_color(image: Any) -> Array:
    """Decodes a compressed colour image to (height, width, 3) uint8 RGB."""
    with opened_image(bytes(image.data), "a compressed colour image") as picture:
        rgb = np.asarray(picture if picture.mode == "RGB" else picture.convert("RGB"))
    # OpenCV's encoders take BGR, so what they were given as RGB is stored with red and blue swapped.
    return rgb[..., ::-1] if "compressed rgb" in image.format else rgb


def _decode_depth_picture(data: bytes) -> Array:
    with opened_image(data, "a compressed depth image") as picture:
        if picture.mode not in _DEPTH_MODES:
            raise HandTrackerError("a compressed depth image has 8-bit pixels: use the compressedDepth transport")
        return np.asarray(picture).astype(_DEPTH_MODES[picture.mode], copy=False)


def _decode_rvl_image(data: bytes) -> Array:
    width, height = _RVL_SIZE.unpack_from(data)
    check_image_size(width, height, "an RVL depth image")
    pixels = np.zeros(height * width, np.uint16)
    word_count = (len(data) - _RVL_SIZE.size) // _RVL_WORD.size
    words = np.frombuffer(data, "<u4", count=word_count, offset=_RVL_SIZE.size)
    is_whole = decode_rvl(words, pixels)
    if not is_whole:
        raise HandTrackerError("an RVL depth image is damaged: check the driver that publishes it")
    return pixels.reshape(height, width)


def compile_decoder() -> None:
    """Compiles the RVL decoder on an image of one pixel, so that the first real frame is not late."""
    one_zero_and_no_readings = 0x1000_0000
    _decode_rvl_image(_RVL_SIZE.pack(1, 1) + _RVL_WORD.pack(one_zero_and_no_readings))
