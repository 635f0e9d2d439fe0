"""The outputs for robots, from one set of running nodes."""

import runpy
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from geometry_msgs.msg import PoseStamped
from ros.support import DEPTH_ONLY, call, joints_of, record, restamped, stream_until
from sensor_msgs.msg import Image, JointState, PointCloud2
from std_msgs.msg import Float64
from std_srvs.srv import Trigger
from tf2_msgs.msg import TFMessage

from hand_tracker.messages.overlay import raw_pixels
from hand_tracker.msg import HandEvent, HandGesture
from hand_tracker.ros.parameters import NODES
from hand_tracker.ros.playback.rig import TOGETHER

OPTIONAL = {
    "palm": PoseStamped,
    "tf": TFMessage,
    "joint_states": JointState,
    "gestures": HandGesture,
    "cloud": PointCloud2,
    "debug_image": Image,
}


@pytest.fixture(scope="module")
def rig(shared_rig):
    shared_rig.start(TOGETHER, tf_joints=True)
    shared_rig.player.start_camera(DEPTH_ONLY)
    return shared_rig


@pytest.fixture(scope="module")
def frame(rig, scene):
    """One frame's message on each topic, as a default reliable subscriber gets it."""
    heard = {topic: record(rig.player, message_type, topic) for topic, message_type in OPTIONAL.items()}
    stream_until(rig, scene, lambda _: all(heard.values()))
    hands = rig.player.track(restamped(scene)[0])

    def of_that_frame(messages):
        return next((m for m in messages if getattr(m, "transforms", [m])[0].header == hands.header), None)

    rig.player.wait_for(lambda: all(map(of_that_frame, heard.values())), "every topic")
    return {"hands": hands} | {topic: of_that_frame(messages) for topic, messages in heard.items()}


def test_palm_tf_joint_states_and_gestures_agree_with_the_skeleton(frame):
    (hand,), (palm, *joints) = frame["hands"].hands, frame["tf"].transforms
    assert frame["palm"].pose == hand.palm
    assert (palm.child_frame_id, palm.transform.rotation) == ("hand_right", hand.palm.orientation)
    assert (len(joints), joints[8].child_frame_id) == (21, "hand_right_index_tip")
    assert frame["joint_states"].position.tolist() == pytest.approx(hand.joint_angles.tolist(), abs=1e-6)
    assert (frame["gestures"].id, frame["gestures"].ray_origin) == (hand.id, hand.joints[hand.INDEX_TIP])


def assert_is_the_hand(points, joints):
    assert len(points) > 500
    assert np.linalg.norm(points[:, None] - joints, axis=2).min(axis=0).max() < 0.03
    assert np.linalg.norm(points.mean(axis=0) - joints.mean(axis=0)) < 0.03


def assert_shows_the_joints(bgr, joints, camera):
    assert all(bgr[row, column].min() > 200 for column, row in raw_pixels(joints[[4, 8, 12, 16, 20]], camera))


def test_the_cloud_is_the_hand_and_the_debug_image_shows_it(frame, scene):
    joints = joints_of(frame["hands"])
    assert_is_the_hand(np.frombuffer(frame["cloud"].data, "<f4").reshape(-1, 3), joints)
    assert_shows_the_joints(np.reshape(frame["debug_image"].data, (480, 640, 3)), joints, scene[0].camera)


def test_sensor_msgs_py_decodes_the_cloud(frame):
    reader = pytest.importorskip("sensor_msgs_py.point_cloud2", reason="it comes with a regular ROS install")
    points = reader.read_points(frame["cloud"])
    assert_is_the_hand(np.array(list(map(tuple, points))), joints_of(frame["hands"]))


def test_cv_bridge_decodes_the_debug_image(frame, scene):
    bridge = pytest.importorskip("cv_bridge", reason="it comes with a regular ROS install", exc_type=ImportError)
    bgr = bridge.CvBridge().imgmsg_to_cv2(frame["debug_image"])
    assert_shows_the_joints(bgr, joints_of(frame["hands"]), scene[0].camera)


def test_each_node_reports_its_rate_latency_and_drops(rig, scene):
    def figures():
        return {node: {each.key: each.value for each in status.values} for node, status in rig.player.health.items()}

    stream_until(rig, scene, lambda _: sum("latency_ms" in each for each in figures().values()) == 3)
    assert figures().keys() == set(NODES)
    for each in figures().values():
        assert each.keys() == {"rate_hz", "dropped_frames", "processing_ms", "latency_ms"}
        assert float(each["rate_hz"]) > 0


@pytest.mark.parametrize("cause", ["a lost hand", "a stopped camera", "a reset", "a looped bag"])
def test_what_a_hand_does_is_ended_by(rig, scene, cause):
    player = rig.player
    events = record(player, HandEvent, "events")
    start = stream_until(rig, scene[:1], lambda start: any(e.started and e.header.stamp.sec >= start for e in events))
    last = next(message for message in reversed(player.received) if message.hands)
    following = replace(scene[0], stamp=max(stamp for stamp in player.arrivals if stamp < start + 999) + 0.5)
    if cause == "a lost hand":
        assert not player.track(replace(following, depth=0 * following.depth)).hands
    elif cause == "a reset":
        assert call(player, Trigger, "reset").success
        assert player.track(following).hands[0].id > last.hands[0].id
    elif cause == "a looped bag":
        assert player.track(replace(following, stamp=start - 5.0)).hands[0].id > last.hands[0].id

    def names(started):
        return sorted(event.name for event in events if event.id == last.hands[0].id and event.started == started)

    player.wait_for(lambda: names(True) == names(False), "an end for every start")
    assert [event.lost for event in events if event.id == last.hands[0].id][-1]


def test_the_teleoperation_example_follows_the_palm_and_holds_still_without_it(rig, scene):
    player = rig.player
    example = runpy.run_path(str(Path(__file__).parents[2] / "examples/teleoperation.py"))
    rule = f"/hand_tracker/skeleton:={rig.namespace}/skeleton"
    node = example["Teleoperation"](context=player.context, cli_args=[*rig.ros_arguments, "-r", rule])
    player.spinner.add_node(node)
    targets, openings = record(player, PoseStamped, "target_pose"), record(player, Float64, "gripper_opening")

    def target_after(frames):
        for each in frames:
            hands = player.track(each).hands
            player.wait_for(lambda hands=hands: not hands or node.last == hands[0], "the example")
        count = len(targets)
        player.wait_for(lambda: len(targets) > count + 2, "a command")
        return example["vector"](targets[-1].pose.position)

    def shifted(columns):
        return replace(scene[0], depth=np.roll(scene[0].depth, columns, axis=1))

    stream_until(rig, scene[:1], lambda _: node.last.id)
    nothing = replace(scene[0], depth=0 * scene[0].depth)
    frames = restamped(
        [nothing] * 16 + [shifted(0)] + [shifted(8 * i) for i in range(9)] + [nothing] * 16 + [shifted(-99)]
    )
    before, moved = target_after(frames[:17]), target_after(frames[17:26])
    across = 64 / scene[0].camera.fx * node.last.palm.position.z
    np.testing.assert_allclose(moved - before, (0, across, 0), atol=0.01)
    opening = openings[-1].data
    assert 0 < opening <= 0.08
    assert target_after(frames[26:-1]).tolist() == target_after(frames[-1:]).tolist() == moved.tolist()
    assert openings[-1].data == opening
    player.spinner.remove_node(node)
    node.destroy_node()
