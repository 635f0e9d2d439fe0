from dataclasses import replace

import pytest
from messages.samples import make_hand

from hand_tracker import Gesture
from hand_tracker.recordings.table import COLUMNS, tracks_rows


def test_a_hand_fills_every_column_and_a_frame_without_one_keeps_its_row():
    assert [list(row) for row in tracks_rows(0, 0.0, [make_hand(1), make_hand(2)])] == [list(COLUMNS)] * 2
    assert tracks_rows(4, 0.5, []) == [{"frame": 4, "stamp": 0.5}]


@pytest.mark.parametrize(("name", "cell"), [("wave", "wave"), ("=1+1", "'=1+1"), ("-x", "'-x"), ("007", "'007")])
def test_a_users_name_for_a_gesture_stays_text(name, cell):
    assert tracks_rows(0, 0.0, [replace(make_hand(), gesture=Gesture(name))])[0]["gesture"] == cell
