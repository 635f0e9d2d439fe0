from dataclasses import replace

import numpy as np
import pytest
from recordings.samples import camera_message, color_message, depth_message, record

from hand_tracker.cli.main import main
from hand_tracker.recordings.bag_writer import header_message, image_message

INFO, COLOR = ("/depth/camera_info", camera_message()), ("/rgb/image_raw", color_message())


def depth(pixels):
    return "/depth/image_raw", image_message(header_message(0.0, "optical"), np.resize(pixels, (48, 64)), "32FC1")


def test_a_sound_bag_passes(succeed, tmp_path):
    frames = [("/depth/image_raw", depth_message(index / 15)) for index in range(3)]
    printed = succeed("doctor", record(tmp_path / "bag", [INFO, COLOR, *frames]))
    assert "depth on /depth/image_raw: 64x48 at 15 Hz, in frame optical" in printed
    assert "colour: registered" in printed
    assert {line.split()[0] for line in printed.splitlines()} == {"ok"}


@pytest.mark.parametrize(
    ("messages", "problem"),
    [
        ([INFO, COLOR], "no depth topic (image topics: /rgb/image_raw (rgb8))"),
        ([depth(np.float32(1))], "no calibration for /depth/image_raw"),
        ([(INFO[0], replace(INFO[1], k=np.zeros(9))), depth(np.float32(1))], "the calibration is unusable"),
        ([INFO, depth(np.arange(500, 599, dtype=np.float32))], "set depth_unit to 0.001"),
        ([INFO, depth(np.float32("nan"))], "has no readings"),
    ],
)
def test_a_problem_is_named_and_fails_the_check(tmp_path, capsys, messages, problem):
    assert main(["doctor", str(record(tmp_path / "bag", messages))]) == 1
    (line,) = (line for line in capsys.readouterr().out.splitlines() if line.startswith("problem"))
    assert problem in line


def test_the_advised_setting_cures_it(succeed, tmp_path):
    bag = record(tmp_path / "bag", [INFO, depth(np.arange(500, 599, dtype=np.float32))])
    assert "readings from 0.50 to 0.60 m" in succeed("doctor", bag, "depth_unit:=0.001")
