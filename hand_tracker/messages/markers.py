"""Skeletons drawn for RViz."""

from typing import Any

from hand_tracker.anatomy.joints import BONES, JOINT_COUNT
from hand_tracker.hand import Hand
from hand_tracker.messages.hands import xyz

JOINT_DIAMETER = 0.012  # metres
BONE_WIDTH = 0.005  # metres
TEXT_HEIGHT = 0.02  # metres
LIFETIME_SECONDS = 1
"""So that RViz also lets go of the hand when the node dies."""

_WRIST_RGB = (0.9, 0.9, 0.9)
_DIGIT_RGB = ((0.9, 0.3, 0.2), (0.95, 0.75, 0.1), (0.3, 0.8, 0.3), (0.2, 0.6, 0.95), (0.75, 0.4, 0.9))


def label(hand: Hand) -> str:
    """Such as `right: victory 2`."""
    doing = " ".join(str(part) for part in (hand.gesture.name, hand.gesture.number_sign) if part)
    return f"{hand.side}: {doing}" if doing else hand.side


def text_scale(vector_type: Any, height: float) -> Any:
    """A text marker's `scale`. RViz2 takes x as the width of a space, which is about a metre if x is left at 0."""
    return vector_type(x=0.8 * height, z=height)


class MarkerPainter:
    """Three markers a hand, with the hand's id; lists cost a tenth of what a marker per joint does."""

    def __init__(self, types: Any) -> None:
        self._types = types
        colors = [_WRIST_RGB, *(_DIGIT_RGB[(joint - 1) // 4] for joint in range(1, JOINT_COUNT))]
        self._joint_colors = [types.ColorRGBA(r=r, g=g, b=b, a=1.0) for r, g, b in colors]
        self._bone_colors = [self._joint_colors[child] for _, child in BONES for _ in range(2)]
        self._shown: set[int] = set()

    def update(self, header: Any, hands: list[Hand]) -> list[Any]:
        """Draws `hands`, and deletes those that were drawn last time and have gone."""
        marker, present = self._types.Marker, {hand.id for hand in hands}
        deletions = [
            marker(header=header, ns=part, id=gone, action=marker.DELETE)
            for gone in sorted(self._shown - present)
            for part in ("joints", "bones", "labels")
        ]
        self._shown = present
        return deletions + [part for hand in hands for part in self._draw(header, hand)]

    def _draw(self, header: Any, hand: Hand) -> list[Any]:
        types, marker = self._types, self._types.Marker
        lifetime = types.Duration(sec=LIFETIME_SECONDS)
        common = {"header": header, "id": hand.id, "color": self._joint_colors[0], "lifetime": lifetime}
        points = [xyz(types.Point, joint) for joint in hand.joints]
        joints = marker(ns="joints", type=marker.SPHERE_LIST, points=points, colors=self._joint_colors, **common)
        joints.scale = types.Vector3(x=JOINT_DIAMETER, y=JOINT_DIAMETER, z=JOINT_DIAMETER)
        ends = [points[joint] for bone in BONES for joint in bone]
        bones = marker(ns="bones", type=marker.LINE_LIST, points=ends, colors=self._bone_colors, **common)
        bones.scale = types.Vector3(x=BONE_WIDTH)
        text = marker(ns="labels", type=marker.TEXT_VIEW_FACING, text=label(hand), **common)
        text.scale = text_scale(types.Vector3, TEXT_HEIGHT)
        text.pose.position = xyz(types.Point, hand.palm_to_camera[:3, 3])
        text.pose.position.y = float(hand.joints[:, 1].min()) - 1.5 * TEXT_HEIGHT  # above the hand
        return [joints, bones, text]
