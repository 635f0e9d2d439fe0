import os

import pytest

from hand_tracker import HandTrackerError
from hand_tracker._util.files import new_folder, refuse_overwriting, replacing


def write_then_interrupt(context):
    with context as draft:
        draft.write_text("half")
        raise KeyboardInterrupt


def test_a_file_is_replaced_only_at_the_end(tmp_path):
    path = tmp_path / "tracks.jsonl"
    path.write_text("old")
    mode = path.stat().st_mode
    with replacing(path) as draft:
        draft.write_text("new")
        assert path.read_text() == "old"
    assert (path.read_text(), path.stat().st_mode, list(tmp_path.iterdir())) == ("new", mode, [path])


def test_a_failure_keeps_the_old_file(tmp_path):
    path = tmp_path / "tracks.jsonl"
    path.write_text("old")
    with pytest.raises(KeyboardInterrupt):
        write_then_interrupt(replacing(path))
    assert (path.read_text(), list(tmp_path.iterdir())) == ("old", [path])


def test_missing_folders_are_made(tmp_path):
    with replacing(tmp_path / "a/b/c.txt") as draft:
        draft.write_text("new")
    assert (tmp_path / "a/b/c.txt").read_text() == "new"


@pytest.mark.parametrize("make", [os.mkdir, os.mkfifo])
def test_only_regular_files_are_replaced(tmp_path, make):
    make(tmp_path / "special")
    with pytest.raises(HandTrackerError, match="is not a regular file"), replacing(tmp_path / "special"):
        pass


def test_an_unwritable_place_is_named(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(HandTrackerError, match=r"cannot write .*file/out"), replacing(tmp_path / "file/out"):
        pass


def test_an_empty_folder_survives_a_failure(tmp_path):
    with pytest.raises(KeyboardInterrupt):
        write_then_interrupt(new_folder(tmp_path))
    assert list(tmp_path.iterdir()) == []


def test_an_input_is_recognised_under_another_name(tmp_path):
    (tmp_path / "input").touch()
    (tmp_path / "link").symlink_to("input")
    refuse_overwriting([tmp_path / "output", None], [tmp_path / "input", ""])
    with pytest.raises(HandTrackerError, match="is part of the input"):
        refuse_overwriting([tmp_path / "input"], [tmp_path / "link"])
