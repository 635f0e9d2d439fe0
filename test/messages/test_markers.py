from dataclasses import replace

from messages.samples import make_hand

from hand_tracker import Gesture
from hand_tracker.messages.markers import MarkerPainter, label
from hand_tracker.recordings.bag_types import MESSAGES
from hand_tracker.recordings.bag_writer import header_message

HEADER, MARKER = header_message(1.0), MESSAGES.Marker
FIRST, SECOND = make_hand(1), make_hand(2)


def test_draws_every_joint_and_bone_and_a_label_above_them():
    joints, bones, text = MarkerPainter(MESSAGES).update(HEADER, [FIRST])
    assert (joints.type, joints.header) == (MARKER.SPHERE_LIST, HEADER)
    assert [[point.x, point.y, point.z] for point in joints.points] == FIRST.joints.tolist()
    assert (bones.type, len(bones.points)) == (MARKER.LINE_LIST, 40)
    assert bones.points[8:10] == [joints.points[0], joints.points[5]]
    assert [len(marker.colors) for marker in (joints, bones)] == [21, 40]
    assert (text.type, text.text) == (MARKER.TEXT_VIEW_FACING, "right: victory 2")
    assert text.pose.position.y < FIRST.joints[:, 1].min()
    assert 0 < text.scale.x <= text.scale.z  # the width of a space in RViz2


def test_a_hand_at_rest_is_labelled_with_its_side():
    assert label(replace(FIRST, gesture=Gesture())) == "right"


def test_deletes_only_the_hand_that_went_and_only_once():
    painter = MarkerPainter(MESSAGES)
    painter.update(HEADER, [FIRST, SECOND])
    actions = {(marker.ns, marker.id): marker.action for marker in painter.update(HEADER, [SECOND])}
    expected = {1: MARKER.DELETE, 2: MARKER.ADD}
    assert actions == {(part, i): action for part in ("joints", "bones", "labels") for i, action in expected.items()}
    assert {marker.id for marker in painter.update(HEADER, [SECOND])} == {2}
