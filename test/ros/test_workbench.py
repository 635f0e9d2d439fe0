import subprocess

import numpy as np
import pytest
from rclpy.serialization import deserialize_message
from ros.support import DEPTH_ONLY, record, restamped
from scipy.spatial.transform import Rotation
from sensor_msgs.msg import Image
from visualization_msgs.msg import Marker, MarkerArray

from hand_tracker.frame import Frame
from hand_tracker.gestures.templates import read_templates
from hand_tracker.recordings.bag_writer import bag_recorder, frame_messages
from hand_tracker.recordings.source import open_source
from hand_tracker.ros.playback.rig import COMMAND
from hand_tracker.synthesis.film import film
from hand_tracker.synthesis.scene import KINECT
from hand_tracker.synthesis.workbench import OUTCOME, at_the_workbench, helix_bundle
from hand_tracker.workbench.markers import shapes_message
from hand_tracker.workbench.menu import ITEMS, OFFSETS
from hand_tracker.workbench.shapes import Shapes

HOME = np.array([0.0, 0.0, 0.7])


def xyz(message):
    return np.array([message.x, message.y, message.z])


@pytest.mark.parametrize("name", ["a", "abcde"])
@pytest.mark.parametrize("count", [0, 1, 10_001])
def test_points_written_as_bytes_are_what_ros_reads(name, count):
    rng = np.random.default_rng(count)
    shapes = Shapes(name, rng.normal(size=(count, 3)), rng.random((count, 3)), 0.25, np.eye(4))
    (marker,) = deserialize_message(shapes_message(shapes, "eye"), MarkerArray).markers
    assert (marker.ns, marker.scale.z, marker.action) == (name, 0.25, Marker.ADD if count else Marker.DELETE)
    np.testing.assert_array_equal(np.reshape([xyz(point) for point in marker.points], (-1, 3)), shapes.points)
    np.testing.assert_allclose([color.g for color in marker.colors], shapes.colors[:, 1], atol=1e-6)


def test_a_bag_played_through_the_nodes_moves_the_molecule_as_scripted(rig, tmp_path):
    pytest.importorskip("gemmi", reason="the workbench needs its extra")
    with bag_recorder(tmp_path / "bag") as write:
        for frame in film(at_the_workbench(np.random.default_rng(0), HOME + OFFSETS[ITEMS.index("style")])):
            for topic, message in frame_messages(Frame(frame.stamp, frame.depth_mm, KINECT)).items():
                write(topic, round(frame.stamp * 1e9), message)
    (tmp_path / "helix.pdb").write_text(helix_bundle(48))
    rig.start()
    rig.spawn("workbench", str(tmp_path), *rig.ros_arguments, program=COMMAND)
    player, messages = rig.player, record(rig.player, MarkerArray, "workbench/markers")
    player.start_camera(DEPTH_ONLY)

    def latest(name):
        return next((m for message in reversed(messages) for m in message.markers if m.ns == name), Marker())

    with open_source(tmp_path / "bag") as recording:
        for index, frame in enumerate(recording):
            player.track(frame)
            if index == 0:
                player.wait_for(lambda: latest("atoms").points, "the molecule")
                size = np.linalg.norm(xyz(latest("atoms").points[0]))
    player.wait_for(lambda: latest("caption").text == "helix, sticks", "the menu's choice")
    atoms, turn = latest("atoms"), latest("atoms").pose.orientation
    assert np.linalg.norm(xyz(atoms.pose.position) - HOME - OUTCOME.shift) < 0.01
    miss = Rotation.from_quat([*xyz(turn), turn.w]) * Rotation.from_matrix(OUTCOME.turn).inv()
    assert miss.magnitude() < np.radians(10)
    assert np.linalg.norm(xyz(atoms.points[0])) / size == pytest.approx(OUTCOME.zoom, rel=0.05)

    images = record(player, Image, "workbench/stereo")
    player.wait_for(lambda: images, "a stereo image")
    assert len(images[0].data) == images[0].height * images[0].step == 720 * 1280 * 3


def test_a_gesture_is_recorded_from_a_live_topic(rig, scene, tmp_path):
    rig.start([("segmentation_node", "pose_node", "tracking_node")])
    rig.player.start_camera(DEPTH_ONLY)
    rig.player.track(scene[0])
    options = ["--topic", f"{rig.namespace}/skeleton", "--seconds", "0.6", "--file", tmp_path / "mine.json"]
    with subprocess.Popen([*COMMAND, "gestures", "record", "mine", *options], cwd=tmp_path) as recorder:
        for frame in restamped(scene[:1] * 3000, 1.0):
            rig.player.track(frame)
            rig.player.spinner.spin_once(timeout_sec=0.02)
            if recorder.poll() is not None:
                break
    assert list(read_templates(tmp_path / "mine.json")) == ["mine"]
