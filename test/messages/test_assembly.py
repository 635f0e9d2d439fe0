from dataclasses import replace

import numpy as np
import pytest
from recordings.samples import CAMERA, camera_message, color_message, depth_message, tf_message

from hand_tracker import HandTrackerError
from hand_tracker.messages.assembly import FrameAssembler
from hand_tracker.messages.transforms import Transforms, parse_pose
from hand_tracker.recordings.bag_writer import header_message, image_message

WIDE = replace(CAMERA, width=128, height=96, cx=63.5, cy=47.5)


def assemble(color, color_camera=None, extrinsics="", tf=None, frame_id="optical"):
    reports = []
    assembler = FrameAssembler(extrinsics, "", lambda _, text: reports.append(text))
    assembler.depth.info = camera_message(frame_id=frame_id)
    assembler.color.info = color_camera and camera_message(color_camera, "rgb")
    assembler.colors.add(color)
    if tf:
        assembler.transforms.add(tf, static=True)
    return assembler.frame(depth_message(1.0, frame_id)), reports


@pytest.mark.parametrize(
    ("arguments", "reason"),
    [
        ({"color": color_message(1.0, "rgb")}, "not registered to the depth and has no calibration"),
        ({"color": color_message(1.0, ""), "frame_id": ""}, "not registered"),
        ({"color": color_message(1.0, size=(96, 128))}, "not registered"),
        ({"color": color_message(1.0, ""), "color_camera": CAMERA}, "'rgb' is not linked to the depth's 'optical'"),
        ({"color": color_message(1.0, encoding="yuyv")}, "encoding is 'yuyv'"),
        ({"color": color_message(1.0, "rgb"), "color_camera": WIDE, "extrinsics": "0 0 0"}, "RGB of 128x96"),
    ],
)
def test_colour_that_may_not_line_up_is_left_out_with_the_reason(arguments, reason):
    frame, (report,) = assemble(**arguments)
    assert frame.color is None
    assert reason in report


@pytest.mark.parametrize("placing", [{"extrinsics": "0.1, 0, 0"}, {"tf": tf_message("optical", "rgb", (0.1, 0, 0))}])
def test_unregistered_colour_is_read_where_its_own_camera_sees_the_point(placing):
    pixels = np.zeros((96, 128, 3), np.uint8)
    pixels[..., 1], pixels[..., 0] = np.mgrid[:96, :128]
    frame, reports = assemble(image_message(header_message(1.0, ""), pixels, "rgb8"), WIDE, **placing)
    points = np.array([[0.005, 0.004, 0.5], [9.0, 0.0, 0.5], [0.0, 0.0, -0.5]])
    assert frame.color.at(points).tolist() == [[round(63.5 - 60 * 0.095 / 0.5), 48, 0]]
    assert not reports


def test_depth_without_a_frame_of_its_own_gets_one_that_tf_accepts():
    frames = [assemble(color_message(), frame_id=name)[0].frame_id for name in ("", "/from_ros1")]
    assert frames == ["camera_depth_optical_frame", "from_ros1"]


def test_tf_is_chained_and_interpolated_but_never_taken_from_long_ago():
    tree = Transforms()
    tree.add(tf_message("arm", "camera", (1, 0, 0)), static=True)
    tree.add(tf_message("world", "table", (0, 0, 2)), static=True)
    for stamp, angle in ((10.0, 0.0), (10.1, 0.2)):
        tree.add(tf_message("world", "arm", (0, 0, 0), stamp, (0, 0, angle)), static=False)
    np.testing.assert_allclose(tree.lookup("table", "camera", 10.05)[:3, 3], (np.cos(0.1), np.sin(0.1), -2), atol=1e-6)
    assert [tree.lookup("table", "camera", 11.0), tree.lookup("table", "moon", 10.0)] == [None, None]


def test_tf_survives_loops_in_time_and_in_the_tree_and_numbers_that_are_not_finite():
    tree = Transforms()
    for parent, child, x, stamp in (("a", "b", 1, 50), ("a", "b", 2, 1), ("a", "b", np.nan, 1.1), ("b", "a", -2, 1)):
        tree.add(tf_message(parent, child, (x, 0, 0), stamp), static=False)
    assert tree.lookup("a", "b", 1.1)[0, 3] == pytest.approx(2)


def test_a_pose_as_angles_or_as_a_quaternion():
    np.testing.assert_allclose(
        parse_pose("0 0 0.1 0 0 1.570796", "pose"), parse_pose("[0,0,.1,0,0,1,1]", "pose"), atol=1e-6
    )


@pytest.mark.parametrize("text", ["25 0 0", "0 0", "0 0 nan", "left", "0 0 0 0 0 0 0"])
def test_a_bad_pose_names_the_form(text):
    with pytest.raises(HandTrackerError, match="give x y z in metres"):
        parse_pose(text, "color_extrinsics")
