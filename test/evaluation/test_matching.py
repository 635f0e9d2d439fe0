import numpy as np
import pytest
from evaluation.hands import FLAT, reported, shifted

from hand_tracker._util.geometry import euler_zyx
from hand_tracker.evaluation.matching import match
from hand_tracker.evaluation.sample import Label


@pytest.mark.parametrize(("z", "found", "error"), [(0.03, 1, 30), (0.099, 1, 99), (0.3, 0, 100)])
def test_errors_are_capped(z, found, error):
    figures = match(Label.from_joints(FLAT), [reported(shifted(z=z))]).figures
    assert (figures["found"], figures["tips_mm"], figures["mean_mm"]) == pytest.approx((found, error, error))


def test_the_wrist_counts_only_among_all_joints():
    joints = FLAT.copy()
    joints[:2, 2] += 0.021
    figures = match(Label.from_joints(joints), [reported(FLAT)]).figures
    assert (figures["mean_mm"], figures["all_joints_mm"]) == pytest.approx((0, 2))


def test_off_bone_forgives_sliding_along_a_finger_only():
    joints = FLAT.copy()
    joints[6] += 0.4 * (joints[7] - joints[6])
    assert match(Label.from_joints(joints), [reported(FLAT)]).figures["off_bone_mm"] == pytest.approx(0, abs=1e-3)
    joints[6, 2] += 0.014
    assert match(Label.from_joints(joints), [reported(FLAT)]).figures["off_bone_mm"] == pytest.approx(1, abs=0.02)


@pytest.mark.parametrize(("straight", "right"), [("1011", 1), ("1111", 0)])
def test_fingers_right(straight, right):
    joints = FLAT.copy()
    joints[12] = joints[9]
    assert match(Label(FLAT.mean(axis=0), straight=straight), [reported(joints)]).figures["fingers_right"] == right


def test_palm_turn():
    origin = (FLAT[0] + FLAT[9]) / 2
    joints = (FLAT - origin) @ euler_zyx(0.0, np.radians(25), 0.0).T + origin
    figures = match(Label.from_joints(FLAT, "left"), [reported(joints, "left")]).figures
    assert (figures["palm_degrees"], figures["palm_mm"]) == pytest.approx((25, 0), abs=1e-6)


def test_unlabelled_joints_are_left_out():
    joints, tracked = FLAT.copy(), FLAT.copy()
    joints[:4], tracked[:4] = np.nan, tracked[:4] + 1
    result = match(Label.from_joints(joints), [reported(tracked)])
    assert result.found
    assert result.figures["all_joints_mm"] == 0
    assert np.isnan(result.errors_mm).sum() == 4
