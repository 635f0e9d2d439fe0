"""Tiny recordings of seeded noise, for tests of formats."""

import numpy as np
from rosbags.rosbag2 import CompressionFormat, CompressionMode, StoragePlugin, Writer

from hand_tracker.camera import Camera
from hand_tracker.recordings.bag import TYPES
from hand_tracker.recordings.bag_writer import header_message, image_message, info_message
from hand_tracker.recordings.source import open_source
from hand_tracker.synthesis.frame import LabelledFrame

CAMERA = Camera(64, 48, 60.0, 61.0, 31.5, 23.5)


def labelled_frames(count=3):
    random = np.random.default_rng(0)
    return [
        LabelledFrame(
            index / 30,
            random.integers(0, 4000, (48, 64), np.uint16),
            np.full((48, 64, 3), (200, 120, 10 * index), np.uint8),
            random.uniform((-0.1, -0.1, 0.4), (0.1, 0.1, 0.6), (21, 3)),
            "left",
        )
        for index in range(count)
    ]


def depth_message(stamp=0.0, frame_id="optical", encoding="16UC1"):
    return image_message(header_message(stamp, frame_id), np.full((48, 64), 500, np.uint16), encoding)


def color_message(stamp=0.0, frame_id="optical", level=0, size=(48, 64), encoding="rgb8"):
    return image_message(header_message(stamp, frame_id), np.full((*size, 3), level, np.uint8), encoding)


def camera_message(camera=CAMERA, frame_id="optical"):
    return info_message(header_message(0.0, frame_id), camera)


def record(path, messages, storage=StoragePlugin.MCAP, compression=CompressionMode.NONE):
    """Writes (topic, message) pairs to a bag, in order."""
    writer = Writer(path, version=9, storage_plugin=storage)
    writer.set_compression(compression, CompressionFormat.ZSTD)
    with writer:
        types = {topic: message.__msgtype__ for topic, message in messages}
        connections = {topic: writer.add_connection(topic, name, typestore=TYPES) for topic, name in types.items()}
        for order, (topic, message) in enumerate(messages):
            writer.write(connections[topic], order * 10**7, TYPES.serialize_cdr(message, types[topic]))
    return path


def read_all(path, **options):
    with open_source(path, **options) as recording:
        frames = list(recording)
        assert len(frames) == len(recording)
        return frames


def snapshot(folder):
    """Everything under a folder, to show that a failure changed nothing."""
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}
