"""Helpers for the tests in this folder."""

from dataclasses import replace

import numpy as np
from scipy.spatial.transform import Rotation

from hand_tracker.hand import Hand
from hand_tracker.recordings.bag_writer import COLOR_TOPIC

DEPTH_ONLY = {COLOR_TOPIC: ""}


def make_hand(hand_id=1, side="right"):
    random = np.random.default_rng(hand_id)
    palm_to_camera = np.eye(4)
    palm_to_camera[:3, :3] = Rotation.from_rotvec(random.normal(size=3)).as_matrix()
    palm_to_camera[:3, 3] = random.normal(size=3)
    return Hand(
        id=hand_id,
        side=side,
        confidence=0.75,
        joints=random.normal(size=(21, 3)),
        joint_confidence=random.random(21),
        joint_visible=random.random(21) > 0.5,
        palm_to_camera=palm_to_camera,
        linear_velocity=random.normal(size=3),
        angular_velocity=random.normal(size=3),
        joint_angles=random.normal(size=21),
    )


def restamped(frames, start):
    return [replace(frame, stamp=start + index / 30) for index, frame in enumerate(frames)]


def record(player, message_type, topic):
    """A list that fills with the topic's messages while the player listens."""
    messages = []
    player.create_subscription(message_type, topic, messages.append, 1000)
    return messages
