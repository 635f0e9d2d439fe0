import json
from functools import partial

import numpy as np
import pytest

from hand_tracker.cli.main import main
from hand_tracker.synthesis.film import film
from hand_tracker.synthesis.frame import LabelledFrame
from hand_tracker.synthesis.saving import write_folder
from hand_tracker.synthesis.scene import KINECT
from hand_tracker.synthesis.signs import signing


def run(*words):
    return main(list(map(str, words)))


@pytest.fixture(scope="module")
def clips(tmp_path_factory):
    """Sign 6 by two people, one with each hand; sign 2; and too short a look at sign 6."""
    root = tmp_path_factory.mktemp("clips")
    for name, (seed, number, side, seconds) in {
        "mine": (0, 6, "right", 0.6),
        "theirs": (1, 6, "left", 0.2),
        "other": (0, 2, "right", 0.2),
    }.items():
        frames = film(partial(signing, number=number, seconds=seconds)(np.random.default_rng(seed)), 0, 30, side, True)
        write_folder(root / name, (LabelledFrame(*frame[:3], *frame.hands[0]) for frame in frames), KINECT)
    return root


@pytest.mark.parametrize("through_bag", [False, True])
def test_a_recorded_gesture_is_named_in_other_recordings(clips, tmp_path, through_bag):
    source, file = clips / "mine", tmp_path / "mine.json"
    if through_bag:
        assert run("track", source, "--out", source := tmp_path / "skeletons") == 0
    assert run("gestures", "record", "call me", "--source", source, "--file", file) == 0
    for clip, expected in {"theirs": "call me", "other": "victory"}.items():
        assert run("track", clips / clip, "--out", tmp_path / "out.jsonl", "--gestures", file) == 0
        (hand,) = json.loads((tmp_path / "out.jsonl").read_text().splitlines()[-1])["hands"]
        assert hand["gesture"] == expected


def test_a_failed_recording_leaves_the_file_as_it_was(clips, tmp_path, capsys):
    file = tmp_path / "mine.json"
    assert run("gestures", "record", "six", "--source", clips / "mine", "--file", file) == 0
    before = file.read_bytes()
    for words, message in [
        (["six", "--replace", "--source", clips / "theirs"], "only 6 frames"),
        (["six", "--source", clips / "mine"], "add --replace"),
        (["a,b", "--source", clips / "mine"], "cannot name a gesture"),
        (["new", "--source", clips / "none"], "does not exist"),
    ]:
        assert run("gestures", "record", *words, "--file", file) == 1
        assert message in capsys.readouterr().err
        assert file.read_bytes() == before


def test_gestures_are_listed_and_removed_and_another_file_is_not_overwritten(clips, tmp_path, capsys):
    file = tmp_path / "mine.json"
    for name in ("a", "b"):
        assert run("gestures", "record", name, "--source", clips / "mine", "--file", file) == 0
    assert run("gestures", "remove", "a", "--file", file) == 0
    capsys.readouterr()
    assert run("gestures", "list", "--file", file) == 0
    assert capsys.readouterr().out == "b\n"
    file.write_text('{"mine": 1}')
    assert run("gestures", "record", "a", "--source", clips / "mine", "--file", file) == 1
    assert file.read_text() == '{"mine": 1}'
