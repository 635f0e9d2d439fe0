import sys
import zipfile

import pytest

from hand_tracker import HandTracker, HandTrackerError
from hand_tracker.cli.main import main
from hand_tracker.models import landmark_file
from hand_tracker.synthesis.sequence import KINECT, generate_sequence


def test_a_task_file_gives_the_hands_of_the_network_in_it(landmark_model, tmp_path):
    with zipfile.ZipFile(tmp_path / "my hands.TASK", "w") as bundle:
        bundle.writestr("hand_detector.tflite", b"unused")
        bundle.write(landmark_model, "hand_landmarks_detector.tflite")
    (frame,) = generate_sequence(1, seed=1)
    choices = ({"landmark_model": tmp_path / "my hands.TASK"}, {}, {"method": "unified"})
    from_task, from_cache, without = (
        HandTracker(KINECT, **{"method": "fused"} | each).update(frame.depth_mm, 0, frame.color)[0].joints.tolist()
        for each in choices
    )
    assert from_task == from_cache != without


def test_without_the_network_fused_gives_the_command_that_gets_it(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    with pytest.raises(HandTrackerError, match="run `hand-tracker get-landmark-model`"):
        HandTracker(KINECT, method="fused")


def test_only_fused_needs_the_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "ai_edge_litert.interpreter", None)
    HandTracker(KINECT)
    with pytest.raises(HandTrackerError, match="color extra"):
        HandTracker(KINECT, method="fused")


@pytest.mark.parametrize(("name", "length"), [("a.tflite", 0), ("a.tflite", 100_000), ("a.task", None)])
def test_a_damaged_network_is_refused_by_name(landmark_model, tmp_path, name, length):
    (tmp_path / name).write_bytes(landmark_model.read_bytes()[:length])
    with pytest.raises(HandTrackerError, match=f"cannot read a hand landmark network from .*{name}"):
        HandTracker(KINECT, method="fused", landmark_model=tmp_path / name)


def test_the_command_leaves_another_file_alone(tmp_path, capsys):
    (tmp_path / "mine").write_text("mine")
    assert main(["get-landmark-model", "--out", str(tmp_path / "mine")]) == 1
    assert "holds something else" in capsys.readouterr().err
    assert (tmp_path / "mine").read_text() == "mine"


@pytest.fixture
def own_index(tmp_path, monkeypatch):
    """A folder of wheels, which is all that pip can see."""
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    monkeypatch.setenv("PIP_FIND_LINKS", str(tmp_path))
    return tmp_path


def test_a_failed_download_gives_pip_s_reason(own_index):
    with pytest.raises(HandTrackerError, match="No matching distribution"):
        landmark_file.get_landmark_network(own_index / "out")


def test_a_network_with_another_hash_is_not_written(own_index):
    with zipfile.ZipFile(own_index / "mediapipe-0.10.21-py3-none-any.whl", "w") as wheel:
        wheel.writestr(
            "mediapipe-0.10.21.dist-info/METADATA", "Metadata-Version: 2.1\nName: mediapipe\nVersion: 0.10.21"
        )
        wheel.writestr("mediapipe-0.10.21.dist-info/WHEEL", "Wheel-Version: 1.0")
        wheel.writestr("mediapipe/modules/hand_landmark/hand_landmark_lite.tflite", "other")
    with pytest.raises(HandTrackerError, match="wrong SHA-256"):
        landmark_file.get_landmark_network(own_index / "out")
    assert not (own_index / "out").exists()
