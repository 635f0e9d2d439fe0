"""Image files."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO
from pathlib import Path

import cv2
import numpy as np
from PIL import Image

from hand_tracker.arrays import Array
from hand_tracker.camera import MAX_IMAGE_SIDE, check_image_size
from hand_tracker.errors import HandTrackerError
from hand_tracker.files import natural_order

SUFFIXES = (".png", ".jpg", ".jpeg", ".tif", ".tiff", ".pgm", ".ppm", ".bmp")


def list_images(folder: Path) -> list[Path]:
    """The images in a folder, 2 before 10, without hidden files."""
    paths = (path for path in folder.glob("[!.]*") if path.suffix.lower() in SUFFIXES)
    return sorted(paths, key=natural_order)


@contextmanager
def opened_image(data: bytes, what: str) -> Iterator[Image.Image]:
    """An image of which only the header is read so far, and whose size is allowed. Decode it inside the block."""
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            with Image.open(BytesIO(data), formats=("PNG", "JPEG", "TIFF", "PPM", "BMP")) as picture:
                check_image_size(*picture.size, what)
                yield picture
    except HandTrackerError:
        raise
    except Image.DecompressionBombError as error:
        raise HandTrackerError(f"{what} is too large: each side must be 1 to {MAX_IMAGE_SIDE} pixels") from error
    except Exception as error:  # Pillow's decoders raise whatever the damage causes.
        raise HandTrackerError(f"{what} is damaged or is not an image: check what wrote it") from error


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
