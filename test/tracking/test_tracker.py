"""The tracker's rules, one at a time, on made-up proposals."""

from dataclasses import replace

import numpy as np
import pytest

from hand_tracker._util.clock import FrameTime
from hand_tracker._util.geometry import apply, euler_zyx, rigid
from hand_tracker.anatomy.chain import AVERAGE_SHAPE
from hand_tracker.camera import Camera
from hand_tracker.pose.proposals import Hypothesis, Proposals
from hand_tracker.segmentation.region import Region
from hand_tracker.settings import Settings
from hand_tracker.tracking.track import Track
from hand_tracker.tracking.tracker import SkeletonTracker
from hand_tracker.tracking.tuning import TUNING

CAMERA = Camera(2, 2, 1.0, 1.0, 0.0, 0.0)


def seen(region_id=1, x=0.0, hand=6.0, right=5.0, turn=0.0, has_joints=True):
    """An open hand, read as the side that `right` favours. `hand` and `right` are log odds."""
    center = np.array([x, 0.0, 0.7])
    joints = apply(rigid(euler_zyx(turn, 0.0, 0.0), center), AVERAGE_SHAPE).astype(np.float32)
    errors = np.full((1, 21), 0.01, np.float32)
    hypothesis = Hypothesis("right" if right >= 0 else "left", candidates=joints[None], candidate_errors=errors)
    region = Region(region_id, np.zeros((2, 2), np.uint16), CAMERA, center)
    return Proposals(region, "ghand", hand, right, (hypothesis,) if has_joints else ())


def run(frames, motions=None, **settings):
    tracker = SkeletonTracker(Settings("unified", **settings))
    motions = motions or [None] * len(frames)
    return [tracker.update(frames[n], FrameTime(0, n / 30), motions[n])[0] for n in range(len(frames))]


def ids(frames, **options):
    return [[hand.id for hand in hands] for hands in run(frames, **options)]


def places(hands):
    return [(hand.id, round(hand.joints[0, 0] - AVERAGE_SHAPE[0, 0], 2)) for hand in hands]


def test_a_hand_is_taken_up_well_above_min_confidence_and_let_go_well_below():
    frames = [[seen(hand=log_odds)] for log_odds in [2.8, 2, *[-0.8] * 12, *[-1.5] * 3]]
    assert ids(frames) == [[], *[[1]] * 14, [], []]


def test_clutter_with_one_lucky_look_is_no_hand():
    assert not any(ids([[seen(hand=log_odds)] for log_odds in (-3, -2, 5, -2, -2)]))


def test_nor_does_it_get_a_clean_record_with_a_new_region():
    assert not any(ids([[seen(1, hand=-3)], [seen(2, hand=-2)], [], [seen(3, hand=5)]]))


def test_a_hand_that_was_half_hidden_for_long_is_taken_up_by_its_fourth_good_look():
    assert ids([[seen(hand=-6, has_joints=False)]] * 10 + [[seen()]] * 4)[-1] == [1]


def test_one_bad_look_costs_a_doubtful_hand_that_frame_alone():
    frames = [[seen(hand=3.2)], [seen(hand=-4, has_joints=False)], [seen(hand=-0.5)]]
    assert ids(frames) == [[1], [], [1]]


def test_the_side_holds_through_wrong_frames_and_yields_to_many_under_a_new_id():
    sides = [5] * 10 + [-5, 5] * 40 + [-5] * 40
    hands = [hand for (hand,) in run([[seen(right=right)] for right in sides])]
    assert {(hand.id, hand.side) for hand in hands[:90]} == {(1, "right")}
    assert {(hand.id, hand.side) for hand in hands} == {(1, "right"), (2, "left")}


def test_a_side_that_is_in_doubt_does_not_flicker():
    assert ids([[seen(right=right)] for right in [5, 5, 5] + [-5, 5] * 60])[-1] == [1]


def test_a_hand_keeps_its_id_when_its_region_changes():
    assert ids([[seen(1)], [seen(2, x=0.1)], *[[]] * 20, [seen(3, x=0.3)]])[-1] == [1]


@pytest.mark.parametrize(
    ("absence", "returning"),
    [(0, seen(2, x=0.2)), (20, seen(2, x=0.4)), (28, seen(2)), (10, seen(2, right=-5))],
    ids=["too fast", "too far", "too late", "the other side"],
)
def test_but_another_hand_does_not_get_it(absence, returning):
    assert ids([[seen(1)], *[[]] * absence, [returning]])[-1] == [2]


def test_a_hand_does_not_leap_even_within_its_own_region():
    assert ids([[seen(1)], [seen(1, x=0.2)], [seen(1)]]) == [[1], [], [1]]


def test_a_hand_that_emerges_slowly_gets_its_id_back():
    emerging = [[seen(2, hand=log_odds)] for log_odds in (-2, -1, 3, 7.5)]
    assert ids([[seen(1)], [], *emerging])[-2:] == [[], [1]]


def test_clutter_beside_a_hand_that_has_gone_is_not_published_in_its_place():
    beside = [seen(1), seen(2, x=0.1, hand=-2)]
    assert ids([beside] * 5 + [[seen(2, x=0.1, hand=-0.5)]] * 3)[-3:] == [[], [], []]


def test_a_hand_goes_on_in_the_region_that_looks_like_it_and_not_in_the_arm_that_it_left():
    frames = [[seen(1)], [seen(1, hand=-1), seen(2, x=0.08)]]
    assert places(run(frames, max_hands=1)[-1]) == [(1, 0.08)]


def test_hands_that_swap_regions_as_they_cross_keep_their_ids():
    frames = [[seen(1, x=-0.04), seen(2, x=0.04, right=-5)], [seen(1, x=-0.04, right=-5), seen(2, x=0.04)]]
    assert places(run(frames)[-1]) == [(1, 0.04), (2, -0.04)]


def test_a_lost_hand_does_not_take_over_the_one_that_hides_it():
    frames = [[seen(1), seen(2, x=0.1)], *[[seen(2, x=0.1)]] * 5, [seen(2, x=0.02)]]
    assert ids(frames)[-1] == [2]


def test_one_hand_in_two_regions_is_published_once():
    assert ids([[seen(1), seen(2, x=0.04)]] * 3) == [[1]] * 3


def test_nor_does_its_second_region_get_an_id_while_the_first_is_unreadable():
    second = replace(seen(2), region=seen(2, x=0.12).region)
    frames = [[seen(1), second], [seen(1, has_joints=False), second], [seen(1), second]]
    assert ids(frames) == [[1], [], [1]]


def test_bystanders_take_neither_the_place_nor_the_id_of_a_hand_that_blinks():
    bystanders = [seen(2, x=0.2), seen(3, x=-0.2)]
    frames = [[seen(1)], [*bystanders, seen(1)], *[bystanders] * 5, [*bystanders, seen(4)], *[bystanders] * 40]
    hands = run(frames, max_hands=1)
    assert [places(each) for each in hands[:8]] == [[(1, 0)]] * 2 + [[]] * 5 + [[(1, 0)]]
    assert places(hands[-1]) == [(2, 0.2)]


def test_nor_does_a_newcomer_take_the_place_of_a_hand_that_is_in_view_without_a_skeleton():
    thrown = replace(seen(1), hypotheses=seen(x=0.3).hypotheses)
    newcomer = seen(2, x=-0.4, hand=0.5)
    assert ids([[seen(1)], [thrown, newcomer], [seen(1), newcomer]], max_hands=1) == [[1], [], [1]]


def test_a_second_region_on_the_same_hand_is_no_bystander():
    assert ids([[seen(1)], [seen(1), seen(2, x=0.1)], [seen(2, x=0.1)]], max_hands=1) == [[1]] * 3


@pytest.mark.parametrize(("is_told", "expected"), [(True, [1]), (False, [2])])
def test_a_hidden_hand_is_recognised_after_the_camera_has_moved(is_told, expected):
    step = rigid(np.eye(3), np.array([0.05, 0, 0])) if is_told else None
    assert ids([[seen(1)], *[[]] * 9, [seen(2, x=0.5)]], motions=[None] + [step] * 10)[-1] == expected


def test_a_single_frame_skeleton_that_the_held_digits_do_not_fit_is_published_as_cut_off():
    camera = Camera(300, 300, 400.0, 400.0, 150.0, 150.0)
    first = seen()
    (hypothesis,) = first.hypotheses
    straight = hypothesis.candidates[0]
    short = straight.copy()
    for knuckle in (5, 9, 13, 17):
        short[knuckle : knuckle + 4] = (straight[knuckle : knuckle + 4] + 2 * straight[knuckle]) / 3
    depth_mm, blocked = np.zeros((300, 300), np.uint16), np.zeros((300, 300), np.uint8)
    columns, rows = camera.project(short).round().astype(int).T
    depth_mm[rows, columns] = 700
    columns, rows = camera.project(straight[[8, 12, 16]]).round().astype(int).T
    depth_mm[rows, columns], blocked[rows, columns] = 700, 1
    region = replace(first.region, depth_mm=depth_mm, camera=camera, blocked=blocked)
    second = replace(first, region=region, hypotheses=(replace(hypothesis, candidates=short[None]),))
    (hand,) = run([[first], [second]])[-1]
    np.testing.assert_allclose(hand.joints, short)
    assert hand.joint_confidence[[8, 12, 16]].max() <= 0.1


def test_the_quaternion_never_changes_sign_even_across_a_blink():
    frames = [[] if n % 9 == 8 else [seen(turn=0.2 * n)] for n in range(100)]
    quaternions = np.array([hand.palm_quaternion for hands in run(frames) for hand in hands])
    assert (quaternions[1:] * quaternions[:-1]).sum(axis=1).min() > 0.9


def test_changing_a_published_hand_does_not_change_the_next():
    tracker = SkeletonTracker(Settings("ghand"))
    (hand,), _ = tracker.update([seen()], FrameTime(0, 0.0))
    hand.palm_to_camera[:3, 3] *= 1000
    (hand,), _ = tracker.update([seen()], FrameTime(0, 0.03))
    assert not hand.linear_velocity.any()


def test_a_joint_that_the_depth_does_not_show_has_a_quarter_less_confidence():
    (hand,) = run([[seen()]])[0]
    assert not hand.joint_visible.any()
    np.testing.assert_allclose(hand.joint_confidence, 0.75 / (1 + (10 / 15) ** 2), rtol=1e-6)


def first_published(*looks):
    """The number of the first frame in which a hand may be published, or None."""
    track = Track(looks[0], 0.0, {})
    for number, proposals in enumerate(looks):
        track.observe(proposals, track.belief.updated(proposals), number / 30)
        if track.may_publish(proposals, 0.5, number / 30):
            return number
    return None


def test_the_weaker_the_evidence_the_more_looks_a_new_hand_needs():
    rarity, luck = TUNING.rarity_log_odds, TUNING.luck_log_odds
    looks = [seen(hand=rarity + share * luck) for share in (1.1, 0.6, 0.15, -0.01)]
    sure, fair, weak, too_weak = (first_published(*[look] * 300) for look in looks)
    assert 0 == sure < fair < weak < 10
    assert too_weak is None


def test_a_verdict_that_is_only_repeated_is_no_more_evidence():
    look = seen(hand=TUNING.rarity_log_odds + TUNING.luck_log_odds / 3)
    assert first_published(look, *[replace(look, is_judged=False)] * 30) is None


def test_a_new_hand_waits_briefly_for_an_unclear_side():
    assert first_published(*[seen(hand=12, right=0.5)] * 30) == 5


def test_a_new_hand_gets_the_side_of_most_votes_whichever_came_first():
    (hand,) = run([[seen(right=right)] for right in (-0.2, 0.3, 0.3, 0.3, 0.3, 0.3)])[-1]
    assert hand.side == "right"


def test_a_doubtful_thing_does_not_get_lucky_by_being_watched_for_long():
    noise = np.random.default_rng(0).normal(-0.3, 1.3, 1000)
    assert first_published(*[seen(hand=log_odds) for log_odds in noise]) is None
