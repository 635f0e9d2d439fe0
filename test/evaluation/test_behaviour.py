import math

import numpy as np
import pytest
from evaluation.hands import FLAT, reported, shifted

from hand_tracker._util.geometry import euler_zyx
from hand_tracker.evaluation import behaviour
from hand_tracker.evaluation.matching import match
from hand_tracker.evaluation.sample import Label


def clip(*frames):
    """Each frame is the true hands' joints and the reported hands."""
    return [
        behaviour.Step(index / 10, hands, [match(Label.from_joints(joints), hands) for joints in truths])
        for index, (truths, hands) in enumerate(frames)
    ]


def test_jitter_ignores_a_steady_offset():
    steps = clip(*(([FLAT], [reported(shifted(x, 0.02))]) for x in (-0.002, 0.002)))
    assert behaviour.jitter_mm(steps) == pytest.approx(2)
    assert math.isnan(behaviour.jitter_mm(clip(([FLAT], []))))


def test_lag_is_measured_at_speed_only():
    steps = clip(*(([shifted(x)], [reported(shifted(x - 0.03))]) for x in (0, 0.01, 0.11)))
    assert behaviour.lags(steps, 0.9) == pytest.approx([0.03])


def test_recovery():
    right, wrong, hidden = ([FLAT], [reported(FLAT)]), ([FLAT], [reported(shifted(0.03))]), ([], [])
    assert behaviour.frames_to_recover(clip(right, hidden, wrong, right)) == 2
    assert behaviour.frames_to_recover(clip(right, hidden, wrong)) == math.inf


def test_a_turn_is_measured_across_a_lost_frame():
    middle = FLAT.mean(axis=0)
    turned = (FLAT - middle) @ euler_zyx(np.radians(40), 0.0, 0.0).T + middle
    steps = clip(([FLAT], [reported(FLAT)]), ([FLAT], []), ([FLAT], [reported(turned)]))
    assert behaviour.largest_turn(steps) == pytest.approx(40)


def test_identity():
    truths = [FLAT, shifted(0.3)]
    frames = (
        [reported(truths[0], id=1), reported(truths[1], id=2)],
        [reported(truths[0], id=2), reported(truths[1], id=1)],
        [reported(truths[0], id=2), reported(shifted(0.01), id=1)],
    )
    steps = clip(*((truths, hands) for hands in frames))
    assert behaviour.id_changes(steps) == 2
    assert [behaviour.has_duplicate(step) for step in steps] == [False, False, True]
