"""A hand of random numbers, for tests of conversions."""

import numpy as np
from scipy.spatial.transform import Rotation

from hand_tracker import Gesture, Hand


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
        gesture=Gesture("victory", 2, 0.25, 0.5, (False, True, True, False, False), random.normal(size=3)),
    )
