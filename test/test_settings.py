from dataclasses import fields

import pytest

from hand_tracker import HandTrackerError
from hand_tracker.settings import Settings


@pytest.mark.parametrize("setting", fields(Settings), ids=lambda setting: setting.name)
def test_every_setting_is_described_and_read_by_a_stage(setting):
    assert setting.metadata["description"].endswith(".")
    assert set() < set(setting.metadata["stages"]) <= {"segmentation", "pose", "tracking"}


def test_a_whole_number_serves_as_a_float():
    assert Settings(max_distance=2).max_distance == 2.0


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ({"method": "papre"}, "method is 'papre': choose one of .*paper"),
        ({"max_hands": 0}, "max_hands is 0: give a value from 1 to"),
        ({"max_hands": 1.5}, "give a value of type int"),
        ({"max_hands": True}, "give a value of type int"),
        ({"max_distance": "2"}, "give a value of type float"),
        ({"max_distance": 1500}, "max_distance is 1500: give a value from"),
        ({"min_confidence": float("nan")}, "min_confidence is nan"),
        ({"min_distance": 1.0, "max_distance": 0.5}, "must be below max_distance"),
    ],
)
def test_bad_values_name_the_setting_and_what_would_work(values, message):
    with pytest.raises(HandTrackerError, match=message):
        Settings(**values)
