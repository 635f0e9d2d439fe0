import tracemalloc
from dataclasses import replace

import pytest
from recordings.samples import CAMERA, camera_message, color_message, depth_message, read_all, record
from rosbags.rosbag2 import CompressionMode, StoragePlugin

from hand_tracker import HandTrackerError
from hand_tracker.recordings.bag_reader import Topics
from hand_tracker.recordings.source import open_source

DEPTH, INFO, COLOR = "/camera/depth/image_raw", "/camera/depth/camera_info", "/camera/rgb/image_raw"
PLAIN = [(INFO, camera_message()), (COLOR, color_message(5.0)), (DEPTH, depth_message(5.0))]
OTHER_CAMERA = replace(CAMERA, fx=70.0, distortion=(0.1, 0.0, 0.0, 0.0, 0.0))


@pytest.fixture
def read(tmp_path_factory):
    return lambda messages, **options: read_all(record(tmp_path_factory.mktemp("bags") / "bag", messages), **options)


@pytest.mark.parametrize("compression", [CompressionMode.NONE, CompressionMode.FILE, CompressionMode.MESSAGE])
@pytest.mark.parametrize("storage", StoragePlugin)
def test_storage_formats(tmp_path, storage, compression):
    (frame,) = read_all(record(tmp_path / "bag", PLAIN, storage, compression))
    assert (frame.stamp, frame.camera, frame.depth[0, 0], frame.color.shape) == (5.0, CAMERA, 500, (48, 64, 3))


def test_memory_does_not_grow_with_the_bag(tmp_path):
    path = record(tmp_path / "bag", PLAIN * 1500)
    tracemalloc.start()
    with open_source(path) as recording:
        count = sum(1 for _ in recording)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert count == 1500
    assert peak < (path / "bag.mcap").stat().st_size / 3


def test_depth_does_not_wait_for_colour(read):
    late = [(DEPTH, depth_message(0.0)), (COLOR, color_message(0.0)), (DEPTH, depth_message(0.03))]
    assert [frame.color is None for frame in read([PLAIN[0], *late])] == [True, False]


def test_each_frame_has_the_latest_calibration_or_else_the_first(read):
    frames = read([PLAIN[2], *PLAIN, (INFO, camera_message(OTHER_CAMERA)), PLAIN[2]])
    assert [frame.camera for frame in frames] == [CAMERA, CAMERA, OTHER_CAMERA]


def test_infrared_and_unregistered_colour_are_passed_over(read):
    (frame,) = read(
        [
            ("/camera/ir/image_raw", depth_message(1.0, encoding="mono16")),
            ("/camera/rgb/camera_info", camera_message(OTHER_CAMERA)),
            (COLOR, color_message(5.0, "rgb_optical")),
            PLAIN[0],
            PLAIN[2],
        ]
    )
    assert (frame.stamp, frame.camera, frame.color) == (5.0, CAMERA, None)


@pytest.mark.parametrize(
    ("depth_topic", "info_topic", "other_topic", "other_frame"),
    [
        ("/camera/depth", "/camera/depth/camera_info", "/camera/camera_info", "optical"),
        ("/rgbd/depth_image", "/rgbd/camera_info", "/rgbd/other/camera_info", "optical"),
        ("/camera/depth_registered/image_raw", "/camera/rgb/camera_info", "/camera/ir/camera_info", "ir"),
    ],
)
def test_finds_the_calibration(read, depth_topic, info_topic, other_topic, other_frame):
    other = (other_topic, camera_message(OTHER_CAMERA, other_frame))
    assert read([other, (info_topic, camera_message()), (depth_topic, depth_message())])[0].camera == CAMERA


def test_several_depth_topics_are_listed_and_one_can_be_named(read):
    messages = [*PLAIN, ("/camera/depth/image", depth_message(7.0))]
    with pytest.raises(
        HandTrackerError, match=rf"several depth topics \({DEPTH}, /camera/depth/image\).*--depth-topic"
    ):
        read(messages)
    assert read(messages, topics=Topics(depth="camera/depth/image"))[0].stamp == 7.0


def test_several_colour_topics_are_listed_and_one_or_none_can_be_named(read):
    messages = [("/debug", color_message(5.0, level=9)), *PLAIN]
    with pytest.raises(HandTrackerError, match=r"several colour topics .* --color-topic"):
        read(messages)
    assert read(messages, topics=Topics(color="/debug"))[0].color[0, 0, 0] == 9
    assert read(messages, topics=Topics(color=""))[0].color is None


@pytest.mark.parametrize(("topic", "distortion"), [(DEPTH, OTHER_CAMERA.distortion), ("/camera/depth/image_rect", ())])
def test_distortion_applies_to_raw_topics_whether_from_the_bag_or_a_file(read, tmp_path, topic, distortion):
    (tmp_path / "camera.yaml").write_text(OTHER_CAMERA.to_yaml())
    (from_bag,) = read([(INFO, camera_message(OTHER_CAMERA)), (topic, depth_message())])
    (from_file,) = read([PLAIN[0], (topic, depth_message())], calibration=tmp_path / "camera.yaml")
    assert from_bag.camera == from_file.camera == replace(OTHER_CAMERA, distortion=distortion)


@pytest.mark.parametrize(
    ("messages", "options", "message"),
    [
        (PLAIN[:2], {}, rf"no depth topic \(image topics: {COLOR} \(rgb8\)\)"),
        ([], {}, r"no depth topic \(image topics: none\)"),
        (PLAIN[1:], {}, f"no calibration for {DEPTH} .* --calibration"),
        (PLAIN, {"topics": Topics(depth="/dpeth")}, f"no depth topic /dpeth: give --depth-topic one of .*{DEPTH}"),
        (PLAIN, {"topics": Topics(info="/info")}, f"give --info-topic one of {INFO}"),
        (PLAIN, {"topics": Topics(depth=COLOR)}, "encoding is 'rgb8'"),
        (PLAIN, {"topics": Topics(color=DEPTH)}, "is not colour: name a topic"),
        (PLAIN, {"rate": 15}, "leave --rate out"),
        ([(INFO, camera_message(replace(CAMERA, width=32))), PLAIN[2]], {}, "calibration is for 32x48"),
    ],
)
def test_errors_name_the_cause_and_the_fix(read, messages, options, message):
    with pytest.raises(HandTrackerError, match=message):
        read(messages, **options)
