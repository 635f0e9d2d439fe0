"""segmentation_node with each driver's topics, in front of the same pose_node and tracking_node."""

import time
from dataclasses import replace

import numpy as np
import pytest
from diagnostic_msgs.msg import DiagnosticArray
from rclpy.qos import qos_profile_sensor_data
from recordings.samples import tf_message
from ros.drivers import DRIVERS, seen_by
from ros.support import DEPTH_ONLY, joints_of, record, restamped, stream_until, stream_until_tracked
from rosgraph_msgs.msg import Clock
from tf2_msgs.msg import TFMessage

from hand_tracker.frame import FRAME_ID
from hand_tracker.msg import HandSkeleton
from hand_tracker.pipeline import HandTracker
from hand_tracker.recordings.bag_types import serialize
from hand_tracker.recordings.bag_writer import DEPTH_TOPIC, INFO_TOPIC
from hand_tracker.ros.cameras import PRESETS
from hand_tracker.ros.playback.rig import TOGETHER, Rig
from hand_tracker.ros.publishing import LATCHED
from hand_tracker.ros.skeletons import hand_from_message


@pytest.fixture(scope="module")
def later_nodes(shared_rig):
    shared_rig.start([("pose_node", "tracking_node")])
    return shared_rig


@pytest.fixture
def rig(later_nodes):
    """Each test starts a segmentation_node of its own."""
    yield later_nodes
    later_nodes.player.stop_camera()
    segmentation = later_nodes.processes.pop()
    segmentation.terminate()
    assert segmentation.wait(timeout=60) == 0


@pytest.fixture(scope="module")
def reference(scene):
    return HandTracker(scene[0].camera).update(scene[0].depth, 0.0)[0].joints


def test_every_preset_has_a_driver_to_test_it():
    assert DRIVERS.keys() == PRESETS.keys() - {"default"}


@pytest.mark.parametrize("name", DRIVERS)
def test_a_preset_gives_the_hand_in_metres_and_uses_the_colour(rig, color_scene, reference, name):
    driver, player = DRIVERS[name], rig.player
    count = rig.log.count("colour helps")
    extrinsics = ["color_extrinsics:=0.025 0 0"] * (name == "kinect")
    rig.spawn("--node=segmentation_node", f"camera:={name}", "view_frame:=view", *extrinsics, *rig.ros_arguments)
    driver.start(player, qos_profile_sensor_data if name == "realsense" else 5)
    message = stream_until_tracked(rig, color_scene[:1], driver.messages)
    stream_until(rig, color_scene[:1], lambda _: rig.log.count("colour helps") > count, driver.messages)
    assert message.header.frame_id == driver.frames[0]
    views = []
    player.create_subscription(TFMessage, "tf_static", lambda tf: views.extend(tf.transforms), LATCHED)
    link = (driver.frames[0], "view")
    player.wait_for(lambda: link in [(each.header.frame_id, each.child_frame_id) for each in views], "RViz's frame")
    assert np.linalg.norm(joints_of(message) - reference, axis=1).mean() < 0.01


def test_remapping_simulated_time_and_a_camera_that_moves(rig, scene):
    player = rig.player
    remapping = ("-r", f"/camera/depth:={rig.namespace}/wrist/depth")
    settings = ("fixed_frame:=world", "use_sim_time:=true", "use_color:=false")
    rig.spawn("--node=segmentation_node", *settings, *rig.ros_arguments, *remapping)
    tf, clock = player.create_publisher(TFMessage, "tf", 100), player.create_publisher(Clock, "clock", 1)
    health = record(player, DiagnosticArray, "diagnostics")
    player.start_camera(DEPTH_ONLY | {DEPTH_TOPIC: "wrist/depth/image_raw", INFO_TOPIC: "wrist/depth/camera_info"})
    stream_until(rig, scene[:1], lambda _: "TF does not link" in rig.log)

    player.wait_for(lambda: tf.get_subscription_count() and clock.get_subscription_count(), "the subscribers")
    frames = restamped(scene[:1] * 8)
    for index, frame in enumerate(frames):  # The camera rolls at 1.5 rad/s before a still hand.
        tf.publish(serialize(tf_message("world", FRAME_ID, (0, 0, 0), frame.stamp, (0, 0, -index / 20))))
        player.listen_until(time.monotonic() + 0.05)
        message = player.track(replace(frame, depth=seen_by(frame.camera, frame.depth, (0, 0, index / 20))))
    assert abs(hand_from_message(message.hands[0]).angular_velocity[2]) < 0.6

    def is_simulated():
        clock.publish(Clock(clock=message.header.stamp))
        return any(each.header.stamp == message.header.stamp for each in health)

    player.wait_for(is_simulated, "diagnostics in simulated time")


def test_two_cameras_side_by_side(scene):
    with Rig() as left, Rig() as right:
        trees = [record(each.player, TFMessage, "tf") for each in (left, right)]
        for each, prefix in ((left, "left/"), (right, "right/")):
            each.start(TOGETHER, tf_prefix=prefix)
        for each in (left, right):
            each.player.start_camera(DEPTH_ONLY)
        for frame in scene[:5]:
            mirrored = replace(frame, depth=frame.depth[:, ::-1])
            sides = [each.player.track(seen).hands[0].side for each, seen in ((left, mirrored), (right, frame))]
        assert sides == [HandSkeleton.SIDE_LEFT, HandSkeleton.SIDE_RIGHT]
        for each, tree in zip((left, right), trees, strict=True):
            stream_until(each, [mirrored if each is left else frame], lambda _, tree=tree: tree)
        assert [tree[-1].transforms[0].child_frame_id for tree in trees] == ["left/hand_left", "right/hand_right"]
