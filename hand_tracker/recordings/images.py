"""Image files."""

from pathlib import Path

import cv2
import numpy as np

from hand_tracker._util.arrays import Array
from hand_tracker._util.files import natural_order
from hand_tracker.errors import HandTrackerError

SUFFIXES = (".png", ".jpg", ".jpeg", ".tif", ".tiff", ".pgm", ".ppm", ".bmp")


def list_images(folder: Path) -> list[Path]:
    """The images in a folder, 2 before 10, without hidden files."""
    paths = (path for path in folder.glob("[!.]*") if path.suffix.lower() in SUFFIXES)
    return sorted(paths, key=natural_order)


def read_image(path: Path, flags: int) -> Array:
    """Decodes with OpenCV's `IMREAD_*` flags."""
    data = path.read_bytes()
    # libpng would print a line of its own about a PNG that lacks its last chunk.
    cut_off = not data or (data.startswith(b"\x89PNG") and data.rfind(b"IEND") < 0)
    image = None if cut_off else cv2.imdecode(np.frombuffer(data, np.uint8), flags)
    if image is None:
        raise HandTrackerError(f"{path} is damaged or is not an image: replace or remove it")
    return image


def read_rgb(path: Path) -> Array:
    """(height, width, 3) uint8."""
    return cv2.cvtColor(read_image(path, cv2.IMREAD_COLOR), cv2.COLOR_BGR2RGB)


def write_image(path: Path, image: Array) -> None:
    """Encodes by suffix; colour is BGR. Unlike `cv2.imwrite`, a full disk raises."""
    path.write_bytes(cv2.imencode(path.suffix, image)[1].tobytes())
