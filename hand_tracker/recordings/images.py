"""Lists, reads and writes image files."""

from pathlib import Path

import cv2
import numpy as np

from hand_tracker._util.arrays import Array
from hand_tracker._util.files import natural_order
from hand_tracker.errors import HandTrackerError

SUFFIXES = (".png", ".jpg", ".jpeg", ".tif", ".tiff", ".pgm", ".ppm", ".bmp")


def list_images(folder: Path) -> list[Path]:
    """Lists the images in a folder in natural order (2 before 10), without hidden files."""
    paths = (path for path in folder.glob("[!.]*") if path.suffix.lower() in SUFFIXES)
    return sorted(paths, key=natural_order)


def read_image(path: Path, flags: int) -> Array:
    """Decodes an image file with OpenCV's `IMREAD_*` flags. Raises if it is damaged."""
    data = path.read_bytes()
    # libpng would print a line of its own about a PNG that lacks its last chunk.
    is_cut_off_png = data.startswith(b"\x89PNG") and data.rfind(b"IEND") < 0
    image = None
    if data and not is_cut_off_png:
        image = cv2.imdecode(np.frombuffer(data, np.uint8), flags)
    if image is None:
        raise HandTrackerError(f"{path} is damaged or is not an image: replace or remove it")
    return image


def read_rgb(path: Path) -> Array:
    """Reads an image file as (height, width, 3) uint8 RGB."""
    return cv2.cvtColor(read_image(path, cv2.IMREAD_COLOR), cv2.COLOR_BGR2RGB)


def write_image(path: Path, image: Array) -> None:
    """Writes an image in the format of the path's suffix; colour is BGR. Unlike `cv2.imwrite`, a full disk raises."""
    _, encoded = cv2.imencode(path.suffix, image)
    path.write_bytes(encoded.tobytes())
