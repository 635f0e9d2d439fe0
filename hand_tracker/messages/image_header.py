"""Opens an encoded image, and checks its size before anything is decoded."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO

from PIL import Image

from hand_tracker.camera import MAX_IMAGE_SIDE, check_image_size
from hand_tracker.errors import HandTrackerError


@contextmanager
def opened_image(data: bytes, what: str) -> Iterator[Image.Image]:
    """Reads an image's header, checks its size and yields it. Decode it inside the block; `what` names it in errors."""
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
