"""Bags that are split, from ROS 1, or cut off."""

from dataclasses import replace

import numpy as np
import pytest
import yaml
from recordings.samples import CAMERA, camera_message, depth_message, read_all, record
from rosbags import rosbag1
from rosbags.rosbag2 import CompressionMode, StoragePlugin
from rosbags.typesys import Stores, get_typestore

from hand_tracker import HandTrackerError
from hand_tracker.recordings.bag_types import TYPES, serialize
from hand_tracker.recordings.source import open_source

COUNT = 400


def stream(stamps):
    for stamp in stamps:
        depth = depth_message(stamp)
        noise = np.random.default_rng(stamp).integers(0, 256, len(depth.data), np.uint8)  # so that it stays large
        yield from (("/depth/camera_info", camera_message()), ("/depth/image_raw", replace(depth, data=noise)))


def record_ros1(path, messages, compression=None):
    writer, noetic, connections = rosbag1.Writer(path), get_typestore(Stores.ROS1_NOETIC), {}
    if compression:
        writer.set_compression(rosbag1.Writer.CompressionFormat[compression])
    with writer:
        for order, (topic, message) in enumerate(messages):
            kind = message.__msgtype__
            connections[topic] = connections.get(topic) or writer.add_connection(topic, kind, typestore=noetic)
            writer.write(connections[topic], order * 10**7, TYPES.cdr_to_ros1(serialize(message), kind))
    return path


def stamps_in(path):
    with open_source(path) as recording:
        return [frame.stamp for frame in recording]


def cut(file):
    file.write_bytes(file.read_bytes()[: file.stat().st_size * 7 // 10])


def assert_most_of_it_is_read(path, caplog):
    caplog.clear()
    stamps = stamps_in(path)
    assert stamps == list(range(len(stamps)))
    assert 0.3 * COUNT < len(stamps) < COUNT
    (warning,) = caplog.messages
    assert "is cut off" in warning


@pytest.mark.parametrize("compression", [None, "BZ2", "LZ4"])
def test_a_ros1_bag_whole_and_cut_off(tmp_path, caplog, compression):
    path = record_ros1(tmp_path / "old.bag", stream(range(COUNT)), compression)
    assert [(frame.stamp, frame.camera) for frame in read_all(path)] == [(stamp, CAMERA) for stamp in range(COUNT)]
    assert not caplog.messages
    cut(path)
    assert_most_of_it_is_read(path, caplog)


@pytest.mark.parametrize("compression", [CompressionMode.NONE, CompressionMode.FILE, CompressionMode.MESSAGE])
@pytest.mark.parametrize("storage", StoragePlugin)
def test_a_cut_off_bag_gives_what_it_has_and_says_so(tmp_path, caplog, storage, compression):
    folder = record(tmp_path / "bag", list(stream(range(COUNT))), storage, compression)
    (file,) = folder.glob("bag.*")
    assert len(stamps_in(file)) == COUNT
    cut(file)
    assert_most_of_it_is_read(folder, caplog)
    assert_most_of_it_is_read(file, caplog)
    (folder / "metadata.yaml").unlink()
    assert_most_of_it_is_read(folder, caplog)


@pytest.mark.parametrize("storage", StoragePlugin)
def test_a_split_bag_with_and_without_its_metadata(tmp_path, storage):
    folder, names = tmp_path / "bag", []
    folder.mkdir()
    for part in range(11):
        (file,) = record(tmp_path / f"bag_{part}", list(stream([part])), storage).glob("bag_*")
        names.append(file.rename(folder / file.name).name)
    metadata = yaml.safe_load((tmp_path / "bag_0/metadata.yaml").read_text())
    facts = metadata["rosbag2_bagfile_information"]
    facts.update(relative_file_paths=names, files=[facts["files"][0] | {"path": name} for name in names])
    (folder / "metadata.yaml").write_text(yaml.safe_dump(metadata))
    assert stamps_in(folder) == list(range(11))
    (folder / "metadata.yaml").unlink()
    assert stamps_in(folder) == list(range(11))


@pytest.mark.parametrize("name", ["text.mcap", "text.db3", "text.bag"])
def test_a_file_that_is_no_bag(tmp_path, name):
    (tmp_path / name).write_text("not a bag\n" * 100)
    with pytest.raises(HandTrackerError, match=r"cannot read the bag .* check that it is a ROS bag"):
        stamps_in(tmp_path / name)
