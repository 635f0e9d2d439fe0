import csv
import json
import subprocess
import sys
from collections import defaultdict

import cv2
import numpy as np
import pytest
from recordings.samples import CAMERA, labelled_frames, read_all, snapshot
from rosbags.highlevel import AnyReader

from hand_tracker import HandTracker
from hand_tracker.messages.topics import TOPICS
from hand_tracker.synthesis.saving import write_bag, write_folder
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


def test_csv_and_bags_hold_what_json_lines_do(succeed, tmp_path, scene):
    write_bag("scene", scene, KINECT)
    succeed("track", "scene", *(f"--out={name}" for name in ("tracks.jsonl", "tracks.csv", "tracks.mcap", "tracks")))
    lines = read_tracks(tmp_path)
    hands = [hand for line in lines for hand in line["hands"]]
    with (tmp_path / "tracks.csv").open() as file:
        rows = list(csv.DictReader(file))
    for row, hand in zip(rows, hands, strict=True):
        assert [float(row[f"index_tip_{axis}"]) for axis in "xyz"] == hand["joints"][8]
        assert [float(row["palm_qw"]), float(row["little_dip_flexion"])] == [
            hand["palm"]["orientation"][3],
            hand["joint_angles"][20],
        ]
        assert (row["gesture"], row["number_sign"]) == (hand["gesture"] or "", str(hand["number_sign"] or ""))
    for name in ("tracks.mcap", "tracks"):
        with AnyReader([tmp_path / name]) as bag:
            heard = defaultdict(list)
            for connection, _, data in bag.messages():
                heard[connection.topic.rpartition("/")[2]].append(bag.deserialize(data, connection.msgtype))
        assert heard.keys() == {topic.lstrip("/") for topic in TOPICS}
        assert [each.joints[8].z for each in heard["skeleton"]] == pytest.approx(
            [hand["joints"][8][2] for hand in hands], abs=1e-6
        )
        assert [each.number_sign for each in heard["gestures"]] == [hand["number_sign"] or 0 for hand in hands]
        assert [each.name for each in heard["events"]] == [e["name"] for line in lines for e in line.get("events", ())]
        assert heard["tf"][0].transforms[0].header == heard["markers"][0].markers[0].header == heard["hands"][0].header


def test_a_settings_file_counts_and_options_win_over_it(succeed, tmp_path, scene):
    write_folder("scene", scene[:1], KINECT)
    (tmp_path / "mine.yaml").write_text("max_distance: 0.2\ncamera: kinect\n")
    assert "in 0 of 1" in succeed("track", "scene", "--out", "tracks.csv", "--config", "mine.yaml")
    assert "in 1 of 1" in succeed("track", "scene", "--out", "tracks.csv", "--config", "mine.yaml", "--max-distance=1")


def test_options_reach_the_reader_and_the_tracker(succeed, tmp_path, scene):
    write_folder("scene", scene, KINECT)
    succeed("track", "scene", "--out", "tracks.jsonl", "--rate", 10, "--max-distance", 0.2)
    assert read_tracks(tmp_path) == [{"frame": index, "stamp": index / 10, "hands": []} for index in range(10)]


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["missing"], "missing does not exist"),
        (["noise", "--calibration", "missing.yaml"], "cannot read the calibration file missing.yaml"),
        (["noise", "--model", "missing"], "missing"),
        (["noise", "--skin-model", "noise/labels.jsonl"], "is damaged"),
        (["noise", "--method", "magic"], "choose one of"),
        (["noise", "--max-hands", "0"], "max_hands is 0"),
        (["noise", "--video", "tracks.gif"], "end its name in .mp4 or .avi"),
        (["noise", "--out", "noise/camera_info.yaml"], "end its name in .jsonl"),
        (["noise", "--out", "noise"], "is part of the input"),
        (["noise", "--out", "noise/depth"], "already holds data"),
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
