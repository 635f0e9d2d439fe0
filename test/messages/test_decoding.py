from array import array
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest
from recordings.samples import CAMERA, camera_message

from hand_tracker import HandTrackerError
from hand_tracker.messages.decoding import camera_from_info, color_from_image, depth_from_image, seconds
from hand_tracker.messages.topic_names import is_rectified

DEPTH = np.arange(300, 312).reshape(3, 4)
RGB = np.arange(36, dtype=np.uint8).reshape(3, 4, 3)


def as_rclpy(data):
    return array("B", data)


def as_rosbags(data):
    return np.frombuffer(data, np.uint8)


def image(pixels, encoding, padding=0, container=as_rclpy, **changes):
    data = b"".join(row.tobytes() + b"\xff" * padding for row in pixels)
    fields = {"height": 3, "width": 4, "step": len(data) // 3, "is_bigendian": int(pixels.dtype.byteorder == ">")}
    return SimpleNamespace(encoding=encoding, **{**fields, "data": container(data), **changes})


@pytest.mark.parametrize("container", [as_rclpy, as_rosbags])
@pytest.mark.parametrize("padding", [0, 3, 8])
@pytest.mark.parametrize("order", "<>")
@pytest.mark.parametrize(("encoding", "kind"), [("16UC1", "u2"), ("mono16", "u2"), ("32FC1", "f4")])
def test_depth_is_native_and_copied_only_to_swap_bytes(encoding, kind, order, padding, container):
    message = image(DEPTH.astype(order + kind), encoding, padding, container)
    depth = depth_from_image(message)
    np.testing.assert_array_equal(depth, DEPTH)
    assert depth.dtype == np.dtype(kind)
    assert np.shares_memory(depth, np.asarray(message.data)) == (order == "<")


@pytest.mark.parametrize("encoding", ["rgb8", "bgr8", "rgba8", "bgra8"])
def test_colour_is_an_rgb_view(encoding):
    channels = np.dstack([RGB, np.full((3, 4), 255, np.uint8)])
    message = image(channels[..., ["rgba".index(letter) for letter in encoding[:-1]]], encoding, padding=2)
    rgb = color_from_image(message)
    np.testing.assert_array_equal(rgb, RGB)
    assert np.shares_memory(rgb, np.asarray(message.data))


def test_wrong_encodings_name_the_right_ones():
    with pytest.raises(HandTrackerError, match="encoding is 'rgb8': use a topic with 16UC1, mono16, 32FC1"):
        depth_from_image(image(RGB, "rgb8"))
    with pytest.raises(HandTrackerError, match="encoding is 'yuyv': use a topic with rgb8, bgr8"):
        color_from_image(image(RGB, "yuyv"))


@pytest.mark.parametrize("changes", [{"data": b""}, {"data": bytes(23)}, {"step": 7}, {"width": 0}, {"height": 0}])
def test_sizes_that_disagree_are_refused(changes):
    with pytest.raises(HandTrackerError, match=r"check the driver|each side must be 1 to 4096"):
        depth_from_image(image(DEPTH.astype("u2"), "16UC1", **changes))


def test_rectified_images_take_p_and_no_distortion():
    lens = replace(CAMERA, distortion=(0.1, -0.2, 0.0, 0.0, 0.0))
    info = camera_message(lens)
    info.p[0] = 55.0
    assert camera_from_info(info) == lens
    assert camera_from_info(info, rectified=True) == replace(CAMERA, fx=55.0)
    info.p[:] = 0
    assert camera_from_info(info, rectified=True) == CAMERA


def test_an_uncalibrated_camera_is_refused():
    with pytest.raises(HandTrackerError, match="calibrate the camera"):
        camera_from_info(replace(camera_message(), k=np.zeros(9)))


def test_rectified_topics():
    assert all(map(is_rectified, ["/camera/depth/image_rect_raw", "/kinect2/sd/image_depth_rect", "image_rect"]))
    assert not any(map(is_rectified, ["/camera/depth/image_raw", "/direct/depth", "/corrected/image"]))


def test_seconds():
    assert seconds(SimpleNamespace(sec=1_700_000_000, nanosec=250_000_000)) == 1_700_000_000.25
