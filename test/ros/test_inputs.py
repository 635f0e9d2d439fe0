"""How the running nodes cope with cameras."""

import time
from dataclasses import replace

from rclpy.duration import Duration
from rclpy.qos import qos_profile_sensor_data
from ros.support import DEPTH_ONLY, restamped
from sensor_msgs.msg import Image
from std_msgs.msg import Int32

from hand_tracker.recordings.bag_writer import DEPTH_TOPIC, INFO_TOPIC
from hand_tracker.ros.inputs import Input
from hand_tracker.ros.player import frame_messages
from hand_tracker.ros.rig import TOGETHER


def stream_until(rig, messages, condition):
    """Repeats frames, as a camera does, so that losing one does not matter."""

    def send_and_check():
        rig.player.send(messages())
        rig.player.listen_until(time.monotonic() + 0.1)
        return condition()

    rig.player.wait_for(send_and_check, "the nodes to react")


def stream_until_tracked(rig, scene, start):
    frames = iter(restamped(scene * 60, start))
    rig.player.received.clear()
    stream_until(rig, lambda: frame_messages(next(frames)), lambda: any(m.hands for m in rig.player.received))
    return next(message for message in rig.player.received if message.hands)


def test_a_busy_node_comes_back_to_the_newest_message_alone(rig):
    player, heard = rig.player, []
    publisher, topic = player.create_publisher(Int32, "count", 100), Input(player, Int32, "count", heard.append)
    player.wait_for(lambda: topic.connect() or publisher.get_subscription_count(), "the subscription")
    for count in range(100):
        publisher.publish(Int32(data=count))
    assert publisher.wait_for_all_acked(Duration(seconds=60))
    player.wait_for(lambda: heard and heard[-1].data == 99, "the last message")
    assert len(heard) == 1


def test_depth_as_a_namespace_then_from_a_best_effort_driver_then_as_the_image_topic(rig, scene):
    rig.start(TOGETHER)
    flat = {DEPTH_TOPIC: "camera/depth", INFO_TOPIC: "camera/camera_info"}
    for start, topics, qos in ((100, {}, 5), (200, {}, qos_profile_sensor_data), (300, flat, 5)):
        rig.player.start_camera(DEPTH_ONLY | topics, qos)
        assert stream_until_tracked(rig, scene, start).header.stamp.sec >= start


def test_the_kinect_preset_hears_kinect_ros2s_topics(rig, scene):
    remappings = [f"/kinect/depth/{name}:={rig.namespace}/camera/depth/{name}" for name in ("image_raw", "camera_info")]
    remappings.append(f"__ns:={rig.namespace}")
    rig.spawn("camera:=kinect", "--ros-args", *(word for rule in remappings for word in ("-r", rule)))
    rig.player.start_camera(DEPTH_ONLY)
    assert len(stream_until_tracked(rig, scene, 0).hands) == 1


def test_without_depth_it_says_so_once_and_lists_the_image_topics(rig):
    rig.player.create_publisher(Image, "elsewhere/image", 1)
    rig.start(TOGETHER)
    rig.player.wait_for(lambda: "no depth" in rig.log, "the warning")
    rig.player.listen_until(time.monotonic() + 3.5)
    (warning,) = (line for line in rig.log.splitlines() if "no depth" in line)
    assert f"{rig.namespace}/camera/depth or {rig.namespace}/camera/depth/image_raw" in warning
    assert f"{rig.namespace}/elsewhere/image" in warning


def test_bad_frames_are_reported_once_each_and_tracking_goes_on(rig, scene):
    rig.start(TOGETHER)
    rig.player.start_camera(DEPTH_ONLY)
    good = frame_messages(scene[0])
    depth, info = good[DEPTH_TOPIC], good[INFO_TOPIC]
    faults = {
        "no calibration on": {DEPTH_TOPIC: depth},
        "the calibration is unusable": {INFO_TOPIC: replace(info, k=info.k * 0), DEPTH_TOPIC: depth},
        "encoding is 'rgb8'": good | {DEPTH_TOPIC: replace(depth, encoding="rgb8")},
        "cannot have 10 bytes": good | {DEPTH_TOPIC: replace(depth, data=depth.data[:10])},
        "calibration is for 640x480": good | {DEPTH_TOPIC: replace(depth, height=240)},
    }
    for text, messages in faults.items():
        stream_until(rig, lambda messages=messages: messages, lambda text=text: text in rig.log)
        rig.player.send(messages)
        rig.player.listen_until(time.monotonic() + 0.2)
    assert not rig.player.received
    stream_until_tracked(rig, scene, 1.0)
    assert [rig.log.count(text) for text in faults] == [1] * len(faults)
