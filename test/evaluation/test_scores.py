import numpy as np
import pytest
from evaluation.hands import FLAT, reported, shifted

from hand_tracker.evaluation.sample import Label
from hand_tracker.evaluation.scores import Scores, evaluate
from hand_tracker.evaluation.synthetic import synthetic_set
from hand_tracker.settings import METHODS


def test_misses_count_and_unlabelled_frames_do_not():
    scores, label = Scores(), Label.from_joints(FLAT, "right")
    scores.add([label], [reported(shifted(z=0.004))])
    scores.add([label], [reported(shifted(x=0.5)), reported(shifted(z=0.016), "left")])
    scores.add([label], [])
    scores.add(None, [reported(FLAT)])
    scores.add([], [reported(FLAT)])
    scores.add([], [])
    expected = {"found": 2 / 3, "hands_per_frame": 1, "false_hand": 0.5, "side_right": 1 / 3, "mean_mm": 40}
    expected |= {"median_mm": 16, "when_found_mm": 10, "palm_mm": 10}
    assert {name: scores.figures()[name] for name in expected} == pytest.approx(expected)
    assert scores.per_joint_mm()["index_tip"] == pytest.approx(40)


def test_thresholds_by_worst_joint_and_by_mean():
    scores, joints = Scores(), FLAT.copy()
    joints[8, 2] += 0.042
    scores.add([Label.from_joints(FLAT)], [reported(joints)])
    assert scores.share_under(True, (5, 40, 45)) == {5: 0, 40: 0, 45: 1}
    assert scores.share_under(False, (1, 5)) == {1: 0, 5: 1}


def test_distance_bands():
    scores = Scores()
    for z in (0.3, 0.0, 0.01):
        scores.add([Label.from_joints(shifted(z=z))], [reported(FLAT)])
    assert {middle: band.figures()["found"] for middle, band in scores.by_distance(0.1).items()} == {0.65: 1, 0.95: 0}


def test_rough_labels_give_no_errors():
    scores = Scores()
    scores.add([Label(FLAT.mean(axis=0))], [reported(FLAT)])
    assert scores.figures() == {"found": 1, "hands_per_frame": 1}
    assert scores.per_joint_mm() == scores.share_under(True) == {}


def test_every_method_sees_every_frame_and_stills_are_independent(landmark_model):
    samples = list(synthetic_set("front", 4, distances=(0.5, 0.7)))
    together, last_alone = evaluate(iter(samples), METHODS), evaluate(samples[-1:], METHODS)
    assert list(together) == list(METHODS)
    for method in METHODS:
        assert len(together[method].matches) == 4
        assert together[method].figures()["found"] > 0
        np.testing.assert_allclose(together[method].errors_mm()[-1:], last_alone[method].errors_mm(), atol=1)
