import json

import numpy as np
import pytest
from recordings.samples import read_all, snapshot

from hand_tracker.synthesis.sequence import KINECT, generate_sequence


@pytest.mark.parametrize(("kind", "marker"), [("bag", "metadata.yaml"), ("folder", "camera_info.yaml")])
def test_writes_the_sequence_asked_for(succeed, tmp_path, kind, marker):
    succeed("synth", tmp_path, "--format", kind, "--frames", 2, "--seed", 3, "--side", "left", "--rate", 10)
    assert (tmp_path / marker).exists()
    labels = map(json.loads, (tmp_path / "labels.jsonl").read_text().splitlines())
    expected = generate_sequence(2, seed=3, rate=10, side="left")
    for truth, frame, label in zip(expected, read_all(tmp_path), labels, strict=True):
        assert (frame.camera, label["side"], label["stamp"]) == (KINECT, "left", truth.stamp)
        np.testing.assert_array_equal(frame.depth, truth.depth_mm)
        np.testing.assert_allclose(label["joints"], truth.joints, atol=1e-6)


def test_keeps_existing_data(fail, tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    assert "already holds data" in fail("synth", tmp_path, "--frames", 1)
    assert snapshot(tmp_path) == {tmp_path / "notes.txt": b"mine"}
