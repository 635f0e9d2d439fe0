"""Tiny recordings of seeded noise, for tests of formats."""

import struct
from itertools import groupby

import cv2
import numpy as np
from rosbags.rosbag2 import CompressionFormat, CompressionMode, StoragePlugin, Writer
from scipy.spatial.transform import Rotation

from hand_tracker.camera import Camera
from hand_tracker.messages.hands import xyz
from hand_tracker.recordings.bag_types import MESSAGES, TYPES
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


def rvl(values):
    """Wilson's codec, written the slow and obvious way."""
    nibbles, previous, pixels = [], 0, values.ravel().tolist()

    def put(number):
        while number > 7:
            nibbles.append(number & 7 | 8)
            number >>= 3
        nibbles.append(number)

    runs = [list(run) for _, run in groupby(pixels, bool)]
    runs = [[]] * bool(pixels[0]) + runs + [[]] * (not pixels[-1])
    for zeros, readings in zip(runs[::2], runs[1::2], strict=True):
        put(len(zeros))
        put(len(readings))
        for reading in readings:
            step, previous = reading - previous, reading
            put(2 * step if step >= 0 else -2 * step - 1)
    digits = "".join(f"{nibble:x}" for nibble in nibbles + [0] * (-len(nibbles) % 8))
    words = np.frombuffer(bytes.fromhex(digits), ">u4").astype("<u4")
    return struct.pack("<II", *values.shape[::-1]) + words.tobytes()


def compressed_message(header, data, message_format):
    return MESSAGES.CompressedImage(header=header, format=message_format, data=np.frombuffer(data, np.uint8))


def compressed_depth(header, depth, codec):
    """As compressed_depth_image_transport does by default. An empty `codec` is Humble's PNG."""
    a, b, encoding = 0.0, 0.0, "16UC1"
    if depth.dtype.kind == "f":
        a, encoding = 100.0 * 101, "32FC1"
        b = 1 - a / 10
        depth = np.where((depth > 0) & (depth < 10), a / np.fmax(depth, 0.2) + b, 0).astype(np.uint16)
    payload = rvl(depth) if codec == "rvl" else cv2.imencode(".png", depth)[1].tobytes()
    return compressed_message(header, struct.pack("<iff", 0, a, b) + payload, f"{encoding}; compressedDepth {codec}")


def tf_message(parent, child, position, stamp=0.0, rotation_vector=(0, 0, 0)):
    x, y, z, w = Rotation.from_rotvec(rotation_vector).as_quat()
    transform = MESSAGES.Transform(
        translation=xyz(MESSAGES.Vector3, np.array(position, float)), rotation=MESSAGES.Quaternion(x=x, y=y, z=z, w=w)
    )
    link = MESSAGES.TransformStamped(header=header_message(stamp, parent), child_frame_id=child, transform=transform)
    return MESSAGES.TFMessage(transforms=[link])
