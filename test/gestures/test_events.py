from collections import Counter

import numpy as np
import pytest

from hand_tracker import Hand, HandTracker
from hand_tracker.gestures.events import EventWatcher
from hand_tracker.hand import Gesture
from hand_tracker.synthesis.film import film
from hand_tracker.synthesis.scene import KINECT
from hand_tracker.synthesis.signs import PINCH_TIMES, pinching


def hand(hand_id=1, confidence=1, **gesture):
    joints, unit = np.arange(63.0).reshape(21, 3), np.ones(21)
    return Hand(
        hand_id, "left", confidence, joints, unit, unit > 0, np.eye(4), unit[:3], unit[:3], unit, Gesture(**gesture)
    )


def watch(frames, rate=30):
    watcher = EventWatcher(min_confidence=0.5)
    return [(i, event) for i, hands in enumerate(frames) for event in watcher.update(hands, i / rate)]


def brief(events):
    return [(i, event.name, event.started) for i, event in events]


def test_a_pinch_survives_a_dip_and_a_wild_frame():
    strengths = [0, 0.9, 0, 0.9, 0.9, 0.9, 0.6, 0.6, 0.6, 0.6, 0, 0.9, 0.2, 0.2, 0.2, 0.7, 0.7, 0.7]
    events = watch([[hand(pinch=strength)] for strength in strengths])
    assert brief(events) == [(5, "pinch", True), (14, "pinch", False)]
    np.testing.assert_array_equal(events[0][1].position, (18, 19, 20))


def test_a_lost_hand_ends_its_grab_at_once_and_leaves_the_other_s():
    events = watch([[hand(1, grab=1), hand(2, grab=1)]] * 3 + [[hand(2, grab=1)]] * 3)
    assert [(i, e.hand_id, e.started, e.lost) for i, e in events] == [
        (2, 1, True, False),
        (2, 2, True, False),
        (3, 1, False, True),
    ]


def test_a_doubtful_hand_starts_nothing_but_may_go_on_and_let_go():
    frames = [(0.4, 1)] * 5 + [(0.6, 1)] * 3 + [(0.4, 1)] * 5 + [(0.4, 0)] * 3
    events = watch([[hand(confidence=confidence, grab=grab)] for confidence, grab in frames])
    assert brief(events) == [(7, "grab", True), (15, "grab", False)]


@pytest.mark.parametrize("rate", [1, 5])
def test_one_gesture_ends_before_the_next_starts_at_a_low_rate_too(rate):
    events = watch([[hand(name=name)] for name in ("open", "open", "fist", "fist")], rate)
    assert brief(events) == [(1, "open", True), (3, "open", False), (3, "fist", True)]


@pytest.mark.parametrize("seed", range(5))
def test_every_start_has_one_end_and_a_pinch_excludes_a_grab(seed):
    rng, frames, held = np.random.default_rng(seed), [], Counter()
    for _ in range(200):
        gesture = {"pinch": rng.random() ** 0.4, "grab": rng.random() ** 0.4, "number_sign": int(rng.integers(1, 4))}
        frames += [[hand(**gesture)] * (rng.random() < 0.9)] * rng.integers(1, 5)
    events = watch([*frames, []])
    for _, event in events:
        held[event.kind] += 1 if event.started else -1
        assert held[event.kind] in (0, 1)
        assert held["pinch"] + held["grab"] < 2
    assert {event.kind for _, event in events} == {"pinch", "grab", "number"}
    assert not any(held.values())


def test_one_filmed_pinch_gives_one_start_and_one_end():
    tracker, watcher, events = HandTracker(KINECT), EventWatcher(), []
    for frame in film(pinching(np.random.default_rng(0))):
        found = watcher.update(tracker.update(frame.depth_mm, frame.stamp), frame.stamp)
        events += [(event.started, frame.stamp) for event in found if event.kind in ("pinch", "grab")]
    assert [started for started, _ in events] == [True, False]
    np.testing.assert_allclose([stamp for _, stamp in events], np.add(PINCH_TIMES, 0.25), atol=0.2)
