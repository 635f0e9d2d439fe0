from collections import Counter

import numpy as np
import pytest

from hand_tracker.anatomy.chain import AVERAGE_SHAPE, pose_chain
from hand_tracker.gestures.measures import measure, normalized
from hand_tracker.gestures.reader import GestureReader
from hand_tracker.synthesis.signs import SIGN_FAMILIES, sign_pose
from hand_tracker.synthesis.solids import random_rotation


def read(joints, left=False):
    return GestureReader().read(joints, left)


def signs(number, count=40):
    rng = np.random.default_rng(0)
    return [pose_chain(AVERAGE_SHAPE, sign_pose(rng, AVERAGE_SHAPE, number))[0] for _ in range(count)]


def posed(thumb, *fingers):
    """Degrees; each finger is three flexions."""
    return pose_chain(AVERAGE_SHAPE, np.radians([*thumb, *(angle for f in fingers for angle in (0, *f))]))[0]


FOLDED, FLAT = (80, 100, 55), (0, 0, 0)


@pytest.mark.parametrize("number", [*SIGN_FAMILIES, None])
def test_true_skeletons_give_their_number(number):
    assert Counter(read(joints).number_sign for joints in signs(number))[number] >= 37


@pytest.mark.parametrize(("number", "name"), [(1, "point"), (2, "victory"), (5, "open"), (7, "pinch"), (10, "fist")])
def test_signs_that_have_a_name_get_it(number, name):
    assert Counter(read(joints).name for joints in signs(number))[name] >= 36


def test_a_fist_with_its_thumb_out_is_thumbs_up_and_no_number():
    gesture = read(posed((15, -10, 0, 0, 0), *[FOLDED] * 4))
    assert (gesture.name, gesture.number_sign, gesture.straight) == ("thumbs_up", None, (True, *[False] * 4))


@pytest.mark.parametrize("number", SIGN_FAMILIES)
def test_side_size_and_orientation_change_nothing(number):
    rng = np.random.default_rng(number)
    for joints in signs(number, 4):
        turn = random_rotation(rng) * (-1, 1, 1)
        plain, changed = read(joints), read(1.2 * joints @ turn.T + (0.1, 0.2, 0.8), left=True)
        assert (changed.name, changed.number_sign, changed.straight) == (plain.name, plain.number_sign, plain.straight)
        assert (changed.pinch, changed.grab) == pytest.approx((plain.pinch, plain.grab))
        np.testing.assert_allclose(changed.ray_direction, turn @ plain.ray_direction, atol=1e-9)


def test_measures_are_the_chain_s_angles():
    hand = measure(normalized(posed((0,) * 5, FLAT, (40, 60, 0), FLAT, FLAT), False))
    assert (hand.bends[1], hand.curls[1], hand.curls[0]) == pytest.approx((40, 60, 0), abs=1)
    assert hand.reaches[2] == pytest.approx(1, abs=0.02)


def test_grab_rises_steadily_as_the_hand_closes_and_pointing_is_no_grab():
    grabs = [read(posed((0,) * 5, *[np.multiply(FOLDED, share)] * 4)).grab for share in np.linspace(0, 1, 12)]
    assert (grabs[0], grabs[-1]) == (0, 1)
    assert grabs == sorted(grabs)
    pointing = posed((0,) * 5, FLAT, *[FOLDED] * 3)
    assert read(pointing).grab < 0.4
    np.testing.assert_allclose(read(pointing).ray_direction, (1, 0, 0), atol=1e-9)


def test_a_finger_that_trembles_on_the_edge_does_not_flicker():
    reader = GestureReader()
    hands = [posed((15, -10, 0, 0, 0), (0, curl, 0), FLAT, FLAT, FLAT) for curl in (25, 29, 25, 29, 40, 29, 25)]
    assert [reader.read(joints, False).number_sign for joints in hands] == [5, 5, 5, 5, None, None, 5]
