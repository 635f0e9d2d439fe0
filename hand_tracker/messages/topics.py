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


class Outputs:
    """`wanted(topic)` says whether anybody listens: nothing is built for a topic that nobody does."""

    def __init__(
        self, types: Any, wanted: Callable[[str], Any], side: str = "any", tf_prefix: str = "", tf_joints: bool = False
    ) -> None:
        self._types, self._wanted, self._tf_prefix, self._tf_joints = types, wanted, tf_prefix, tf_joints
        self._side = side
        self._selectors = {each: HandSelector(each) for each in ("any", *SIDES)}
        self._painter = MarkerPainter(types)

    def messages(self, header: Any, stamp: float, hands: list[Hand], events: list[Event]) -> Iterator[tuple[str, Any]]:
        """(topic, message) for one frame, the most urgent first."""
        types, wanted = self._types, self._wanted
        chosen = {side: selector.select(hands, stamp) for side, selector in self._selectors.items()}
        skeletons = [skeleton_message(types, header, hand) for hand in hands]
        if (index := chosen[self._side]) is not None:
            yield "skeleton", skeletons[index]
            if wanted("palm"):
                yield "palm", types.PoseStamped(header=header, pose=skeletons[index].palm)
        yield "hands", types.HandSkeletonArray(header=header, hands=skeletons)
        if wanted("gestures"):
            yield from (("gestures", gesture_message(types, header, hand)) for hand in hands)
        yield from (("events", event_message(types, header, event)) for event in events)

        # One hand of each side has the plain name, so that a frame never jumps from one hand to another.
        plain = {f"hand_{hand.side}": hand for index, hand in enumerate(hands) if chosen[hand.side] == index}
        if hands and wanted("/tf"):
            others = {f"hand_{hand.side}_{hand.id}": hand for hand in hands if hand not in plain.values()}
            yield "/tf", self._transforms(header, plain | others)
        if wanted("joint_states") and (state := self._joint_state(header, plain)).name:
            yield "joint_states", state
        if wanted("markers") and (markers := self._painter.update(header, hands)):
            yield "markers", types.MarkerArray(markers=markers)

    def _transforms(self, header: Any, named: dict[str, Hand]) -> Any:
        links = []
        for name, hand in named.items():
            links += transform_messages(self._types, header, hand, self._tf_prefix + name, self._tf_joints)
        return self._types.TFMessage(transforms=links)

    def _joint_state(self, header: Any, named: dict[str, Hand]) -> Any:
        angles = {
            f"{name}_{joint}": angle
            for name, hand in named.items()
            for joint, angle in zip(ANGLE_NAMES, hand.joint_angles.tolist(), strict=False)  # `paper` has none
        }
        return self._types.JointState(header=header, name=list(angles), position=list(angles.values()))
