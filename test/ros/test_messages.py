from dataclasses import fields, is_dataclass, replace
from pathlib import Path

import numpy as np
import pytest
from messages.samples import make_hand
from rclpy.serialization import deserialize_message, serialize_message
from rosbags.typesys import Stores, get_types_from_msg, get_typestore
from std_msgs.msg import Header

from hand_tracker.anatomy.joints import JOINT_NAMES
from hand_tracker.camera import Camera
from hand_tracker.errors import HandTrackerError
from hand_tracker.frame import ColorView
from hand_tracker.hand import Event, Gesture
from hand_tracker.messages.hands import event_message, gesture_message, skeleton_message
from hand_tracker.msg import HandHypothesis, HandProposals, HandRegion, HandSkeleton
from hand_tracker.pose.proposals import Hypothesis, Landmarks, Proposals
from hand_tracker.ros.internal_messages import proposals_from_message, proposals_to_message
from hand_tracker.ros.message_types import ROS_TYPES
from hand_tracker.ros.skeletons import event_from_message, gesture_from_message, hand_from_message, is_publishable
from hand_tracker.segmentation.region import Region

TYPE_HASHES = {
    "HandSkeleton": "RIHS01_d7c9243874342991392daf20cf2b08be29edefeeb59fd68730f36b1b56798d2c",
    "HandSkeletonArray": "RIHS01_90c3ea7cbf825cfc026f1ec341c334918c11805af13a1138bb70e9f37da9f135",
    "HandGesture": "RIHS01_e9dd75afd1f547b8461f0e3b2e05fbf8812f5ba05a61aa599466abcabe869f49",
    "HandEvent": "RIHS01_15e1f6e0dc97448eccc1585e48f36742a2dd46216e43c4524685e207fb1aea67",
}


def over_the_wire(message):
    return deserialize_message(serialize_message(message), type(message))


def assert_identical(actual, expected):
    if isinstance(expected, tuple):
        for pair in zip(actual, expected, strict=True):
            assert_identical(*pair)
        return
    if not is_dataclass(expected):
        np.testing.assert_array_equal(actual, expected, strict=True)
        return
    for field in fields(expected):
        assert_identical(getattr(actual, field.name), getattr(expected, field.name))


@pytest.fixture
def proposals():
    random = np.random.default_rng(0)
    camera = Camera(7, 5, 525.1, 525.2, -100.3, 20.4)
    blocked = random.integers(0, 2, (5, 7), np.uint8)
    color = ColorView(random.integers(0, 256, (5, 7, 3), np.uint8), camera, random.random((4, 4)))
    depth_mm = random.integers(0, 65536, (5, 7), np.uint16)
    region = Region(3, depth_mm, camera, random.normal(size=3), 1.5, blocked, color=color)
    landmarks = Landmarks(random.random((21, 3), "f4"), random.random(3, "f4"), 0.7, -0.9)
    hypothesis = Hypothesis("left", random.random((21, 5, 3), "f4"), random.random((21, 5), "f4"))
    return Proposals(region, "paper", 0.1, -0.3, (hypothesis, Hypothesis("right")), landmarks=landmarks)


def test_public_messages_keep_their_type_hashes():
    """Users' bags stop playing if these change."""
    store = get_typestore(Stores.ROS2_JAZZY)
    for name, pinned in TYPE_HASHES.items():
        text = (Path(__file__).parents[2] / f"msg/{name}.msg").read_text()
        store.register(get_types_from_msg(text, f"hand_tracker/msg/{name}"))
        assert store.hash_rihs01(f"hand_tracker/msg/{name}") == pinned


def test_joint_constants_index_the_joints():
    assert [getattr(HandSkeleton, name.upper()) for name in JOINT_NAMES] == list(range(21))


def test_regions_and_proposals_cross_without_loss(proposals):
    assert_identical(proposals_from_message(over_the_wire(proposals_to_message(proposals))), proposals)


def test_the_internal_messages_have_every_field():
    assert list(HandProposals.get_fields_and_field_types()) == [field.name for field in fields(Proposals)]
    assert list(HandHypothesis.get_fields_and_field_types()) == [field.name for field in fields(Hypothesis)]
    in_message = HandRegion.get_fields_and_field_types().keys() - {"width", "height", "intrinsics"} | {"camera"}
    assert in_message == {field.name for field in fields(Region)}


def test_a_truncated_crop_is_bad_input(proposals):
    message = proposals_to_message(proposals)
    message.region.depth_mm.pop()
    with pytest.raises(HandTrackerError, match="34 numbers"):
        proposals_from_message(message)


@pytest.mark.parametrize(
    "hand", [make_hand(4, "left"), replace(make_hand(), joint_angles=np.empty(0), quaternion_sign=-1.0)]
)
def test_a_hand_crosses_whole(hand):
    received = hand_from_message(over_the_wire(skeleton_message(ROS_TYPES, Header(), hand)))
    assert received.side == hand.side
    for name in vars(hand).keys() - {"side", "gesture"}:
        np.testing.assert_allclose(getattr(received, name), getattr(hand, name), atol=1e-6)


@pytest.mark.parametrize("gesture", [make_hand().gesture, Gesture()])
def test_a_gesture_crosses_whole(gesture):
    message = gesture_message(ROS_TYPES, Header(), replace(make_hand(4, "left"), gesture=gesture))
    assert (message.id, message.side) == (4, message.SIDE_LEFT)
    assert_identical(gesture_from_message(over_the_wire(message)), gesture)


def test_an_event_crosses_whole():
    event = Event(4, "right", "grab", "grab", False, np.array([0.1, 0.2, 0.3]), lost=True)
    message = event_message(ROS_TYPES, Header(), event)
    assert (message.kind, message.side) == (message.KIND_GRAB, message.SIDE_RIGHT)
    assert_identical(event_from_message(over_the_wire(message)), event)


def test_the_palm_quaternion_turns_palm_axes_into_the_camera_frame():
    quarter_turn_about_z = np.array([[0.0, -1, 0, 0], [1, 0, 0, 0], [0, 0, 1, 0], [0, 0, 0, 1]])
    turn = skeleton_message(
        ROS_TYPES, Header(), replace(make_hand(), palm_to_camera=quarter_turn_about_z)
    ).palm.orientation
    assert (turn.x, turn.y, turn.z * turn.w) == pytest.approx((0, 0, 0.5))


@pytest.mark.parametrize(
    "flaw",
    [
        {"confidence": np.nan},
        {"joints": np.full((21, 3), np.nan)},
        {"linear_velocity": np.array([0, np.inf, 0])},
        {"gesture": Gesture(pinch=np.nan)},
        {"palm_to_camera": np.zeros((4, 4))},
    ],
)
def test_a_hand_without_a_valid_pose_is_not_publishable(flaw):
    assert is_publishable(make_hand())
    assert not is_publishable(replace(make_hand(), **flaw))
