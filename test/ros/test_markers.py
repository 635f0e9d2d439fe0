from ros.support import make_hand
from std_msgs.msg import Header
from visualization_msgs.msg import Marker

from hand_tracker.ros.markers import MarkerPainter
from hand_tracker.ros.skeletons import hand_to_message

HEADER = Header(frame_id="optical")
FIRST, SECOND = (hand_to_message(make_hand(hand_id), HEADER) for hand_id in (1, 2))


def test_draws_every_joint_and_bone():
    joints, bones = MarkerPainter().update(HEADER, [FIRST]).markers
    assert (joints.type, joints.header, joints.points) == (Marker.SPHERE_LIST, HEADER, FIRST.joints)
    assert (bones.type, len(bones.points)) == (Marker.LINE_LIST, 40)
    assert bones.points[8:10] == [FIRST.joints[FIRST.WRIST], FIRST.joints[FIRST.INDEX_MCP]]
    assert [len(marker.colors) for marker in (joints, bones)] == [21, 40]


def test_deletes_only_the_hand_that_went_and_only_once():
    painter = MarkerPainter()
    painter.update(HEADER, [FIRST, SECOND])
    actions = {(marker.ns, marker.id): marker.action for marker in painter.update(HEADER, [SECOND]).markers}
    assert actions == {
        ("joints", 1): Marker.DELETE,
        ("bones", 1): Marker.DELETE,
        ("joints", 2): Marker.ADD,
        ("bones", 2): Marker.ADD,
    }
    assert {marker.id for marker in painter.update(HEADER, [SECOND]).markers} == {2}
