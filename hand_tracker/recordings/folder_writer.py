"""Writes a generated sequence as an image folder."""

from collections.abc import Iterable
from pathlib import Path

import cv2

from hand_tracker.camera import Camera
from hand_tracker.files import new_folder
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
                write_image(folder / COLOR_FOLDER / f"{index:06}.jpg", cv2.cvtColor(frame.color, cv2.COLOR_RGB2BGR))
                labels.write(labels_line(index, frame))
