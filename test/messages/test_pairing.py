import pytest
from recordings.samples import color_message

from hand_tracker.errors import HandTrackerError
from hand_tracker.messages.pairing import ColorPairing


def matched_level(colors, stamp, pairing=None):
    pairing = pairing or ColorPairing()
    for color in colors:
        pairing.add(color)
    image = pairing.match(stamp)
    return image and image.data[0]


@pytest.mark.parametrize(("stamp", "level"), [(0.9, None), (0.97, 0), (1.03, 1), (1.1, 2), (1.13, None)])
def test_takes_the_nearest_image_if_it_is_near(stamp, level):
    assert matched_level([color_message(1 + index / 30, level=index) for index in range(3)], stamp) == level


def test_colour_that_is_stamped_zero_serves_the_next_frame_alone():
    pairing = ColorPairing()
    arrivals = [[color_message(0.0, level=1)], [color_message(0.0, level=2)], [], []]
    levels = [matched_level(colors, 1.7e9 + index / 30, pairing) for index, colors in enumerate(arrivals)]
    assert levels == [None, 2, None, None]


def test_a_looped_bag_pairs_at_once():
    assert matched_level([color_message(9.0, level=1), color_message(1.0, level=2)], 1.0) == 2


def test_old_images_are_let_go():
    assert matched_level([color_message(float(stamp)) for stamp in range(1, 20)], 1.0) is None


def test_colour_on_another_clock_is_named_but_slow_colour_is_not():
    slow, other = ColorPairing(), ColorPairing()
    for index in range(1, 100):
        matched_level([color_message(index / 30)] * (index % 15 == 1), index / 30, slow)
    for index in range(1, 6):
        assert matched_level([color_message(7 + index / 30)], index / 30, other) is None
    with pytest.raises(HandTrackerError, match="another clock"):
        matched_level([color_message(7.2)], 0.2, other)
