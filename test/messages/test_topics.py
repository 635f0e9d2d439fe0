from dataclasses import replace
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from messages.samples import make_hand
from scipy.spatial.transform import Rotation

from hand_tracker._util.geometry import rigid
from hand_tracker.anatomy.chain import AVERAGE_SHAPE, LOWER_LIMITS, UPPER_LIMITS, pose_chain
from hand_tracker.anatomy.joints import JOINT_NAMES
from hand_tracker.anatomy.palm import palm_frame
from hand_tracker.messages.topics import TOPICS, Outputs
from hand_tracker.messages.transforms import Transforms
from hand_tracker.recordings.bag_types import MESSAGES
from hand_tracker.recordings.bag_writer import header_message

RIGHT, OTHER_RIGHT, LEFT = make_hand(1), make_hand(2), make_hand(3, "left")


def published(outputs, hands, stamp=1.0):
    return dict(outputs.messages(header_message(stamp, "optical"), stamp, hands, []))


def test_each_topic_has_its_type_and_optional_ones_need_a_listener():
    messages = published(Outputs(MESSAGES, TOPICS.get), [RIGHT])
    assert {topic: type(message).__name__.rpartition("_")[2] for topic, message in messages.items()} == {
        topic: name for topic, name in TOPICS.items() if topic != "events"
    }
    assert published(Outputs(MESSAGES, lambda _: False), [RIGHT]).keys() == {"skeleton", "hands"}


def test_tf_leads_from_the_camera_to_each_palm_and_joint():
    tree = Transforms()
    tree.add(published(Outputs(MESSAGES, TOPICS.get, tf_prefix="a/", tf_joints=True), [RIGHT, LEFT])["/tf"], False)
    for hand in (RIGHT, LEFT):
        np.testing.assert_allclose(tree.lookup("optical", f"a/hand_{hand.side}", 1.0), hand.palm_to_camera, atol=1e-9)
        places = [tree.lookup("optical", f"a/hand_{hand.side}_{joint}", 1.0)[:3, 3] for joint in JOINT_NAMES]
        np.testing.assert_allclose(places, hand.joints, atol=1e-9)


def test_a_frame_never_jumps_to_another_hand_of_the_same_side():
    outputs = Outputs(MESSAGES, TOPICS.get)
    frames = [(1.0, [RIGHT, OTHER_RIGHT]), (1.1, [OTHER_RIGHT]), (1.6, [OTHER_RIGHT])]
    links = [published(outputs, hands, stamp)["/tf"].transforms for stamp, hands in frames]
    names = [[link.child_frame_id for link in each] for each in links]
    assert names == [["hand_right", "hand_right_2"], ["hand_right_2"], ["hand_right"]]


def test_a_hand_without_angles_has_no_joint_state():
    hand = replace(RIGHT, joint_angles=np.empty(0))
    assert "joint_states" not in published(Outputs(MESSAGES, TOPICS.get), [hand])


def numbers(element, name):
    return np.array(({} if element is None else element.attrib).get(name, "0 0 0").split(), float)


@pytest.mark.parametrize("side", ["left", "right"])
def test_the_urdf_and_the_joint_states_give_the_chains_joints(side):
    angles = np.random.default_rng(0).uniform(LOWER_LIMITS, UPPER_LIMITS)
    joints = pose_chain(AVERAGE_SHAPE, angles)[0] * (1, -1 if side == "left" else 1, 1)
    np.testing.assert_allclose(palm_frame(joints, side == "left"), np.eye(4), atol=0.02)
    hand = replace(make_hand(1, side), joint_angles=angles)
    state = published(Outputs(MESSAGES, TOPICS.get), [hand])["joint_states"]
    positions, links = dict(zip(state.name, state.position, strict=True)), {f"hand_{side}": np.eye(4)}
    robot = ElementTree.parse(Path(__file__).parents[2] / f"urdf/hand_{side}.urdf")
    for joint in robot.findall("joint"):
        origin, angle = joint.find("origin"), positions.pop(joint.get("name")) if joint.get("type") != "fixed" else 0
        turn = Rotation.from_euler("xyz", numbers(origin, "rpy"))
        turn *= Rotation.from_rotvec(angle * numbers(joint.find("axis"), "xyz"))
        parent, child = (joint.find(end).get("link") for end in ("parent", "child"))
        links[child] = links[parent] @ rigid(turn.as_matrix(), numbers(origin, "xyz"))
    assert not positions
    assert links.keys() == {link.get("name") for link in robot.findall("link")}
    places = [links[f"hand_{side}_{name}_link"][:3, 3] for name in JOINT_NAMES[1:]]
    np.testing.assert_allclose(places, joints[1:], atol=1e-4)
