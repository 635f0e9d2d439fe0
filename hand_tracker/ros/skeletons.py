"""The public messages as the library's values, for nodes that use them."""

from typing import Any

import numpy as np
from scipy.spatial.transform import Rotation

from hand_tracker._util.arrays import Array
from hand_tracker._util.geometry import quaternion_of, rigid
from hand_tracker.hand import Event, Gesture, Hand, Side
from hand_tracker.msg import HandEvent, HandGesture, HandSkeleton


def is_publishable(hand: Hand) -> bool:
    """Whether every number is finite and the palm's axes are a rotation."""
    values = (*vars(hand).values(), *vars(hand.gesture).values())
    numbers = [np.ravel(value) for value in values if isinstance(value, float | np.floating | np.ndarray)]
    return bool(np.isfinite(np.concatenate(numbers)).all() and np.linalg.det(hand.palm_to_camera[:3, :3]) > 0.5)


def hand_from_message(message: HandSkeleton) -> Hand:
    """Returns the hand without its gesture, which has a message of its own."""
    orientation = message.palm.orientation
    quaternion = np.array([orientation.x, orientation.y, orientation.z, orientation.w])
    rotation = Rotation.from_quat(quaternion).as_matrix()
    return Hand(
        id=message.id,
        side=_side(message),
        confidence=message.confidence,
        joints=np.array([_from_xyz(joint) for joint in message.joints]),
        joint_confidence=np.array(message.joint_confidence),
        joint_visible=np.array(message.joint_visible),
        palm_to_camera=rigid(rotation, _from_xyz(message.palm.position)),
        linear_velocity=_from_xyz(message.palm_velocity.linear),
        angular_velocity=_from_xyz(message.palm_velocity.angular),
        joint_angles=np.array(message.joint_angles),
        quaternion_sign=float(np.sign(quaternion @ quaternion_of(rotation))),
    )


def gesture_from_message(message: HandGesture) -> Gesture:
    return Gesture(
        name=message.name or None,
        number_sign=message.number_sign or None,
        pinch=message.pinch,
        grab=message.grab,
        straight=tuple(map(bool, message.straight)),
        ray_origin=_from_xyz(message.ray_origin),
        ray_direction=_from_xyz(message.ray_direction),
    )


def event_from_message(message: HandEvent) -> Event:
    position = _from_xyz(message.position)
    return Event(message.id, _side(message), message.kind, message.name, message.started, position, message.lost)


def _side(message: Any) -> Side:
    return "left" if message.side == HandSkeleton.SIDE_LEFT else "right"


def _from_xyz(message: Any) -> Array:
    return np.array([message.x, message.y, message.z])
