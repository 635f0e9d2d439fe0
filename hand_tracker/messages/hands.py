"""One hand, gesture or event as a message."""

from typing import Any

import numpy as np

from hand_tracker._util.arrays import Array
from hand_tracker._util.geometry import apply, inverse
from hand_tracker.anatomy.joints import JOINT_NAMES
from hand_tracker.hand import Event, Hand

SIDE_CODES = {"left": 1, "right": 2}


def xyz(message_type: Any, vector: Array) -> Any:
    """Makes a `Point` or a `Vector3` from an array (3,)."""
    x, y, z = vector.tolist()
    return message_type(x=x, y=y, z=z)


def skeleton_message(types: Any, header: Any, hand: Hand) -> Any:
    return types.HandSkeleton(
        header=header,
        id=int(hand.id),
        side=SIDE_CODES[hand.side],
        confidence=float(hand.confidence),
        joints=[xyz(types.Point, joint) for joint in hand.joints],
        joint_confidence=hand.joint_confidence.astype(np.float32),
        joint_visible=hand.joint_visible.tolist(),
        palm=types.Pose(position=xyz(types.Point, hand.palm_to_camera[:3, 3]), orientation=_orientation(types, hand)),
        palm_velocity=types.Twist(
            linear=xyz(types.Vector3, hand.linear_velocity), angular=xyz(types.Vector3, hand.angular_velocity)
        ),
        joint_angles=hand.joint_angles.tolist(),
    )


def gesture_message(types: Any, header: Any, hand: Hand) -> Any:
    gesture = hand.gesture
    return types.HandGesture(
        header=header,
        id=int(hand.id),
        side=SIDE_CODES[hand.side],
        pinch=float(gesture.pinch),
        grab=float(gesture.grab),
        straight=list(map(bool, gesture.straight)),
        ray_origin=xyz(types.Point, gesture.ray_origin),
        ray_direction=xyz(types.Vector3, gesture.ray_direction),
        name=gesture.name or "",
        number_sign=int(gesture.number_sign or 0),
    )


def event_message(types: Any, header: Any, event: Event) -> Any:
    return types.HandEvent(
        header=header,
        id=int(event.hand_id),
        side=SIDE_CODES[event.side],
        kind=event.kind,
        name=event.name,
        started=event.started,
        lost=event.lost,
        position=xyz(types.Point, event.position),
    )


def transform_messages(types: Any, header: Any, hand: Hand, name: str, with_joints: bool) -> list[Any]:
    """Returns the palm as the frame `name`, and under it a frame with the palm's axes at each joint."""

    def link(parent: Any, child: str, position: Array, rotation: Any) -> Any:
        transform = types.Transform(translation=xyz(types.Vector3, position), rotation=rotation)
        return types.TransformStamped(header=parent, child_frame_id=child, transform=transform)

    links = [link(header, name, hand.palm_to_camera[:3, 3], _orientation(types, hand))]
    if with_joints:
        palm = types.Header(stamp=header.stamp, frame_id=name)
        unturned = types.Quaternion(w=1.0)
        places = zip(JOINT_NAMES, apply(inverse(hand.palm_to_camera), hand.joints), strict=True)
        links += [link(palm, f"{name}_{joint}", place, unturned) for joint, place in places]
    return links


def _orientation(types: Any, hand: Hand) -> Any:
    x, y, z, w = hand.palm_quaternion.tolist()
    return types.Quaternion(x=x, y=y, z=z, w=w)
