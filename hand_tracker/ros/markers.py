"""Skeletons drawn for RViz."""

from builtin_interfaces.msg import Duration
from geometry_msgs.msg import Vector3
from std_msgs.msg import ColorRGBA, Header
from visualization_msgs.msg import Marker, MarkerArray

from hand_tracker.anatomy.joints import BONES, JOINT_COUNT
from hand_tracker.msg import HandSkeleton

JOINT_DIAMETER, BONE_WIDTH = 0.012, 0.005
LIFETIME = Duration(sec=1)
"""So that RViz also lets go of the hand when this node dies."""

_WRIST_COLOR = ColorRGBA(r=0.9, g=0.9, b=0.9, a=1.0)
_DIGIT_COLORS = [
    ColorRGBA(r=r, g=g, b=b, a=1.0)
    for r, g, b in ((0.9, 0.3, 0.2), (0.95, 0.75, 0.1), (0.3, 0.8, 0.3), (0.2, 0.6, 0.95), (0.75, 0.4, 0.9))
]
_JOINT_COLORS = [_WRIST_COLOR, *(_DIGIT_COLORS[(joint - 1) // 4] for joint in range(1, JOINT_COUNT))]
_BONE_COLORS = [_JOINT_COLORS[child] for _, child in BONES for _ in range(2)]


class MarkerPainter:
    """Two markers a hand, with the hand's id; lists cost a tenth of what a marker per joint does."""

    def __init__(self) -> None:
        self._shown: set[int] = set()

    def update(self, header: Header, hands: list[HandSkeleton]) -> MarkerArray:
        """Draws `hands`, and deletes those that were drawn last time and have gone."""
        present = {hand.id for hand in hands}
        markers = [
            Marker(header=header, ns=part, id=gone, action=Marker.DELETE)
            for gone in sorted(self._shown - present)
            for part in ("joints", "bones")
        ]
        self._shown = present
        for hand in hands:
            common = {"header": header, "id": hand.id, "color": _WRIST_COLOR, "lifetime": LIFETIME}
            joints = Marker(ns="joints", type=Marker.SPHERE_LIST, points=hand.joints, colors=_JOINT_COLORS, **common)
            joints.scale = Vector3(x=JOINT_DIAMETER, y=JOINT_DIAMETER, z=JOINT_DIAMETER)
            ends = [hand.joints[joint] for bone in BONES for joint in bone]
            bones = Marker(ns="bones", type=Marker.LINE_LIST, points=ends, colors=_BONE_COLORS, **common)
            bones.scale = Vector3(x=BONE_WIDTH)
            markers += [joints, bones]
        return MarkerArray(markers=markers)
