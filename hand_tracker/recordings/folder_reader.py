"""Reads an image folder: `depth/`, `camera_info.yaml` and, optionally, `color/`."""

from pathlib import Path

import cv2
import numpy as np

from hand_tracker.camera import Camera
from hand_tracker.errors import HandTrackerError
from hand_tracker.frame import Frame
from hand_tracker.messages.image_header import opened_image
from hand_tracker.recordings.images import list_images, read_image, read_rgb
from hand_tracker.recordings.recording import Recording

DEPTH_FOLDER = "depth"
COLOR_FOLDER = "color"
CALIBRATION_FILE = "camera_info.yaml"


def read_folder(folder: Path, calibration: str | Path | None, rate: float) -> Recording:
    """Opens a folder's frames, stamped at `rate` frames a second.

    A depth image takes the colour image of the same name, where that exists and has the same size.
    """
    depth_paths = list_images(folder / DEPTH_FOLDER)
    if not depth_paths:
        raise HandTrackerError(f"{folder / DEPTH_FOLDER} has no images: fill it with 16-bit PNG files in millimetres")
    if not calibration and not (folder / CALIBRATION_FILE).exists():
        raise HandTrackerError(f"{folder} has no {CALIBRATION_FILE}: add one, or give one with --calibration")
    camera = Camera.from_yaml(calibration or folder / CALIBRATION_FILE)
    color_paths = {path.stem: path for path in list_images(folder / COLOR_FOLDER)}
    frames = (
        _read_frame(index / rate, path, color_paths.get(path.stem), camera) for index, path in enumerate(depth_paths)
    )
    return Recording(frames, len(depth_paths), rate, str(folder / DEPTH_FOLDER))


def _read_frame(stamp: float, depth_path: Path, color_path: Path | None, camera: Camera) -> Frame:
    _check_header(depth_path)
    if color_path:
        _check_header(color_path)
    depth = read_image(depth_path, cv2.IMREAD_UNCHANGED)
    if depth.ndim != 2 or depth.dtype not in (np.uint16, np.float32):
        raise HandTrackerError(
            f"{depth_path} is not a depth image: save one channel of 16-bit millimetres or 32-bit float metres"
        )
    color = read_rgb(color_path) if color_path else None
    if color is not None and color.shape[:2] != depth.shape:
        color = None
    try:
        return Frame(stamp, depth, camera, color)
    except HandTrackerError as error:
        raise HandTrackerError(f"{depth_path}: {error}") from error


def _check_header(path: Path) -> None:
    """Refuses an image that is too large, before it is decoded."""
    with opened_image(path.read_bytes(), str(path)):
        pass
