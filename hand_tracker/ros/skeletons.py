"""`Hand` to and from `HandSkeleton`."""

from typing import Any

import numpy as np
from geometry_msgs.msg import Point, Pose, Quaternion, Twist, Vector3
from scipy.spatial.transform import Rotation
from std_msgs.msg import Header

from hand_tracker.arrays import Array
from hand_tracker.hand import Hand
from hand_tracker.msg import HandSkeleton
from hand_tracker.ros.internal_messages import to_sequence


def is_publishable(hand: Hand) -> bool:
    """Whether every number is finite and the palm's axes are a rotation."""
    numbers = [np.ravel(value) for name, value in vars(hand).items() if name != "side"]
    return bool(np.isfinite(np.concatenate(numbers)).all() and np.linalg.det(hand.palm_to_camera[:3, :3]) > 0.5)


def hand_to_message(hand: Hand, header: Header) -> HandSkeleton:
    x, y, z, w = Rotation.from_matrix(hand.palm_to_camera[:3, :3]).as_quat().tolist()
    return HandSkeleton(
        header=header,
        id=int(hand.id),
        side=HandSkeleton.SIDE_LEFT if hand.side == "left" else HandSkeleton.SIDE_RIGHT,
        confidence=float(hand.confidence),
        joints=[_to_xyz(Point, joint) for joint in hand.joints],
        joint_confidence=hand.joint_confidence.astype(np.float32),
        joint_visible=hand.joint_visible.tolist(),
        palm=Pose(position=_to_xyz(Point, hand.palm_to_camera[:3, 3]), orientation=Quaternion(x=x, y=y, z=z, w=w)),
        palm_velocity=Twist(
            linear=_to_xyz(Vector3, hand.linear_velocity), angular=_to_xyz(Vector3, hand.angular_velocity)
        ),
        joint_angles=to_sequence(hand.joint_angles, "f"),
    )


def hand_from_message(message: HandSkeleton) -> Hand:
    turn = message.palm.orientation
    palm_to_camera = np.eye(4)
    palm_to_camera[:3, :3] = Rotation.from_quat([turn.x, turn.y, turn.z, turn.w]).as_matrix()
    palm_to_camera[:3, 3] = _from_xyz(message.palm.position)
    return Hand(
        id=message.id,
        side="left" if message.side == HandSkeleton.SIDE_LEFT else "right",
        confidence=message.confidence,
        joints=np.array([_from_xyz(joint) for joint in message.joints]),
        joint_confidence=np.array(message.joint_confidence),
        joint_visible=np.array(message.joint_visible),
        palm_to_camera=palm_to_camera,
        linear_velocity=_from_xyz(message.palm_velocity.linear),
        angular_velocity=_from_xyz(message.palm_velocity.angular),
        joint_angles=np.array(message.joint_angles),
    )


def _to_xyz(message_type: Any, vector: Array) -> Any:
    x, y, z = vector.tolist()
    return message_type(x=x, y=y, z=z)


def _from_xyz(message: Any) -> Array:
    return np.array([message.x, message.y, message.z])
