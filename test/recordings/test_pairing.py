import pytest
from recordings.samples import color_message, depth_message

from hand_tracker import HandTrackerError
from hand_tracker.recordings.pairing import ColorPairing


def matched_level(colors, depth):
    pairing = ColorPairing()
    for color in colors:
        pairing.add(color)
    rgb = pairing.match(depth)
    return None if rgb is None else rgb[0, 0, 0]


@pytest.mark.parametrize(("stamp", "level"), [(0.9, None), (0.97, 0), (1.03, 1), (1.1, 2), (1.13, None)])
def test_takes_the_nearest_image_if_it_is_near(stamp, level):
    colors = [color_message(1 + index / 30, level=index) for index in range(3)]
    assert matched_level(colors, depth_message(stamp)) == level


@pytest.mark.parametrize(
    ("colors", "depth"),
    [
        ([], depth_message()),
        ([color_message(frame_id="rgb_optical")], depth_message()),
        ([color_message(frame_id="")], depth_message(frame_id="")),
        ([color_message(size=(96, 128))], depth_message()),
        ([color_message(0.0)], depth_message(1.7e9)),
    ],
    ids=["none yet", "other frame", "no frame", "other size", "stamped zero"],
)
def test_colour_that_may_not_line_up_is_not_used(colors, depth):
    assert matched_level(colors, depth) is None


def test_a_looped_bag_pairs_at_once():
    assert matched_level([color_message(9.0, level=1), color_message(0.0, level=2)], depth_message(0.0)) == 2


def test_old_images_are_let_go():
    assert matched_level([color_message(float(stamp)) for stamp in range(20)], depth_message(0.0)) is None


def test_a_malformed_image_changes_nothing():
    pairing = ColorPairing()
    pairing.add(color_message(level=7))
    with pytest.raises(HandTrackerError, match="yuyv"):
        pairing.add(color_message(encoding="yuyv"))
    assert (pairing.match(depth_message()) == 7).all()
