import struct
import zlib
from dataclasses import replace

import cv2
import numpy as np
import pytest
from recordings.samples import compressed_depth, compressed_message

from hand_tracker import HandTrackerError
from hand_tracker.messages.decoding import color_from_image, depth_from_image
from hand_tracker.recordings.bag_writer import header_message

HEADER, RANDOM = header_message(0.0), np.random.default_rng(0)
DEPTH = (RANDOM.integers(300, 2000, (48, 64)) * (RANDOM.random((48, 64)) < 0.7)).astype(np.uint16)


def test_rvl_worked_by_hand():
    # One zero, two readings: +5 is zigzag 10, or nibbles a 1; -1 is 1. Then one zero and no readings.
    data = bytes(12) + struct.pack("<III", 4, 1, 0x12A11100)
    assert depth_from_image(compressed_message(HEADER, data, "16UC1; compressedDepth rvl")).tolist() == [[0, 5, 4, 0]]


@pytest.mark.parametrize("codec", ["png", "rvl", ""])
def test_millimetres_come_back_exactly_and_metres_to_half_a_millimetre(codec):
    np.testing.assert_array_equal(depth_from_image(compressed_depth(HEADER, DEPTH, codec)), DEPTH, strict=True)
    metres = np.where(DEPTH, DEPTH / 1000, np.nan).astype(np.float32)
    np.testing.assert_allclose(depth_from_image(compressed_depth(HEADER, metres, codec)), metres, atol=0.0005)


def test_kinect2_bridges_tiff():
    message = compressed_message(HEADER, cv2.imencode(".tiff", DEPTH)[1].tobytes(), "16UC1; tiff compressed")
    np.testing.assert_array_equal(depth_from_image(message), DEPTH)


@pytest.mark.parametrize(
    ("message_format", "given_to_opencv"),
    [
        ("rgb8; jpeg compressed bgr8", (10, 90, 200)),
        ("jpeg", (10, 90, 200)),
        ("rgb8; png compressed rgb8", (200, 90, 10)),
    ],
)
def test_compressed_colour_is_rgb(message_format, given_to_opencv):
    data = cv2.imencode(".png" if "png" in message_format else ".jpg", np.full((8, 8, 3), given_to_opencv, np.uint8))[1]
    rgb = color_from_image(compressed_message(HEADER, data.tobytes(), message_format))
    np.testing.assert_allclose(rgb[4, 4].astype(int), (200, 90, 10), atol=3)


@pytest.mark.parametrize("codec", ["png", "rvl"])
@pytest.mark.parametrize("length", [0, 11, 22, 500])
def test_a_cut_off_image_is_bad_input(codec, length):
    message = compressed_depth(HEADER, DEPTH, codec)
    with pytest.raises(HandTrackerError, match="check"):
        depth_from_image(replace(message, data=message.data[:length]))


@pytest.mark.parametrize("side", [4097, 2**31 - 1])
@pytest.mark.parametrize("codec", ["png", "rvl"])
def test_an_image_past_the_limit_is_refused_from_its_header_alone(codec, side):
    data = bytearray(compressed_depth(HEADER, DEPTH, codec).data)
    if codec == "rvl":
        data[12:20] = struct.pack("<II", side, side)
    else:
        data[28:36] = struct.pack(">II", side, side)
        data[41:45] = struct.pack(">I", zlib.crc32(data[24:41]))
    with pytest.raises(HandTrackerError, match="each side must be 1 to 4096"):
        depth_from_image(compressed_message(HEADER, bytes(data), f"16UC1; compressedDepth {codec}"))
