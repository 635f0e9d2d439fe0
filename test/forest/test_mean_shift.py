import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from hand_tracker.forest.mean_shift import find_modes
from hand_tracker.forest.pose_shift import densest_pose


def gaussian_climb(votes, start, bandwidth):
    for _ in range(100):
        weights = votes[3] * np.exp(-((votes[:3].T - start) ** 2).sum(axis=1) / (2 * bandwidth**2))
        start = votes[:3] @ weights / weights.sum()
    return start, weights.sum()


@pytest.mark.parametrize("seed", range(5))
def test_modes_are_those_of_a_gaussian_mean_shift_in_order(seed):
    rng = np.random.default_rng(seed)
    centers = np.eye(3) * 0.1
    points = np.repeat(centers, (120, 70, 30), axis=0) + rng.normal(0, 0.004, (220, 3))
    votes = np.vstack([points.T, rng.uniform(0.5, 1, 220)]).astype(np.float32, order="C")
    modes, scores = np.empty((5, 3), np.float32), np.empty(5, np.float32)
    find_modes(votes, 220, 0.01, modes, scores)
    for mode, score, center in zip(modes, scores, centers, strict=False):
        expected, density = gaussian_climb(votes, center, 0.01)
        np.testing.assert_allclose(mode, expected, atol=3e-4)
        assert score == pytest.approx(density, rel=0.05)
    assert not scores[3:].any()


def test_no_votes_give_no_modes():
    modes, scores = np.ones((5, 3), np.float32), np.ones(5, np.float32)
    find_modes(np.ones((4, 9), np.float32), 0, 0.01, modes, scores)
    assert not scores.any()
    assert densest_pose(np.ones((8, 9), np.float32), 0, (0.05, 0.9))[7] == 0


@pytest.mark.parametrize("rotation", [(0.3, -0.2, 0.1), (0, 0, np.pi), (np.pi / 2**0.5, np.pi / 2**0.5, 0)])
def test_the_densest_pose_is_found_even_where_angles_wrap(rotation):
    rng, truth = np.random.default_rng(0), Rotation.from_rotvec(rotation)
    near = (truth * Rotation.from_rotvec(rng.normal(0, 0.15, (150, 3)))).as_quat()
    quaternions = np.vstack([near, Rotation.from_quat(rng.normal(size=(300, 4))).as_quat()])
    quaternions *= rng.choice((-1, 1), (450, 1))
    positions = np.vstack([rng.normal((0.03, 0, -0.02), 0.008, (150, 3)), rng.normal(0, 0.08, (300, 3))])
    votes = np.c_[positions, quaternions, np.ones(450)].T.astype(np.float32, order="C")
    pose, (density,) = np.split(densest_pose(votes, 450, (0.05, 0.9)), [7])

    np.testing.assert_allclose(pose[:3], (0.03, 0, -0.02), atol=0.003)
    assert (Rotation.from_quat(pose[3:]).inv() * truth).magnitude() < 0.06
    angles = (Rotation.from_quat(pose[3:]).inv() * Rotation.from_quat(quaternions)).magnitude()
    epanechnikov = 1 - ((positions - pose[:3]) ** 2).sum(axis=1) / 0.05**2 - (angles / 0.9) ** 2
    assert density == pytest.approx(epanechnikov.clip(0).sum(), rel=0.01)
