"""What release 92f3dcf wrote opens whole with today's code. README.md says how the files were made."""

import csv
import json
import pkgutil
import shutil
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest
import yaml
from rosbags.rosbag2 import Reader
from rosbags.typesys import get_types_from_msg

from hand_tracker import HandTracker
from hand_tracker.cli.main import main
from hand_tracker.recordings.bag import Bag
from hand_tracker.recordings.bag_types import MESSAGES, TYPES
from hand_tracker.ros.config import Config
from hand_tracker.segmentation.skin import load_skin_model
from hand_tracker.synthesis.film import film
from hand_tracker.synthesis.sequence import KINECT, generate_sequence
from hand_tracker.synthesis.signs import signing

OLD = Path(__file__).parent / "92f3dcf"
OLD_BAG = OLD / "tracks_bag"
OLD_FRAME_COUNT = 12
OWN_MESSAGES = ("HandSkeleton", "HandSkeletonArray", "HandGesture", "HandEvent")

ROUNDING = 2e-6  # JSON Lines has six decimals, and some message fields are float32.
ROUGH_ERROR_M = 0.05  # That release's mean joint error with these small models is 6 to 23 mm, by method.

DOCUMENTED_NAMES = [
    "hand_tracker:Camera",
    "hand_tracker:ColorView",
    "hand_tracker:Event",
    "hand_tracker:Gesture",
    "hand_tracker:Hand",
    "hand_tracker:HandTracker",
    "hand_tracker:HandTrackerError",
    "hand_tracker.anatomy.chain:ANGLE_NAMES",
    "hand_tracker.anatomy.chain:LOWER_LIMITS",
    "hand_tracker.anatomy.chain:UPPER_LIMITS",
    "hand_tracker.evaluation.recorded:recorded_set",
    "hand_tracker.evaluation.scores:evaluate",
    "hand_tracker.evaluation.synthetic:synthetic_set",
    "hand_tracker.evaluation.variations:varied",
    "hand_tracker.recordings.source:open_source",
    "hand_tracker.settings:Settings",
    "hand_tracker.synthesis.clutter",
    "hand_tracker.synthesis.film:film",
    "hand_tracker.synthesis.scripts",
    "hand_tracker.synthesis.sequence:KINECT",
    "hand_tracker.synthesis.sequence:generate_sequence",
]
"""What that release's README, docs and examples import, but for `hand_tracker.msg`, which only ROS can load."""


def run(*words):
    assert main([str(word) for word in words]) == 0


def read_json_lines(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


def read_rows(path):
    with path.open(newline="") as file:
        return list(csv.DictReader(file))


@pytest.fixture(scope="module")
def frames():
    return list(generate_sequence(10, seed=1))


@pytest.fixture(scope="module")
def old_lines():
    lines = read_json_lines(OLD / "tracks.jsonl")
    assert len(lines) == OLD_FRAME_COUNT
    return lines


@pytest.fixture(scope="module")
def scene(tmp_path_factory):
    folder = tmp_path_factory.mktemp("scene")
    run("synth", folder, "--format", "folder", "--frames", 10, "--seed", 1)
    return folder


def median_error(tracker, frames):
    """The median, over frames, of the mean joint error of the hand nearest to the true one."""
    errors = []
    for frame in frames:
        hands = tracker.update(frame.depth_mm, frame.stamp, frame.color)
        hand_errors = [np.linalg.norm(hand.joints - frame.joints, axis=1).mean() for hand in hands]
        errors.append(min(hand_errors, default=np.inf))
    return np.median(errors)


@pytest.mark.parametrize(
    ("method", "proposals"), [("unified", "network"), ("unified", "all"), ("paper", "network"), ("ghand", "network")]
)
def test_each_method_tracks_with_the_old_models(frames, method, proposals):
    tracker = HandTracker(KINECT, model=OLD / "models", method=method, proposals=proposals, min_confidence=0)
    assert median_error(tracker, frames) < ROUGH_ERROR_M


def test_the_old_skin_model_knows_its_glove(frames):
    glove_and_bare_skin = np.uint8([[40, 90, 200], [200, 150, 120]])
    probabilities = load_skin_model(str(OLD / "skin.npz")).probability(glove_and_bare_skin)
    assert probabilities == pytest.approx([1, 0], abs=0.01)

    tracker = HandTracker(KINECT, skin_model=OLD / "skin.npz", min_confidence=0)
    assert median_error(tracker, frames) < ROUGH_ERROR_M


def test_the_old_parameter_file_gives_every_value_as_written():
    path = OLD / "hand_tracker.yaml"
    written = yaml.safe_load(path.read_text())["/**"]["ros__parameters"]
    values = Config(path).for_all_nodes()
    assert values == written

    changed = {
        "camera": "realsense",
        "use_color": False,
        "side": "left",
        "tf_prefix": "cell/",
        "method": "ghand",
        "max_hands": 3,
        "max_distance": 1.25,
        "min_x": -0.75,
        "min_confidence": 0.25,
    }
    assert {name: values[name] for name in changed} == changed


def test_the_old_plain_settings_file_gives_every_value_as_written():
    values = Config(OLD / "plain.yaml").for_all_nodes()
    assert values == {"camera": "orbbec", "method": "paper", "max_distance": 1.2, "max_hands": 1, "tf_joints": True}


@pytest.mark.parametrize(("name", "angle_count"), [("hand_tracker.yaml", 21), ("plain.yaml", 0)])
def test_the_command_line_takes_the_old_settings_files(scene, tmp_path, name, angle_count):
    """The plain file chooses `paper`, the one method that gives no joint angles."""
    run("track", scene, "--config", OLD / name, "--out", tmp_path / "tracks.jsonl")
    (hand,) = read_json_lines(tmp_path / "tracks.jsonl")[-1]["hands"]
    assert len(hand["joint_angles"]) == angle_count


@pytest.mark.parametrize(("number_sign", "expected"), [(6, "call me"), (2, "victory")])
def test_the_old_gesture_is_recognised_on_another_hand_and_only_in_its_shape(number_sign, expected):
    tracker = HandTracker(KINECT, gestures=OLD / "gestures.json", max_hands=1)
    clip = signing(np.random.default_rng(1), number_sign)
    for frame in film(clip, side="left"):
        hands = tracker.update(frame.depth_mm, frame.stamp)
    assert [hand.gesture.name for hand in hands] == [expected]


def test_a_gesture_learned_from_the_old_bag_joins_the_old_file(tmp_path):
    """The old gesture was learned from the same frames, so the two must have one shape."""
    file = shutil.copy(OLD / "gestures.json", tmp_path)
    run("gestures", "record", "again", "--source", OLD_BAG, "--file", file)

    old = json.loads((OLD / "gestures.json").read_text())["gestures"]["call me"]
    gestures = json.loads(Path(file).read_text())["gestures"]
    assert gestures["call me"] == old
    np.testing.assert_allclose(gestures["again"]["joints_mm"], old["joints_mm"], atol=1.0)


@pytest.mark.parametrize("name", OWN_MESSAGES)
def test_todays_message_definitions_have_the_old_bags_type_hashes(name):
    metadata = yaml.safe_load((OLD_BAG / "metadata.yaml").read_text())["rosbag2_bagfile_information"]
    topics = [entry["topic_metadata"] for entry in metadata["topics_with_message_count"]]
    old_hashes = {topic["type"]: topic["type_description_hash"] for topic in topics}
    message_type = getattr(MESSAGES, name).__msgtype__
    assert TYPES.hash_rihs01(message_type) == old_hashes[f"hand_tracker/msg/{name}"]


@pytest.mark.parametrize("name", OWN_MESSAGES)
def test_todays_message_definitions_keep_the_old_constants(name):
    """A type hash leaves out constants, such as the joints' indices."""
    message_class = getattr(MESSAGES, name)
    message_type = message_class.__msgtype__
    with Reader(OLD_BAG) as reader:
        (connection,) = [each for each in reader.connections if each.msgtype == message_type]
    old_constants, _ = get_types_from_msg(connection.msgdef.data, message_type)[message_type]
    for constant, _, value in old_constants:
        assert getattr(message_class, constant) == value


def old_messages(topic, name):
    """Decodes a topic of the old bag with today's definition of the type `name`."""
    message_type = getattr(MESSAGES, name).__msgtype__
    with closing(Bag(OLD_BAG)) as bag:
        assert topic in bag.topics(message_type)
        return [message for _, message in bag.messages([topic])]


def xyz(vector):
    return [vector.x, vector.y, vector.z]


def assert_close(actual, expected):
    np.testing.assert_allclose(actual, expected, rtol=0, atol=ROUNDING)


def assert_header_matches(message, line):
    assert message.header.frame_id == "camera_depth_optical_frame"
    assert_close(message.header.stamp.sec + message.header.stamp.nanosec / 1e9, line["stamp"])


def assert_skeleton_matches(skeleton, line):
    (hand,) = line["hands"]
    assert_header_matches(skeleton, line)
    assert skeleton.id == hand["id"]
    assert skeleton.side == {"left": skeleton.SIDE_LEFT, "right": skeleton.SIDE_RIGHT}[hand["side"]]
    assert_close(skeleton.confidence, hand["confidence"])
    assert_close([xyz(joint) for joint in skeleton.joints], hand["joints"])
    assert_close(skeleton.joint_confidence, hand["joint_confidence"])
    assert list(skeleton.joint_visible) == hand["joint_visible"]
    assert_close(xyz(skeleton.palm.position), hand["palm"]["position"])
    assert_close([*xyz(skeleton.palm.orientation), skeleton.palm.orientation.w], hand["palm"]["orientation"])
    assert_close(xyz(skeleton.palm_velocity.linear), hand["palm_velocity"]["linear"])
    assert_close(xyz(skeleton.palm_velocity.angular), hand["palm_velocity"]["angular"])
    assert_close(skeleton.joint_angles, hand["joint_angles"])


def test_the_old_bags_skeletons_are_those_of_the_old_json_lines(old_lines):
    for skeleton, line in zip(old_messages("/hand_tracker/skeleton", "HandSkeleton"), old_lines, strict=True):
        assert_skeleton_matches(skeleton, line)


def test_the_old_bags_skeleton_arrays_are_those_of_the_old_json_lines(old_lines):
    for array, line in zip(old_messages("/hand_tracker/hands", "HandSkeletonArray"), old_lines, strict=True):
        assert_header_matches(array, line)
        (skeleton,) = array.hands
        assert_skeleton_matches(skeleton, line)


def test_the_old_bags_gestures_are_those_of_the_old_json_lines(old_lines):
    for gesture, line in zip(old_messages("/hand_tracker/gestures", "HandGesture"), old_lines, strict=True):
        (hand,) = line["hands"]
        assert_header_matches(gesture, line)
        assert gesture.id == hand["id"]
        assert gesture.side == {"left": gesture.SIDE_LEFT, "right": gesture.SIDE_RIGHT}[hand["side"]]
        assert gesture.name == hand["gesture"] == "call me"
        assert gesture.number_sign == hand["number_sign"] == 6
        assert_close(gesture.pinch, hand["pinch"])
        assert_close(gesture.grab, hand["grab"])
        assert list(gesture.straight) == hand["straight"]
        assert_close(xyz(gesture.ray_origin), hand["ray"]["origin"])
        assert_close(xyz(gesture.ray_direction), hand["ray"]["direction"])


def test_the_old_bags_events_are_those_of_the_old_json_lines(old_lines):
    (line,) = [line for line in old_lines if "events" in line]
    messages = old_messages("/hand_tracker/events", "HandEvent")
    assert [message.kind for message in messages] == [messages[0].KIND_GESTURE, messages[0].KIND_NUMBER]
    for message, event in zip(messages, line["events"], strict=True):
        assert_header_matches(message, line)
        assert message.side == {"left": message.SIDE_LEFT, "right": message.SIDE_RIGHT}[event["side"]]
        for field in ("id", "kind", "name", "started", "lost"):
            assert getattr(message, field) == event[field]
        assert_close(xyz(message.position), event["position"])


def key_paths(value, prefix=""):
    """Names every key in nested JSON, like `/hands/palm/position`."""
    paths = set()
    if isinstance(value, dict):
        for key, inner in value.items():
            paths.add(f"{prefix}/{key}")
            paths |= key_paths(inner, f"{prefix}/{key}")
    elif isinstance(value, list):
        for inner in value:
            paths |= key_paths(inner, prefix)
    return paths


def test_todays_track_files_have_every_old_key_and_column(scene, old_lines, tmp_path):
    run("track", scene, "--out", tmp_path / "tracks.jsonl", "--out", tmp_path / "tracks.csv")

    old_keys = key_paths(old_lines)
    assert {"/hands/palm/orientation", "/events/kind"} <= old_keys
    assert old_keys - key_paths(read_json_lines(tmp_path / "tracks.jsonl")) == set()

    old_columns = set(read_rows(OLD / "tracks.csv")[0])
    assert {"index_tip_x", "palm_qw", "index_pip_flexion"} <= old_columns
    assert old_columns - set(read_rows(tmp_path / "tracks.csv")[0]) == set()


@pytest.mark.parametrize("name", DOCUMENTED_NAMES)
def test_what_the_old_manual_imports_still_imports(name):
    assert pkgutil.resolve_name(name) is not None


def test_frames_and_recordings_are_importable_from_the_package(scene):
    from hand_tracker import Frame, open_source

    with open_source(scene) as recording:
        assert [type(frame) for frame in recording] == [Frame] * 10
