"""Skeletons drawn for RViz."""

from typing import Any

from hand_tracker.anatomy.joints import BONES, JOINTS_PER_DIGIT, WRIST
from hand_tracker.hand import Hand
from hand_tracker.messages.hands import xyz

JOINT_DIAMETER_M = 0.012
BONE_WIDTH_M = 0.005
TEXT_HEIGHT_M = 0.02
LIFETIME_SECONDS = 1
"""Markers expire, so that RViz also lets go of the hand when the node dies."""

_LABEL_RISE_M = 1.5 * TEXT_HEIGHT_M  # above the highest joint
_SPACE_WIDTH_PER_HEIGHT = 0.8
_WRIST_RGB = (0.9, 0.9, 0.9)
_DIGIT_RGB = ((0.9, 0.3, 0.2), (0.95, 0.75, 0.1), (0.3, 0.8, 0.3), (0.2, 0.6, 0.95), (0.75, 0.4, 0.9))
"""The colour of each digit, from thumb to little finger."""


def label(hand: Hand) -> str:
    """Returns the text shown above a hand, such as `right: victory 2`."""
    doing = " ".join(str(part) for part in (hand.gesture.name, hand.gesture.number_sign) if part)
    return f"{hand.side}: {doing}" if doing else hand.side


def text_scale(vector_type: Any, height: float) -> Any:
    """Makes a text marker's `scale`. RViz2 takes x as the width of a space, which is about a metre if x is 0."""
    return vector_type(x=_SPACE_WIDTH_PER_HEIGHT * height, z=height)


class MarkerPainter:
    """Draws each hand as three markers with the hand's id. Lists cost a tenth of what a marker per joint does."""

    def __init__(self, types: Any) -> None:
        self._types = types
        colors = [_WRIST_RGB]
        for digit_rgb in _DIGIT_RGB:
            colors += [digit_rgb] * JOINTS_PER_DIGIT
        self._joint_colors = [types.ColorRGBA(r=r, g=g, b=b, a=1.0) for r, g, b in colors]
        self._bone_end_colors = []
        for _, child in BONES:
            self._bone_end_colors += [self._joint_colors[child], self._joint_colors[child]]
        self._shown_ids: set[int] = set()

    def update(self, header: Any, hands: list[Hand]) -> list[Any]:
        """Draws `hands`, and deletes those that were drawn last time and have gone."""
        marker_type = self._types.Marker
        present_ids = {hand.id for hand in hands}
        markers = []
        for gone_id in sorted(self._shown_ids - present_ids):
            for namespace in ("joints", "bones", "labels"):
                markers.append(marker_type(header=header, ns=namespace, id=gone_id, action=marker_type.DELETE))
        self._shown_ids = present_ids
        for hand in hands:
            markers += self._draw(header, hand)
        return markers

    def _draw(self, header: Any, hand: Hand) -> list[Any]:
        types = self._types
        marker = types.Marker
        lifetime = types.Duration(sec=LIFETIME_SECONDS)
        common = {"header": header, "id": hand.id, "color": self._joint_colors[WRIST], "lifetime": lifetime}

        points = [xyz(types.Point, joint) for joint in hand.joints]
        joints = marker(ns="joints", type=marker.SPHERE_LIST, points=points, colors=self._joint_colors, **common)
        joints.scale = types.Vector3(x=JOINT_DIAMETER_M, y=JOINT_DIAMETER_M, z=JOINT_DIAMETER_M)

        ends = [points[joint] for bone in BONES for joint in bone]
        bones = marker(ns="bones", type=marker.LINE_LIST, points=ends, colors=self._bone_end_colors, **common)
        bones.scale = types.Vector3(x=BONE_WIDTH_M)

        text = marker(ns="labels", type=marker.TEXT_VIEW_FACING, text=label(hand), **common)
        text.scale = text_scale(types.Vector3, TEXT_HEIGHT_M)
        text.pose.position = xyz(types.Point, hand.palm_to_camera[:3, 3])
        top_y = float(hand.joints[:, 1].min())  # y points down
        text.pose.position.y = top_y - _LABEL_RISE_M
        return [joints, bones, text]
