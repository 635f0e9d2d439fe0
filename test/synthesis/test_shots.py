import numpy as np
import pytest

from hand_tracker.synthesis.bodies import random_body
from hand_tracker.synthesis.mesh import UNSEEN_MESHES
from hand_tracker.synthesis.raster import rasterize
from hand_tracker.synthesis.robots import random_robot
from hand_tracker.synthesis.sensor import Sensor, sense
from hand_tracker.synthesis.shots import random_shots
from hand_tracker.synthesis.solids import box, lathe, tube
from hand_tracker.synthesis.things import random_thing
from hand_tracker.tracking.visibility import visible_joints


def volume(solid):
    """It is negative if the faces are inside out."""
    return np.linalg.det(solid.vertices[solid.faces]).sum() / 6


def test_solids_have_their_volumes_and_face_outward():
    assert volume(box((1, 2, 3), (1, 2, 3))) == pytest.approx(48)
    assert volume(lathe([(0, 0), (1, 0), (1, 2), (0, 2)], sides=200)) == pytest.approx(2 * np.pi, rel=1e-3)
    assert volume(tube(np.linspace((0, 0, 0), (1, 2, 2), 5), 1.0, sides=200)) == pytest.approx(3 * np.pi, rel=1e-3)
    assert volume(box((1, 2, 3), (1, 2, 3)).moved(np.diag([-1.0, 1, 1, 1]))) == pytest.approx(48)


def test_things_stand_on_the_floor_and_nothing_is_inside_out():
    rng = np.random.default_rng(0)
    for _ in range(200):
        thing = random_thing(rng)
        assert thing.vertices[:, 2].min() == 0
        assert volume(thing) > 0
    assert all(volume(random_robot(rng)) > 0 and volume(random_body(rng).solid) > 0 for _ in range(20))


def test_a_camera_sees_into_a_cup():
    cup = lathe([(0, 0), (0.04, 0), (0.04, 0.1), (0.03, 0.1), (0.03, 0.01), (0, 0.01)])
    depth = np.zeros((101, 101), np.float32)
    rasterize(cup.vertices * (1, -1, -1) + (0, 0, 1), cup.faces, (900.0, 900.0, 50.0, 50.0), depth)
    assert depth[50, [52, 85, 95]] == pytest.approx([0.99, 0.9, 0], abs=1e-4)


def test_a_shadow_is_as_wide_as_the_difference_in_disparity():
    depth = np.ones((8, 80), np.float32)
    depth[:, 20:30] = 0.5
    reading = sense(depth, Sensor(shadow=20.0), 0)
    np.testing.assert_array_equal(np.flatnonzero(reading[4] == 0), np.arange(30, 48))


def test_a_thin_thing_vanishes_and_a_thick_one_stays_in_its_place():
    thick = np.zeros((20, 40), np.float32)
    thick[:, 20:30] = 0.5
    both = thick.copy()
    both[:, 5:8] = 0.5
    np.testing.assert_array_equal(sense(both, Sensor(thinnest_pixels=3), 0), 1000 * thick)


def test_the_joints_of_a_shown_hand_lie_under_its_readings():
    shots = list(random_shots(np.random.default_rng(0), 150, UNSEEN_MESHES, with_hand=True))
    hands = [(shot, hand) for shot in shots for hand, shown in zip(shot.hands, shot.shown, strict=True) if shown]
    visible = [visible_joints(hand.joints, shot.depth_mm, shot.camera.intrinsics).mean() for shot, hand in hands]
    assert len(hands) > 140
    assert np.mean(visible) > 0.6
    assert {hand.side for _, hand in hands} == {"left", "right"}
    assert max(shot.subject[2] for shot in shots) > 1.8


def test_shots_without_a_hand_show_something_and_follow_the_seed():
    first, again = (list(random_shots(np.random.default_rng(1), 60, with_hand=False)) for _ in range(2))
    assert not any(shot.hands for shot in first)
    assert np.mean([np.count_nonzero(shot.depth_mm) > 200 for shot in first]) > 0.9
    assert all(np.array_equal(a.depth_mm, b.depth_mm) for a, b in zip(first, again, strict=True))


def test_some_hands_lie_side_by_side_and_none_passes_through_another():
    shots = random_shots(np.random.default_rng(2), 150, UNSEEN_MESHES, with_hand=True)
    pairs = [[hand.joints for hand in shot.hands] for shot in shots if len(shot.hands) == 2]
    assert min(np.linalg.norm(first[:, None] - second, axis=2).min() for first, second in pairs) > 0.011
    assert sum(np.linalg.norm(first - second, axis=1).mean() < 0.12 for first, second in pairs) >= 3
