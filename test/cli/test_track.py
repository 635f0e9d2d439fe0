import json
import subprocess
import sys

import cv2
import numpy as np
import pytest
from recordings.samples import CAMERA, labelled_frames, read_all, snapshot

from hand_tracker import HandTracker
from hand_tracker.recordings.bag_writer import write_bag
from hand_tracker.recordings.folder_writer import write_folder
from hand_tracker.synthesis.sequence import KINECT, generate_sequence

OUTPUTS = ("--out", "tracks.jsonl", "--video", "tracks.mp4")


@pytest.fixture(scope="module")
def scene():
    return list(generate_sequence(10))


@pytest.fixture(autouse=True)
def earlier_outputs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_folder("noise", labelled_frames(), CAMERA)
    (tmp_path / "tracks.jsonl").write_text("old")
    (tmp_path / "tracks.mp4").write_text("old")


def read_tracks(folder):
    return [json.loads(line) for line in (folder / "tracks.jsonl").read_text().splitlines()]


@pytest.mark.parametrize("write", [write_bag, write_folder])
def test_gives_the_librarys_skeletons_and_a_video(succeed, tmp_path, scene, write):
    write("scene", scene, KINECT)
    assert "of 10 frames" in succeed("track", "scene", *OUTPUTS)
    rows, tracker = read_tracks(tmp_path), HandTracker(KINECT)
    for index, (row, frame) in enumerate(zip(rows, read_all("scene"), strict=True)):
        hands = tracker.update(frame.depth, frame.stamp, frame.color)
        assert (row["frame"], row["stamp"]) == (index, frame.stamp)
        np.testing.assert_allclose([hand["joints"] for hand in row["hands"]], [h.joints for h in hands], atol=1e-6)
    (last,) = rows[-1]["hands"]
    assert np.linalg.norm(np.mean(last["joints"] - scene[-1].joints, axis=0)) < 0.05
    assert cv2.VideoCapture("tracks.mp4").get(cv2.CAP_PROP_FRAME_COUNT) == 10


def test_options_reach_the_reader_and_the_tracker(succeed, tmp_path, scene):
    write_folder("scene", scene, KINECT)
    succeed("track", "scene", "--out", "tracks.jsonl", "--rate", 10, "--max-distance", 0.2)
    assert read_tracks(tmp_path) == [{"frame": index, "stamp": index / 10, "hands": []} for index in range(10)]


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["missing"], "missing does not exist"),
        (["noise", "--calibration", "missing.yaml"], "cannot read the calibration missing.yaml"),
        (["noise", "--model", "missing"], "missing"),
        (["noise", "--skin-model", "noise/labels.jsonl"], "is damaged"),
        (["noise", "--method", "magic"], "choose one of"),
        (["noise", "--max-hands", "0"], "max_hands is 0"),
        (["noise", "--video", "tracks.gif"], "end its name in .mp4 or .avi"),
        (["noise", "--out", "noise/camera_info.yaml"], "end its name in .jsonl"),
        (["noise", "--out", "noise/labels.jsonl"], "is part of the input"),
    ],
)
def test_bad_input_changes_nothing(fail, tmp_path, words, message):
    before = snapshot(tmp_path)
    assert message in fail("track", *OUTPUTS, *words)
    assert snapshot(tmp_path) == before


def test_a_failure_at_the_last_frame_prints_one_line_and_changes_nothing(tmp_path, pytestconfig):
    last = tmp_path / "noise/depth/000002.png"
    last.write_bytes(last.read_bytes()[:200])
    before = snapshot(tmp_path)
    words = ["track", tmp_path / "noise", "--out", tmp_path / "tracks.jsonl", "--video", tmp_path / "tracks.mp4"]
    command = [sys.executable, "-m", "hand_tracker", *words]
    result = subprocess.run(command, capture_output=True, text=True, cwd=pytestconfig.rootpath)
    assert result.returncode == 1
    (line,) = result.stderr.splitlines()
    assert "000002.png is damaged" in line
    assert snapshot(tmp_path) == before
