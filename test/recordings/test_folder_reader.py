import shutil
from dataclasses import replace

import numpy as np
import pytest
from recordings.samples import CAMERA, labelled_frames, read_all

from hand_tracker import HandTrackerError
from hand_tracker.recordings.bag_reader import Topics
from hand_tracker.recordings.images import write_image
from hand_tracker.synthesis.saving import write_folder


@pytest.fixture
def folder(tmp_path):
    write_folder(tmp_path / "scene", labelled_frames(), CAMERA)
    return tmp_path / "scene"


def test_images_sort_naturally_and_other_files_are_skipped(folder):
    shutil.rmtree(folder / "depth")
    (folder / "depth").mkdir()
    for number in (10, 2, 1):
        write_image(folder / f"depth/frame{number}.PNG", np.full((48, 64), number, np.uint16))
    (folder / "depth/._frame1.png").write_text("left by a file manager")
    (folder / "depth/notes.txt").write_text("take two")
    assert [frame.depth[0, 0] for frame in read_all(folder)] == [1, 2, 10]


def test_the_rate_sets_the_stamps(folder):
    assert [frame.stamp for frame in read_all(folder, rate=5)] == [0.0, 0.2, 0.4]


def test_colour_that_is_missing_or_another_size_is_left_out(folder):
    (folder / "color/000000.jpg").unlink()
    write_image(folder / "color/000001.jpg", np.zeros((96, 128, 3), np.uint8))
    assert [frame.color is None for frame in read_all(folder)] == [True, True, False]


def test_float_depth_stays_in_metres(folder):
    write_image(folder / "depth/000003.tiff", np.full((48, 64), 0.75, np.float32))
    assert (read_all(folder)[3].depth == 0.75).all()


def test_a_calibration_file_takes_precedence(folder, tmp_path):
    other = replace(CAMERA, fx=70.0)
    (tmp_path / "other.yaml").write_text(other.to_yaml())
    assert read_all(folder, calibration=tmp_path / "other.yaml")[0].camera == other


def test_a_missing_calibration(folder):
    (folder / "camera_info.yaml").unlink()
    with pytest.raises(HandTrackerError, match=r"has no camera_info\.yaml: .* --calibration"):
        read_all(folder)


@pytest.mark.parametrize(
    ("pixels", "message"),
    [
        (np.zeros((48, 64), np.uint8), "is not a depth image: save one channel of 16-bit"),
        (np.zeros((48, 64, 3), np.uint16), "is not a depth image"),
        (np.zeros((24, 32), np.uint16), "is 32x24 but the calibration is for 64x48"),
    ],
)
def test_a_wrong_image_is_named(folder, pixels, message):
    write_image(folder / "depth/000001.png", pixels)
    with pytest.raises(HandTrackerError, match=rf"000001\.png.* {message}"):
        read_all(folder)


@pytest.mark.parametrize("length", [0, 200, -20])
def test_a_cut_off_image_is_named_by_us_alone(folder, length, capfd):
    path = folder / "depth/000002.png"
    path.write_bytes(path.read_bytes()[:length])
    with pytest.raises(HandTrackerError, match=r"000002\.png is damaged"):
        read_all(folder)
    assert capfd.readouterr().err == ""


def test_what_is_not_a_recording(folder, tmp_path):
    (tmp_path / "empty/depth").mkdir(parents=True)
    (tmp_path / "old.bag").touch()
    for name, message in [
        ("missing", "does not exist"),
        ("empty", "has no images"),
        ("scene/depth", "is not a recording: give a folder that holds depth/"),
        ("old.bag", "cannot read the bag"),
    ]:
        with pytest.raises(HandTrackerError, match=message):
            read_all(tmp_path / name)


def test_topics_are_not_silently_ignored(folder):
    with pytest.raises(HandTrackerError, match="has no topics"):
        read_all(folder, topics=Topics(depth="/depth"))
