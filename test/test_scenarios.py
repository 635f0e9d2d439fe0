"""What happens to hands over time, in generated clips, through all three stages."""

from functools import cache, partial
from itertools import islice

import numpy as np
import pytest

from hand_tracker import Gesture, HandTracker
from hand_tracker.anatomy.joints import DIGIT_BASES, TIPS, bone_lengths
from hand_tracker.evaluation import behaviour
from hand_tracker.evaluation.matching import match
from hand_tracker.evaluation.sample import Label
from hand_tracker.segmentation.verifier import Verifier
from hand_tracker.settings import METHODS
from hand_tracker.synthesis import clutter, scripts
from hand_tracker.synthesis.film import film_clips
from hand_tracker.synthesis.scene import KINECT
from hand_tracker.synthesis.signs import signing
from hand_tracker.tracking.cut_off import without_new_gestures

FRAMES = np.arange(60)


@cache
def clips(script, count, rate=30):
    return [list(frames) for frames in islice(film_clips(script, 5, rate), count)]


def steps(clip, stamps=None, **settings):
    tracker, result = HandTracker(KINECT, **settings), []
    for index, frame in enumerate(clip):
        hands = tracker.update(frame.depth_mm, frame.stamp if stamps is None else stamps[index])
        matches = [match(Label.from_joints(*hand), hands) for hand in frame.hands]
        result.append(behaviour.Step(frame.stamp, hands, matches))
    return result


def found(tracked):
    return np.mean([each.found for step in tracked for each in step.matches])


def ids(tracked):
    return {hand.id for step in tracked for hand in step.hands}


@cache
def open_hand(take=0, number=5):
    """Its depth against an empty background, and its joints."""
    frame = next(next(islice(film_clips(partial(signing, number=number), 1), take, None)))
    joints = frame.hands[0].joints
    return np.where(frame.depth_mm < 1000 * joints[:, 2].max() + 100, frame.depth_mm, 0), joints


def shifted(depth, down, right):
    padded = np.pad(depth, ((abs(down),) * 2, (abs(right),) * 2))
    return padded[abs(down) - down :, abs(right) - right :][:480, :640]


@pytest.mark.parametrize("rate", [30, 5])
def test_a_swipe_keeps_its_hand_and_its_id(rate):
    for clip in clips(scripts.swipe, 2, rate):
        tracked = steps(clip)
        assert (found(tracked), ids(tracked)) == (1, {1})
        assert np.mean(behaviour.lags(tracked, 0.9 * scripts.SWIPE_SPEED)) < 1 / 60


def test_hands_that_cross_keep_their_ids_and_sides():
    for clip in clips(clutter.crossing, 3):
        tracked = steps(clip)
        assert (ids(tracked), behaviour.id_changes(tracked)) == ({1, 2}, 0)
        assert found(tracked) > 0.85
        assert all(each.figures["side_right"] for step in tracked for each in step.matches if each.found)
        assert not any(map(behaviour.has_duplicate, tracked))


def test_a_hidden_hand_is_not_published_and_comes_back_under_its_id():
    for clip in clips(clutter.hidden, 3):
        tracked = steps(clip)
        assert not any(step.hands for step in tracked if not step.matches)
        assert behaviour.frames_to_recover(tracked) <= 3
        assert ids(tracked) == {1}


def test_a_second_hand_is_found_again_at_once_and_a_new_one_within_a_third_of_a_second():
    both = clips(clutter.crossing, 3)[0][0].depth_mm
    one = np.where(np.arange(640) < 330, both, 0)
    tracker = HandTracker(KINECT)
    counts = [
        len(tracker.update(depth, n / 30)) for n, depth in enumerate([one] * 40 + [both] * 12 + [one] * 10 + [both] * 3)
    ]
    assert [counts[39], counts[50], counts[61], counts[64]] == [1, 2, 1, 2]


@pytest.mark.usefixtures("landmark_model")
@pytest.mark.parametrize("method", METHODS)
def test_after_a_reset_the_hands_are_those_of_a_new_tracker(method):
    used, new = HandTracker(KINECT, method=method), HandTracker(KINECT, method=method)
    for frame in clips(clutter.crossing, 3)[0][:20]:
        used.update(frame.depth_mm, frame.stamp)
    used.reset()
    for frame in clips(scripts.swipe, 2)[0][20:35]:
        (after,), (expected,) = (tracker.update(frame.depth_mm, frame.stamp) for tracker in (used, new))
        assert after.id > expected.id
        np.testing.assert_allclose(after.joints, expected.joints, atol=1e-6)


@pytest.mark.parametrize(
    "stamps",
    [
        FRAMES // 2 / 15 + FRAMES % 2 * 0.0008,
        FRAMES // 4 / 7.5 + FRAMES % 4 * 0.0001,
        np.where(FRAMES % 10 == 5, FRAMES / 30 - 1 / 30 - 0.005, FRAMES / 30),
        FRAMES / 30 + np.random.default_rng(0).uniform(-0.02, 0.02, 60),
        np.zeros(60, np.float32),
    ],
    ids=["pairs", "fours", "early", "jitter", "none"],
)
def test_the_hands_are_the_same_whatever_a_driver_does_to_its_stamps(stamps):
    clip = clips(scripts.swipe, 2)[0][:60]
    for even, uneven in zip(steps(clip), steps(clip, stamps), strict=True):
        (expected,), (hand,) = even.hands, uneven.hands
        assert hand.id == 1
        assert np.linalg.norm(hand.joints - expected.joints, axis=1).mean() < 0.006
        assert np.linalg.norm(hand.linear_velocity) < 2


@pytest.mark.parametrize("method", ["unified", "paper"])
def test_nearer_bystanders_do_not_evict_the_one_hand(method):
    assert_keeps_its_hand_in_a_crowd(method)


def test_nor_one_that_the_verifier_has_always_doubted(monkeypatch):
    look = Verifier.look

    def doubt_the_middle(verifier, frame, place):
        center, log_odds = look(verifier, frame, place)
        return center, min(log_odds, -0.2) if abs(center[0]) < 0.1 else log_odds

    monkeypatch.setattr(Verifier, "look", doubt_the_middle)
    assert_keeps_its_hand_in_a_crowd("unified")


def assert_keeps_its_hand_in_a_crowd(method):
    depth, joints = open_hand(2)
    middle = KINECT.project(joints.mean(axis=0))
    centred = shifted(depth, round(240 - middle[1]), round(320 - middle[0]))
    nearer = (0.9 * centred).astype(np.uint16)
    crowd = np.maximum.reduce([centred, shifted(nearer, 0, -210), shifted(nearer, 0, 210)])
    tracker = HandTracker(KINECT, method=method, max_hands=1)
    for index, frame in enumerate([centred] * 3 + [crowd] * 30):
        (hand,) = tracker.update(frame, index / 30)
        assert (hand.id, abs(hand.joints[:, 0].mean()) < 0.05) == (1, True)


def test_a_hand_that_gets_its_id_back_has_kept_its_shape():
    depth, _ = open_hand()
    smaller = (0.85 * depth).astype(np.uint16)  # The same image from nearer: a child's hand.
    tracker = HandTracker(KINECT)
    frames = [smaller] * 40 + [0 * depth] * 15 + [shifted(smaller, 0, 40)]
    lengths = [[bone_lengths(h.joints).sum() for h in tracker.update(each, n / 30)] for n, each in enumerate(frames)]
    (first,), (learned,), (back,) = lengths[0], lengths[39], lengths[-1]
    assert abs(back - learned) < 0.25 * abs(first - learned)


def reaches(hand):
    return np.linalg.norm(hand.joints[list(TIPS)] - hand.joints[list(DIGIT_BASES)], axis=1)


def assert_holds_its_pose(frames, unseen_joints):
    """The first ten frames show the whole of an open hand. `unseen_joints` is a mask for each frame."""
    tracker, partly_seen = HandTracker(KINECT), 0
    whole = reaches(HandTracker(KINECT).update(frames[0], 0.0)[0])
    for index, (depth, unseen) in enumerate(zip(frames, unseen_joints, strict=True)):
        for hand in tracker.update(depth, index / 30):
            partly_seen += hand.joint_confidence.min() <= 0.1
            assert hand.joint_visible[unseen].sum() <= 1
            assert hand.joint_confidence[unseen & np.isin(np.arange(21), TIPS)].max(initial=0) <= 0.1
            assert hand.id == 1
            assert hand.gesture.grab < 0.5
            assert abs(reaches(hand) - whole)[unseen[list(TIPS)]].max(initial=0) < 0.02
        assert index < 10 or not [
            event.name for event in tracker.events if event.started and event.name not in ("open", "5")
        ]
    assert partly_seen


@pytest.mark.parametrize("take", range(3))
@pytest.mark.parametrize("way", [(-1, 0), (1, 0), (0, -1), (0, 1)], ids=["top", "bottom", "left", "right"])
def test_an_open_hand_that_leaves_the_image_starts_nothing(way, take):
    depth, joints = open_hand(take)
    moves = np.maximum(np.arange(100) - 10, 0)[:, None] * 6 * np.array(way)
    pixels = KINECT.project(joints) + moves[:, None, ::-1]
    outside = ((pixels < -8) | (pixels > (648, 488))).any(axis=2)
    assert_holds_its_pose([shifted(depth, *move) for move in moves], outside)


@pytest.mark.parametrize("take", range(3))
def test_nor_does_one_that_leaves_through_a_stereo_camera_s_empty_band(take):
    depth, joints = open_hand(take)
    band_at_wall, band_at_hand = 25, 70
    moves = np.maximum(np.arange(100) - 10, 0) * 6
    frames = []
    for move in moves:
        hand = shifted(depth, 0, -move)
        frame = np.where(hand > 0, hand, 3000).astype(np.uint16)
        frame[:, :band_at_wall] = 0
        frame[hand[:, : band_at_hand + 1].any(axis=1), :band_at_hand] = 0
        frames.append(frame)
    assert_holds_its_pose(frames, KINECT.project(joints)[:, 0] - moves[:, None] < band_at_hand - 8)


@pytest.mark.parametrize("take", range(2))
def test_nor_does_one_that_a_board_comes_down_over(take):
    depth, joints = open_hand(take)
    rows = KINECT.project(joints)[:, 1]
    edges = [0] * 10 + list(np.arange(rows.min() - 20, rows.max(), 3).round())
    board_mm = round(1000 * joints[:, 2].min()) - 200
    frames = [np.where(np.arange(480)[:, None] < edge, board_mm, depth).astype(np.uint16) for edge in edges]
    assert_holds_its_pose(frames, [rows < edge - 8 for edge in edges])


@pytest.mark.parametrize("take", range(3))
def test_fingers_that_are_cut_off_from_the_start_are_not_taken_for_bent_ones(take):
    depth, joints = open_hand(take)
    pixels, tracker, hands = KINECT.project(joints), HandTracker(KINECT), []
    for depth_of_cut in range(0, 80, 8):
        for down, right in (
            (-pixels[:, 1].min() - depth_of_cut, 0),
            (480 - pixels[:, 1].max() + depth_of_cut, 0),
            (0, -pixels[:, 0].min() - depth_of_cut),
        ):
            tracker.reset()
            hands += tracker.update(shifted(depth, round(down), round(right)), 0.0)
    assert hands
    assert {hand.gesture.name for hand in hands} <= {None, "open"}
    assert max(hand.gesture.grab for hand in hands) < 0.5


def test_a_pinch_in_view_still_starts_while_the_little_finger_is_out_of_it():
    cut_off = np.arange(21) > 17
    gesture = without_new_gestures(Gesture("pinch", pinch=1.0, grab=0.9), Gesture(grab=0.1), cut_off)
    assert (gesture.name, gesture.pinch, gesture.grab) == (None, 1.0, 0.1)


def test_hands_that_come_together_until_they_touch_stay_two():
    depth, joints = open_hand(1, number=4)
    column = round(KINECT.project(joints.mean(axis=0))[0])
    pixels_per_m = KINECT.fx / joints[:, 2].mean()
    tracker = HandTracker(KINECT)
    for index, apart_m in enumerate(np.r_[np.linspace(0.2, 0.083, 20), np.full(20, 0.083)]):
        one = shifted(depth, 0, round(320 - apart_m / 2 * pixels_per_m) - column)
        other = one[:, ::-1]
        both = np.where((one > 0) & ((other == 0) | (one < other)), one, other)
        hands = tracker.update(both, index / 30)
    assert {(hand.id <= 2, hand.side) for hand in hands} == {(True, "left"), (True, "right")}


@pytest.mark.parametrize("take", range(3))
def test_a_hand_that_lies_on_its_back_on_a_table_is_found(take):
    depth, joints = open_hand(take)
    rows, columns = np.mgrid[:480, :640]
    rays = np.dstack([(columns - KINECT.cx) / KINECT.fx, (rows - KINECT.cy) / KINECT.fy, np.ones(rows.shape)])
    normal = np.linalg.svd(joints - joints.mean(axis=0))[2][2]
    normal *= np.sign(normal[2])
    table = (1000 * ((joints @ normal).max() + 0.008) / (rays @ normal)).clip(0, 4000).astype(np.uint16)
    scene = np.where((depth > 0) & (depth < table), depth, table)
    tracker = HandTracker(KINECT)
    (hand,) = [tracker.update(scene, index / 30) for index in range(10)][-1]
    assert np.linalg.norm(hand.joints - joints, axis=1).mean() < 0.015
