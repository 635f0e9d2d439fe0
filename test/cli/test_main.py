import subprocess
import sys
from dataclasses import fields
from unittest.mock import Mock

import pytest

from hand_tracker.cli import synth
from hand_tracker.cli.main import COMMANDS, main
from hand_tracker.settings import Settings


def test_help_lists_every_command_without_heavy_imports():
    command = [sys.executable, "-X", "importtime", "-m", "hand_tracker", "--help"]
    result = subprocess.run(command, capture_output=True, text=True, check=True)
    imported = {line.rpartition("|")[2].strip() for line in result.stderr.splitlines()}
    assert set(COMMANDS) <= set(result.stdout.split())
    assert "argparse" in imported
    assert not imported & {"numba", "cv2", "scipy", "rclpy", "rosbags"}


@pytest.mark.parametrize("command", COMMANDS)
def test_every_command_has_help(command, capsys):
    with pytest.raises(SystemExit, match="0"):
        main([command, "--help"])
    assert f"usage: hand-tracker {command}" in capsys.readouterr().out


def test_track_has_an_option_for_every_setting(capsys):
    with pytest.raises(SystemExit):
        main(["track", "--help"])
    assert {f"--{setting.name.replace('_', '-')}" for setting in fields(Settings)} <= set(
        capsys.readouterr().out.split()
    )


def from_compiled_code(cause):
    error = SystemError("returned a result with an exception set")
    error.__cause__ = cause
    return error


@pytest.mark.parametrize(
    ("error", "status", "printed"),
    [
        (OSError("no space\nleft"), 1, "hand-tracker: error: no space left\n"),
        (KeyboardInterrupt(), 130, ""),
        (from_compiled_code(from_compiled_code(KeyboardInterrupt())), 130, ""),
    ],
)
def test_failures_and_ctrl_c_have_no_traceback(monkeypatch, capsys, error, status, printed):
    monkeypatch.setattr(synth, "run", Mock(side_effect=error))
    assert main(["synth", "scene"]) == status
    assert capsys.readouterr().err == printed


def test_a_bug_keeps_its_traceback(monkeypatch):
    monkeypatch.setattr(synth, "run", Mock(side_effect=from_compiled_code(IndexError())))
    with pytest.raises(SystemError):
        main(["synth", "scene"])


@pytest.mark.parametrize("option", ["--frames=0", "--seed=-1", "--rate=0", "--rate=nan"])
def test_numbers_out_of_range(option, capsys):
    with pytest.raises(SystemExit, match="2"):
        main(["synth", "scene", option])
    assert "is out of range: give a value from" in capsys.readouterr().err


def test_a_misspelled_option_names_the_nearest(capsys):
    with pytest.raises(SystemExit, match="2"):
        main(["track", "scene", "--out=tracks.csv", "--max_distanse=2"])
    assert "did you mean --max-distance?" in capsys.readouterr().err
