"""What goes on each output topic. The tracking node and `hand-tracker track` share it."""

from collections.abc import Callable, Iterator
from typing import Any

from hand_tracker.anatomy.chain import ANGLE_NAMES
from hand_tracker.hand import SIDES, Event, Hand
from hand_tracker.messages.hands import event_message, gesture_message, skeleton_message, transform_messages
from hand_tracker.messages.markers import MarkerPainter
from hand_tracker.messages.selection import HandSelector

TOPICS = {
    "skeleton": "HandSkeleton",
    "palm": "PoseStamped",
    "hands": "HandSkeletonArray",
    "gestures": "HandGesture",
    "events": "HandEvent",
    "/tf": "TFMessage",
    "joint_states": "JointState",
    "markers": "MarkerArray",
}
"""The message type of each topic."""


class Outputs:
    """Builds each frame's messages. `wanted(topic)` says whether anybody listens, so that others can be skipped."""

    def __init__(
        self, types: Any, wanted: Callable[[str], Any], side: str = "any", tf_prefix: str = "", tf_joints: bool = False
    ) -> None:
        self._types = types
        self._wanted = wanted
        self._tf_prefix = tf_prefix
        self._tf_joints = tf_joints
        self._side = side
        self._selectors = {each: HandSelector(each) for each in ("any", *SIDES)}
        self._painter = MarkerPainter(types)

    def messages(self, header: Any, stamp: float, hands: list[Hand], events: list[Event]) -> Iterator[tuple[str, Any]]:
        """Yields (topic, message) for one frame, the most urgent first."""
        types = self._types
        wanted = self._wanted
        chosen_index = {side: selector.select(hands, stamp) for side, selector in self._selectors.items()}
        skeletons = [skeleton_message(types, header, hand) for hand in hands]
        followed = chosen_index[self._side]
        if followed is not None:
            yield "skeleton", skeletons[followed]
            if wanted("palm"):
                yield "palm", types.PoseStamped(header=header, pose=skeletons[followed].palm)
        yield "hands", types.HandSkeletonArray(header=header, hands=skeletons)
        if wanted("gestures"):
            for hand in hands:
                yield "gestures", gesture_message(types, header, hand)
        for event in events:
            yield "events", event_message(types, header, event)

        # One hand of each side has the plain name, so that a frame never jumps from one hand to another.
        plainly_named = {}
        numbered = {}
        for index, hand in enumerate(hands):
            if index == chosen_index[hand.side]:
                plainly_named[f"hand_{hand.side}"] = hand
            else:
                numbered[f"hand_{hand.side}_{hand.id}"] = hand
        if hands and wanted("/tf"):
            yield "/tf", self._transforms(header, plainly_named | numbered)
        if wanted("joint_states"):
            state = self._joint_state(header, plainly_named)
            if state.name:
                yield "joint_states", state
        if wanted("markers"):
            markers = self._painter.update(header, hands)
            if markers:
                yield "markers", types.MarkerArray(markers=markers)

    def _transforms(self, header: Any, hands_by_name: dict[str, Hand]) -> Any:
        links = []
        for name, hand in hands_by_name.items():
            links += transform_messages(self._types, header, hand, self._tf_prefix + name, self._tf_joints)
        return self._types.TFMessage(transforms=links)

    def _joint_state(self, header: Any, hands_by_name: dict[str, Hand]) -> Any:
        names = []
        angles = []
        for hand_name, hand in hands_by_name.items():
            for angle_name, angle in zip(ANGLE_NAMES, hand.joint_angles.tolist(), strict=False):  # `paper` has none
                names.append(f"{hand_name}_{angle_name}")
                angles.append(angle)
        return self._types.JointState(header=header, name=names, position=angles)
