from itertools import islice

import numpy as np
import pytest

from hand_tracker.anatomy.palm import palm_frame
from hand_tracker.synthesis import clutter, scripts
from hand_tracker.synthesis.film import film, film_clips
from hand_tracker.synthesis.scene import Scene
from hand_tracker.synthesis.sequence import KINECT, generate_sequence

WITH_HANDS = [
    *(scripts.still, scripts.roaming, scripts.swipe, scripts.turning_over, clutter.handover, clutter.hidden),
    *(clutter.crossing, clutter.beside_face, clutter.above_table, clutter.behind_desk),
]


def share_on_the_surface(depth_mm, joints):
    columns, rows = KINECT.project(joints).round().astype(int).T
    assert min(*columns, *rows) >= 0
    return np.mean(abs(depth_mm[rows, columns] / 1000 - joints[:, 2]) < 0.1)


def test_a_sequence_moves_the_same_at_any_rate_and_on_either_side():
    *_, right = generate_sequence(3, seed=2, rate=2)
    *_, left = generate_sequence(2, seed=2, rate=1, side="left")
    np.testing.assert_allclose(left.joints * (-1, 1, 1), right.joints)
    assert min(share_on_the_surface(frame.depth_mm, frame.joints) for frame in (left, right)) > 0.8


@pytest.mark.parametrize("script", WITH_HANDS)
def test_labelled_hands_are_in_view(script):
    frames = [frame for clip in islice(film_clips(script, rate=2), 2) for frame in clip]
    shares = [share_on_the_surface(frame.depth_mm, hand.joints) for frame in frames for hand in frame.hands]
    assert min(shares) > 0.5
    assert {hand.side for frame in frames for hand in frame.hands} == {"left", "right"}


def test_sides_match_the_skeletons():
    clip = clutter.crossing(np.random.default_rng(0))
    for side in ("left", "right"):
        backs = [palm_frame(joints, side == "left")[2, 2] for joints, side in next(film(clip, side=side)).hands]
        assert min(backs) > 0.9


def test_only_what_changes_gets_new_noise_and_there_is_no_seam():
    clip = scripts.still(np.random.default_rng(1), seconds=2 / 30)
    first, second = (frame.depth_mm for frame in film(clip))
    arm = Scene.empty(KINECT, color=False).adding(clip.moment(0).parts).depth > 0
    changed = first != second
    assert changed[arm].mean() > 0.05
    assert changed.sum() < 2 * arm.sum()
    assert np.mean(second[changed & ~arm] == 0) < 0.1


def test_colour_leaves_the_depth_alone():
    plain, colored = (next(next(film_clips(clutter.handover, color=color))) for color in (False, True))
    np.testing.assert_array_equal(plain.depth_mm, colored.depth_mm)
    assert (plain.color, colored.color.shape) == (None, (480, 640, 3))


def test_the_board_hides_the_hand():
    clip = clutter.hidden(np.random.default_rng(0))
    unlabelled = [frame for frame in film(clip, rate=4) if not frame.hands]
    joints = clip.moment(1.1).hands[0].joints
    assert [share_on_the_surface(frame.depth_mm, joints) for frame in unlabelled] == [0, 0, 0]


def test_swipe_speed():
    clip = scripts.swipe(np.random.default_rng(0))
    start, end = (clip.moment(stamp).hands[0].joints[0] for stamp in (0.6, 1.0))
    assert np.linalg.norm(end - start) / 0.4 == pytest.approx(scripts.SWIPE_SPEED)


def test_clips_without_a_hand_show_something():
    frames = [next(clip) for clip in islice(film_clips(clutter.no_hand), 6)]
    assert all(not frame.hands and np.sum((frame.depth_mm > 0) & (frame.depth_mm < 1300)) > 500 for frame in frames)
