import json
from dataclasses import replace

import numpy as np
import pytest

from hand_tracker import Event, Gesture, Hand, HandTrackerError
from hand_tracker.recordings.jsonl import tracks_line

QUARTER_TURN_ABOUT_Z = np.array([[0, -1, 0, 0.1], [1, 0, 0, 0.2], [0, 0, 1, 0.5], [0, 0, 0, 1]])
HAND = Hand(
    id=np.int64(3),
    side="left",
    confidence=np.float32(0.9),
    joints=np.full((21, 3), 0.1, np.float32),
    joint_confidence=np.full(21, 0.5),
    joint_visible=np.arange(21) < 2,
    palm_to_camera=QUARTER_TURN_ABOUT_Z,
    linear_velocity=np.array([1.0, 0, 0]),
    angular_velocity=np.array([0, 2.0, 0]),
    joint_angles=np.empty(0),
    gesture=Gesture("point", 1, 0.25, 0.5, (False, np.True_, False, False, False)),
)


def test_a_frame_without_hands_still_has_its_line():
    assert tracks_line(4, 0.5, []) == '{"frame": 4, "stamp": 0.5, "hands": []}\n'


def test_a_hand():
    assert json.loads(tracks_line(0, 0.0, [HAND]))["hands"] == [
        {
            "id": 3,
            "side": "left",
            "confidence": 0.9,
            "joints": [[0.1, 0.1, 0.1]] * 21,
            "joint_confidence": [0.5] * 21,
            "joint_visible": [True] * 2 + [False] * 19,
            "palm": {"position": [0.1, 0.2, 0.5], "orientation": [0, 0, 0.707107, 0.707107]},
            "palm_velocity": {"linear": [1, 0, 0], "angular": [0, 2, 0]},
            "joint_angles": [],
            "gesture": "point",
            "number_sign": 1,
            "pinch": 0.25,
            "grab": 0.5,
            "straight": [False, True, False, False, False],
            "ray": {"origin": [0, 0, 0], "direction": [0, 0, 1]},
        }
    ]


def test_events_are_on_the_line_of_their_frame():
    line = tracks_line(0, 0.0, [], [Event(3, "left", "number", "7", False, np.ones(3), lost=True)])
    assert json.loads(line)["events"] == [
        {"id": 3, "side": "left", "kind": "number", "name": "7", "started": False, "lost": True, "position": [1, 1, 1]}
    ]


def test_nan_is_never_written():
    with pytest.raises(HandTrackerError, match="frame 7 gave a number that is not finite"):
        tracks_line(7, 0.0, [replace(HAND, joints=np.full((21, 3), np.nan))])
