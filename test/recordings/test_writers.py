import json

import numpy as np
import pytest
from recordings.samples import CAMERA, labelled_frames, read_all, snapshot

from hand_tracker import HandTrackerError
from hand_tracker.recordings.bag import Bag
from hand_tracker.synthesis.saving import write_bag, write_folder

either_writer = pytest.mark.parametrize("write", [write_bag, write_folder])


@either_writer
def test_what_is_written_reads_back(write, tmp_path):
    written = labelled_frames()
    write(tmp_path / "scene", written, CAMERA)
    labels = map(json.loads, (tmp_path / "scene/labels.jsonl").read_text().splitlines())
    for index, (truth, frame, label) in enumerate(zip(written, read_all(tmp_path / "scene"), labels, strict=True)):
        assert frame.stamp == pytest.approx(truth.stamp, abs=1e-9)
        assert frame.camera == CAMERA
        np.testing.assert_array_equal(frame.depth, truth.depth_mm)
        np.testing.assert_allclose(frame.color.astype(int), truth.color, atol=2)
        assert (label["frame"], label["side"]) == (index, "left")
        np.testing.assert_allclose(label["joints"], truth.joints, atol=1e-6)


def test_a_bag_sends_each_depth_image_after_what_goes_with_it(tmp_path):
    write_bag(tmp_path, labelled_frames(2), CAMERA)
    topics = ["/camera/depth/camera_info", "/camera/rgb/image_raw", "/camera/depth/image_raw"]
    bag = Bag(tmp_path)
    assert [topic for topic, _ in bag.messages(topics)] == topics * 2
    bag.close()


@either_writer
def test_existing_data_is_never_written_over(write, tmp_path):
    write(tmp_path, labelled_frames(2), CAMERA)
    before = snapshot(tmp_path)
    with pytest.raises(HandTrackerError, match="already holds data: give a new or empty folder"):
        write(tmp_path, labelled_frames(1), CAMERA)
    assert snapshot(tmp_path) == before


@either_writer
def test_an_interruption_leaves_nothing(write, tmp_path):
    def interrupted():
        yield from labelled_frames(2)
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        write(tmp_path / "scene", interrupted(), CAMERA)
    assert snapshot(tmp_path) == {}
