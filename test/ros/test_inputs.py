"""How one set of running nodes copes with whatever cameras send."""

import time
from dataclasses import replace

import cv2
import numpy as np
import pytest
from diagnostic_msgs.msg import DiagnosticStatus
from rclpy.duration import Duration
from rclpy.qos import qos_profile_sensor_data
from recordings.malformed import malformed_frames
from recordings.samples import compressed_depth, compressed_message
from ros.drivers import RATIONAL, centred, seen_by
from ros.support import DEPTH_ONLY, distance, joints_of, record, restamped, stream_until, stream_until_tracked
from sensor_msgs.msg import Image
from std_msgs.msg import Int32

from hand_tracker.recordings.bag_types import MESSAGES
from hand_tracker.recordings.bag_writer import (
    COLOR_TOPIC,
    DEPTH_TOPIC,
    INFO_TOPIC,
    frame_messages,
    header_message,
    image_message,
)
from hand_tracker.ros.inputs import Input
from hand_tracker.ros.playback.rig import TOGETHER


@pytest.fixture(scope="module")
def rig(shared_rig):
    shared_rig.player.create_publisher(Image, "elsewhere/image", 1)
    shared_rig.start(TOGETHER)
    return shared_rig


def start_camera(rig, frames, topics=DEPTH_ONLY, convert=frame_messages, **options):
    """Returns once the nodes are connected to this camera, and no longer to the last one."""
    rig.player.start_camera(topics, **options)
    stream_until_tracked(rig, frames[:1], convert)


def track_afresh(rig, frame, convert=frame_messages):
    return joints_of(rig.player.track(convert(restamped([frame])[0])))


def with_depth(make):
    """Converts a frame as usual, but for `make(header, depth)`."""

    def convert(frame):
        messages = frame_messages(frame)
        return messages | {DEPTH_TOPIC: make(messages[DEPTH_TOPIC].header, frame.depth)}

    return convert


def metres(depth):
    missing = np.resize([np.nan, np.inf, -np.inf, 0], depth.shape)
    return np.where((depth > 0) & (depth < 1400), depth / 1000, missing).astype(np.float32)


def padded(header, pixels, encoding):
    """Big-endian, with three spare bytes in each row."""
    rows = np.pad(pixels.astype(pixels.dtype.newbyteorder(">")).view(np.uint8), ((0, 0), (0, 3)), constant_values=255)
    return replace(image_message(header, pixels, encoding), is_bigendian=1, step=rows.shape[1], data=rows.ravel())


def test_each_fault_is_explained_once_and_tracking_starts_when_it_is_gone(rig, scene):
    """First in the file, since it needs nodes that have never had a calibration."""
    rig.player.wait_for(lambda: "no depth" in rig.log, "the warning")
    rig.player.start_camera(DEPTH_ONLY)
    good = frame_messages(scene[0])
    depth, info = good[DEPTH_TOPIC], good[INFO_TOPIC]
    faults = {
        "no calibration has come; set camera_info_topic": {DEPTH_TOPIC: depth},
        "the calibration is unusable": {INFO_TOPIC: replace(info, k=info.k * 0), DEPTH_TOPIC: depth},
        "encoding is 'rgb8': use a topic with 16UC1": good | {DEPTH_TOPIC: replace(depth, encoding="rgb8")},
        "too little data": good | {DEPTH_TOPIC: replace(depth, data=depth.data[:10])},
        "calibration is for 640x480": good | {DEPTH_TOPIC: replace(depth, height=240)},
        "set depth_unit to 0.001": frame_messages(replace(scene[0], depth=scene[0].depth.astype(np.float32))),
    }
    for text, messages in faults.items():
        stream_until(rig, scene, lambda _, text=text: text in rig.log, lambda _, messages=messages: messages)
        rig.player.send(messages)

    def reports(level):
        return lambda _: rig.player.health["segmentation_node"].level == level

    stream_until(rig, scene, reports(DiagnosticStatus.ERROR), lambda _: messages)
    stream_until_tracked(rig, scene)
    stream_until(rig, scene, reports(DiagnosticStatus.OK))
    for text in ("no depth on", *faults):
        (line,) = (line for line in rig.log.splitlines() if text in line)
        advice, _, seen = line.partition("image topics seen")
        assert f"{rig.namespace}/camera/depth/image_raw" in advice
        assert f"{rig.namespace}/elsewhere/image" in seen


def test_a_busy_node_comes_back_to_the_newest_message_alone(rig):
    player, heard = rig.player, []
    publisher, topic = player.create_publisher(Int32, "count", 100), Input(player, [Int32], "count", heard.append)
    player.wait_for(lambda: topic.connect() or publisher.get_subscription_count(), "the subscription")
    for count in range(100):
        publisher.publish(Int32(data=count))
    assert publisher.wait_for_all_acked(Duration(seconds=60))
    player.wait_for(lambda: heard and heard[-1].data == 99, "the last message")
    assert len(heard) == 1


def test_a_best_effort_driver_and_then_depth_as_the_image_topic(rig, scene):
    flat = {DEPTH_TOPIC: "camera/depth", INFO_TOPIC: "camera/camera_info"}
    for topics, qos in (({}, qos_profile_sensor_data), (flat, 5)):
        rig.player.start_camera(DEPTH_ONLY | topics, qos)
        assert len(stream_until_tracked(rig, scene).hands) == 1


def test_every_encoding_of_depth_gives_the_same_skeleton(rig, scene):
    frame = replace(scene[0], depth=scene[0].depth * (scene[0].depth < 1400))
    start_camera(rig, [frame])
    reference = track_afresh(rig, frame)
    for make in (
        lambda header, depth: image_message(header, depth, "mono16"),
        lambda header, depth: image_message(header, metres(depth), "32FC1"),
        lambda header, depth: padded(header, depth, "16UC1"),
        lambda header, depth: padded(header, metres(depth), "32FC1"),
    ):
        assert distance(track_afresh(rig, frame, with_depth(make)), reference) < 0.001

    def compressing(codec, unit):
        return with_depth(lambda header, depth: compressed_depth(header, unit(depth), codec))

    start_camera(rig, [frame], DEPTH_ONLY, compressing("png", metres), compressed=DEPTH_TOPIC)
    for codec in ("png", "rvl"):
        for unit in (np.asarray, metres):
            assert distance(track_afresh(rig, frame, compressing(codec, unit)), reference) < 0.001


def test_the_size_may_change_in_mid_stream_and_so_may_binning_and_roi(rig, scene):
    start_camera(rig, scene)
    cameras = [scene[0].camera, centred(320, 240, 262.5), centred(1920, 1080, 1050.0), scene[0].camera]
    frames = restamped([replace(scene[0], camera=each, depth=seen_by(each, scene[0].depth)) for each in cameras])
    results = [rig.player.track(frame) for frame in frames]

    cut = with_depth(lambda header, depth: image_message(header, depth[20:420:2, 100:500:2], "16UC1"))(
        replace(frames[-1], stamp=frames[-1].stamp + 0.03)
    )
    roi = MESSAGES.RegionOfInterest(x_offset=100, y_offset=20, width=400, height=400)
    results.append(rig.player.track(cut | {INFO_TOPIC: replace(cut[INFO_TOPIC], binning_x=2, binning_y=2, roi=roi)}))
    assert len({result.hands[0].id for result in results}) == 1
    for result in results:
        assert np.linalg.norm(joints_of(result) - joints_of(results[0]), axis=1).mean() < 0.005


def test_a_hand_in_the_corner_of_a_wide_unrectified_image_is_metrically_right(rig, scene):
    start_camera(rig, scene)
    wide, turn = centred(640, 576, 504.0, RATIONAL), (0.4, -0.45, 0)
    expected = track_afresh(rig, scene[0]) @ cv2.Rodrigues(np.array(turn))[0].T
    assert (wide.project_raw(expected).mean(axis=0) < (110, 110)).all()
    frame = replace(scene[0], camera=wide, depth=seen_by(wide, scene[0].depth, turn))
    wrist_and_knuckles = [0, 5, 9, 13, 17]
    assert np.linalg.norm(track_afresh(rig, frame) - expected, axis=1)[wrist_and_knuckles].mean() < 0.008
    assert np.linalg.norm(wide.project_raw(expected) - wide.project(expected), axis=1).mean() > 30


def test_colour_in_any_state_never_holds_up_depth_and_is_used_only_if_it_lines_up(rig, color_scene):
    player, frame = rig.player, replace(color_scene[0], color=np.full((480, 640, 3), (200, 0, 0), np.uint8))
    pictures = record(player, Image, "debug_image")

    def is_used(make):
        """By whether the debug image shows it. `make(stamp)` gives the colour image, or None."""

        def convert(sent):
            color = make(sent.stamp)
            return ({COLOR_TOPIC: color} if color else {}) | frame_messages(replace(sent, color=None))

        def shown(start):
            return [bytes(each.data[:3]) for each in pictures if each.header.stamp.sec >= start][2:]

        start = stream_until(rig, [frame], lambda start: len(shown(start)) >= 2, convert)
        return any(blue < 5 and green < 5 and red > 190 for blue, green, red in shown(start))

    def raw(encoding="rgb8", late=0.0, frame_id=frame.frame_id):
        pixels = cv2.cvtColor(frame.color, cv2.COLOR_RGB2RGBA)[..., ["rgba".index(each) for each in encoding[:-1]]]
        return lambda stamp: image_message(header_message(stamp - late, frame_id), pixels, encoding)

    start_camera(rig, [frame], {})
    assert all(is_used(raw(encoding)) for encoding in ("rgb8", "bgr8", "rgba8", "bgra8"))
    assert is_used(lambda stamp: raw()(0.0))
    assert is_used(lambda stamp: raw()(stamp) if round(30 * stamp) % 2 else None)
    assert not is_used(raw(late=0.3))
    assert not is_used(raw(frame_id="another_camera"))
    assert not is_used(lambda stamp: None)

    jpeg = cv2.imencode(".jpg", frame.color[..., ::-1])[1].tobytes()
    player.start_camera(compressed=COLOR_TOPIC)
    assert is_used(lambda stamp: compressed_message(header_message(stamp), jpeg, "rgb8; jpeg compressed bgr8"))


def test_malformed_frames_cost_nothing_but_themselves(rig, scene):
    start_camera(rig, scene)
    for info, image in malformed_frames(200, scene[0], compressed=False):
        rig.player.send({INFO_TOPIC: info, DEPTH_TOPIC: image})
        rig.player.listen_until(time.monotonic() + 0.003)
    assert np.isfinite(joints_of(stream_until_tracked(rig, scene))).all()
    assert "Traceback" not in rig.log
