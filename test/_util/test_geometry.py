import numpy as np
from scipy.spatial.transform import Rotation

from hand_tracker._util.geometry import euler_zyx, pose_matrix, quaternion_of


def test_quaternions_and_euler_angles_are_scipy_s():
    half_turns = np.pi * np.eye(3)
    for angles in (*half_turns, *np.random.default_rng(0).uniform(-np.pi, np.pi, (50, 3))):
        turn = Rotation.from_euler("ZYX", angles)
        np.testing.assert_allclose(euler_zyx(*angles), turn.as_matrix(), atol=1e-12)
        quaternion = quaternion_of(turn.as_matrix())
        np.testing.assert_allclose(abs(turn.as_quat() @ quaternion), 1)
        np.testing.assert_allclose(pose_matrix(np.r_[0, 0, 0, quaternion])[:3, :3], turn.as_matrix(), atol=1e-9)
