import numpy as np
import pytest

from hand_tracker._util.geometry import apply, euler_zyx, rigid
from hand_tracker.anatomy.chain import ANGLE_NAMES, AVERAGE_SHAPE, LOWER_LIMITS, UPPER_LIMITS, pose_chain
from hand_tracker.anatomy.inverse import PARAMETERS, add_residual, empty_bone_equations, normal_equations
from hand_tracker.anatomy.joints import bone_lengths
from hand_tracker.anatomy.palm import palm_frame
from hand_tracker.anatomy.posture import joints_of, posture_of, shape_of
from hand_tracker.synthesis.poses import random_pose


def any_angles(seed):
    return np.random.default_rng(seed).uniform(LOWER_LIMITS, UPPER_LIMITS)


def test_angles_run_thumb_to_little_finger_with_spread_before_flexion():
    assert len(ANGLE_NAMES) == 21
    assert ANGLE_NAMES[:2] == ("thumb_cmc_spread", "thumb_cmc_flexion")
    assert ANGLE_NAMES[17:] == ("little_mcp_spread", "little_mcp_flexion", "little_pip_flexion", "little_dip_flexion")


def test_zero_is_a_flat_hand_and_flexion_bends_toward_the_palm():
    angles = np.zeros(21)
    np.testing.assert_allclose(pose_chain(AVERAGE_SHAPE, angles)[0], AVERAGE_SHAPE, atol=1e-12)
    angles[ANGLE_NAMES.index("middle_mcp_flexion")] = np.pi / 2
    joints = pose_chain(AVERAGE_SHAPE, angles)[0]
    np.testing.assert_allclose(joints[12] - joints[9], (0, 0, -0.096), atol=0.004)


@pytest.mark.parametrize("seed", range(5))
def test_posing_keeps_the_bones_and_the_palm(seed):
    joints = pose_chain(AVERAGE_SHAPE, any_angles(seed))[0]
    np.testing.assert_allclose(bone_lengths(joints), bone_lengths(AVERAGE_SHAPE), atol=1e-12)
    np.testing.assert_allclose(palm_frame(joints, False), np.eye(4), atol=1e-12)
    np.testing.assert_allclose(shape_of(joints), AVERAGE_SHAPE, atol=1e-12)


def test_a_left_palm_is_a_proper_frame_with_z_out_of_the_back():
    frame = palm_frame(AVERAGE_SHAPE * (1, -1, 1), True)
    np.testing.assert_allclose(frame, np.eye(4), atol=1e-12)


@pytest.mark.parametrize("joint", range(21))
def test_derivatives_match_finite_differences(joint):
    angles, direction = any_angles(joint), np.array([0.36, -0.48, 0.8])
    joints, _, axes = pose_chain(AVERAGE_SHAPE, angles)
    loads = empty_bone_equations()
    add_residual(loads, joint, tuple(joints[joint]), tuple(direction), 1.0, 1.0)
    normal, gradient = normal_equations(loads, joints, axes)

    def moved(step):
        palm = rigid(euler_zyx(*step[5:2:-1]), step[:3])
        return joints_of(AVERAGE_SHAPE, palm, angles + step[6:])[joint] @ direction

    slopes = np.array([(moved(step) - moved(-step)) / 2e-6 for step in 1e-6 * np.eye(PARAMETERS)])
    np.testing.assert_allclose(gradient, slopes, atol=1e-7)
    np.testing.assert_allclose(np.tril(normal), np.tril(np.outer(slopes, slopes)), atol=1e-7)


@pytest.mark.parametrize("seed", range(20))
def test_inverse_kinematics_recovers_a_pose(seed):
    rng = np.random.default_rng(seed)
    angles, palm = random_pose(rng, AVERAGE_SHAPE), rigid(euler_zyx(*rng.uniform(-3, 3, 3)), rng.normal(size=3))
    found_palm, found = posture_of(AVERAGE_SHAPE, apply(palm, pose_chain(AVERAGE_SHAPE, angles)[0]), np.ones(21), 6)
    np.testing.assert_allclose(found, angles, atol=0.01)
    np.testing.assert_allclose(found_palm, palm, atol=1e-3)


@pytest.mark.parametrize("seed", range(10))
def test_inverse_kinematics_keeps_the_limits_for_any_targets(seed):
    _, angles = posture_of(AVERAGE_SHAPE, np.random.default_rng(seed).normal(0, 0.05, (21, 3)), np.ones(21), 5)
    assert (angles >= LOWER_LIMITS).all()
    assert (angles <= UPPER_LIMITS).all()
