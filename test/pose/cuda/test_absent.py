import os
import subprocess
import sys

import pytest

from hand_tracker.settings import METHODS
from hand_tracker.synthesis.saving import write_folder
from hand_tracker.synthesis.sequence import KINECT, generate_sequence


@pytest.mark.parametrize("method", METHODS)
def test_asking_for_a_gpu_where_there_is_none_is_an_error(tmp_path, method):
    write_folder(tmp_path / "frames", generate_sequence(1), KINECT)
    command = [sys.executable, "-m", "hand_tracker", "track", tmp_path / "frames", "--out", tmp_path / "tracks.jsonl"]
    result = subprocess.run(
        [*command, "--method", method, "--device", "cuda"],
        capture_output=True,
        text=True,
        env=os.environ | {"CUDA_VISIBLE_DEVICES": ""},
    )
    assert result.returncode == 1
    assert result.stderr.splitlines()[-1].startswith("hand-tracker: error: device is cuda, but")
    assert not (tmp_path / "tracks.jsonl").exists()
