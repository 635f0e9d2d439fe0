from messages.samples import make_hand

from hand_tracker.messages.selection import HandSelector

RIGHT, LEFT = make_hand(1, "right"), make_hand(2, "left")


def chosen_ids(side, frames):
    selector = HandSelector(side)
    picks = [(hands, selector.select(hands, stamp)) for stamp, hands in frames]
    return [None if index is None else hands[index].id for hands, index in picks]


def test_takes_the_first_hand_at_once_and_stays_on_it():
    assert chosen_ids("any", [(0.0, []), (0.1, [LEFT]), (0.2, [RIGHT, LEFT]), (9.0, [RIGHT, LEFT])]) == [None, 2, 2, 2]


def test_is_silent_for_half_a_second_before_taking_another_hand():
    frames = [(1.0, [RIGHT, LEFT]), (1.1, [LEFT]), (1.49, [LEFT]), (1.5, [LEFT]), (1.6, [RIGHT, LEFT])]
    assert chosen_ids("any", frames) == [1, None, None, 2, 2]


def test_takes_the_same_hand_back_at_once():
    assert chosen_ids("any", [(1.0, [RIGHT]), (1.1, [LEFT]), (1.2, [LEFT, RIGHT])]) == [1, None, 1]


def test_ignores_the_other_side_and_lets_go_of_a_hand_that_turns_out_to_be_on_it():
    frames = [(0.0, [RIGHT]), (0.1, [RIGHT, LEFT]), (0.2, [make_hand(2, "right")])]
    assert chosen_ids("left", frames) == [None, 2, None]


def test_the_pause_ends_after_time_has_stepped_back():
    assert chosen_ids("any", [(9.0, [RIGHT]), (0.0, [LEFT]), (0.4, [LEFT]), (0.5, [LEFT])]) == [1, None, None, 2]
