"""Writes a generated sequence as an image folder or a bag."""

from collections.abc import Iterable
from pathlib import Path

import cv2

from hand_tracker._util.files import new_folder
from hand_tracker.camera import Camera
from hand_tracker.frame import Frame
from hand_tracker.recordings.bag_writer import bag_recorder, frame_messages
from hand_tracker.recordings.folder_reader import CALIBRATION_FILE, COLOR_FOLDER, DEPTH_FOLDER
from hand_tracker.recordings.images import write_image
from hand_tracker.recordings.jsonl import LABELS_FILE, labels_line
from hand_tracker.synthesis.frame import LabelledFrame


def write_folder(path: str | Path, frames: Iterable[LabelledFrame], camera: Camera) -> None:
    """Streams the frames and their labels into a new or empty folder."""
    with new_folder(path) as folder:
        (folder / DEPTH_FOLDER).mkdir(parents=True)
        (folder / COLOR_FOLDER).mkdir()
        (folder / CALIBRATION_FILE).write_text(camera.to_yaml())
        with (folder / LABELS_FILE).open("w") as labels:
            for index, frame in enumerate(frames):
                write_image(folder / DEPTH_FOLDER / f"{index:06}.png", frame.depth_mm)
                color_bgr = cv2.cvtColor(frame.color, cv2.COLOR_RGB2BGR)
                write_image(folder / COLOR_FOLDER / f"{index:06}.jpg", color_bgr)
                labels.write(labels_line(index, frame.stamp, frame.side, frame.joints))


def write_bag(path: str | Path, frames: Iterable[LabelledFrame], camera: Camera) -> None:
    """Streams the frames into a bag in a new or empty folder, with their labels beside it."""
    with new_folder(path) as folder, bag_recorder(folder) as record, (folder / LABELS_FILE).open("w") as labels:
        for index, frame in enumerate(frames):
            messages = frame_messages(Frame(frame.stamp, frame.depth_mm, camera, frame.color))
            time_ns = round(frame.stamp * 1e9)
            for topic, message in messages.items():
                record(topic, time_ns, message)
                time_ns += 1  # The messages are a nanosecond apart, so that every player keeps their order.
            labels.write(labels_line(index, frame.stamp, frame.side, frame.joints))
