import numpy as np
import pytest
from scipy.spatial import ConvexHull

from hand_tracker.anatomy.chain import AVERAGE_SHAPE, LOWER_LIMITS, UPPER_LIMITS, hand_length, pose_chain
from hand_tracker.synthesis.grasps import random_grasp
from hand_tracker.synthesis.mesh import TRAINING_MESHES, UNSEEN_MESHES, pose_mesh, random_hand
from hand_tracker.synthesis.parts import NOT_HAND, part_labels
from hand_tracker.synthesis.poses import FAMILIES, collides, random_pose
from hand_tracker.synthesis.raster import rasterize
from hand_tracker.synthesis.samples import hand_sample
from hand_tracker.synthesis.sensor import Sensor, sense
from hand_tracker.synthesis.solids import ellipsoid
from hand_tracker.synthesis.views import any_view


def test_hands_span_the_stated_lengths_and_unseen_shapes_stay_unseen():
    rng = np.random.default_rng(0)
    lengths = [hand_length(random_hand(rng, TRAINING_MESHES).shape) for _ in range(60)]
    assert 0.13 <= min(lengths) < 0.16
    assert 0.205 < max(lengths) <= 0.23
    assert not set(TRAINING_MESHES) & set(UNSEEN_MESHES)


@pytest.mark.parametrize("family", FAMILIES)
def test_poses_keep_the_limits_and_do_not_collide(family):
    rng = np.random.default_rng(0)
    for angles in (random_pose(rng, AVERAGE_SHAPE, family) for _ in range(10)):
        assert (angles >= LOWER_LIMITS).all()
        assert (angles <= UPPER_LIMITS).all()
        assert not collides(pose_chain(AVERAGE_SHAPE, angles)[0])


@pytest.mark.parametrize("seed", range(12))
def test_a_held_thing_touches_the_thumb_and_the_index_finger_and_holds_no_joint(seed, monkeypatch):
    monkeypatch.setattr("hand_tracker.synthesis.grasps._WORKING_END_CHANCE", 0)  # So that the thing is convex.
    angles, thing = random_grasp(np.random.default_rng(seed), AVERAGE_SHAPE)
    joints, planes = pose_chain(AVERAGE_SHAPE, angles)[0], ConvexHull(thing.vertices).equations
    outside = (joints @ planes[:, :3].T + planes[:, 3]).max(axis=1)
    assert max(outside[2:5].min(), outside[6:9].min()) < 0.015
    assert outside[:9].min() > 0


def test_fingers_that_pass_through_each_other_collide():
    angles = np.zeros(21)
    angles[5], angles[9] = LOWER_LIMITS[5], UPPER_LIMITS[9]
    assert collides(pose_chain(AVERAGE_SHAPE, angles)[0])


def test_the_skin_follows_the_joints_and_shows_all_21_parts():
    rng = np.random.default_rng(1)
    mesh = random_hand(rng, UNSEEN_MESHES)
    vertices, joints = pose_mesh(mesh, random_pose(rng, mesh.shape, "grasp"), np.zeros(3))
    assert np.linalg.norm(vertices[:, None] - joints[4::4], axis=2).min(axis=0).max() < 0.006
    labels = part_labels(vertices, joints)
    assert set(labels) == {*range(21), NOT_HAND}
    assert (labels[vertices[:, 0] < joints[0, 0] - 0.03] == NOT_HAND).all()


def test_a_rendered_box_has_the_depth_that_rays_meet():
    depth = np.zeros((60, 80), np.float32)
    tilt = np.array([[0.8, 0, 0.6], [0, 1, 0], [-0.6, 0, 0.8]])
    rasterize(*ellipsoid((0, 0, 1), (0.2, 0.2, 0.01), tilt, 1.0), (100.0, 100.0, 40.0, 30.0), depth)
    rays = (np.arange(30, 50) - 40) / 100
    np.testing.assert_allclose(depth[30, 30:50], (0.8 - 0.01) / (0.6 * rays + 0.8), atol=1e-5)
    assert not depth[:3].any()


def test_the_sensor_adds_the_noise_that_it_is_given_and_invents_no_surface():
    depth = np.pad(np.full((60, 60), 0.8, np.float32), 10)
    reading = sense(depth, Sensor(0.0, 0.0, 0.0, 0.0, 0.003, 0.0), 0)
    np.testing.assert_array_equal(reading > 0, depth > 0)
    assert reading[depth > 0].mean() == pytest.approx(800, abs=0.3)
    assert reading[depth > 0].std() == pytest.approx(3, abs=0.2)


def test_a_stereo_sensor_widens_a_surface_and_webs_over_a_gap():
    depth = np.pad(np.full((20, 20), 0.8, np.float32), 10)
    depth[:, 18:20] = 0
    reading = sense(depth, Sensor(0.0, 0.0, 0.0, 0.0, 0.0, 0.0, gap_fill_pixels=2, dilation_pixels=2), 0)
    np.testing.assert_array_equal(reading, np.pad(np.full((22, 22), 800), 9))


def test_the_same_seed_gives_the_same_sample():
    def sample(seed):
        rng = np.random.default_rng(seed)
        return hand_sample(rng, random_hand(rng, TRAINING_MESHES), any_view, crowded=True)

    np.testing.assert_array_equal(sample(3).region.depth_mm, sample(3).region.depth_mm)
    assert abs(sample(3).joints - sample(4).joints).max() > 0.01
