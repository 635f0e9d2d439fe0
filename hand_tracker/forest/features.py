"""The depth-difference feature (Poudel's equation 1), and the patch that it reads.

A patch is 96x96 uint8. It is resampled to a fixed size of pixel at the hand, which is the equation's division
by depth, done once for all features.
"""

import numpy as np

from hand_tracker._util.arrays import Array, Scalar
from hand_tracker._util.compiled import helper
from hand_tracker.models.patch_format import BACKGROUND, DEPTH_STEP

LARGEST_DIFFERENCE = round(0.25 / DEPTH_STEP)
"""The paper's limit of 25 cm, in grey levels."""


@helper
def _probe(image: Array, row: int, column: int) -> Scalar:
    """Returns a pixel's grey level, or `BACKGROUND` outside the image."""
    # Unsigned, so that one comparison covers both ends and the index needs no check for negatives.
    unsigned_row = np.uint64(row)
    unsigned_column = np.uint64(column)
    inside = (unsigned_row < np.uint64(image.shape[0])) & (unsigned_column < np.uint64(image.shape[1]))
    return np.int64(image[unsigned_row, unsigned_column]) if inside else BACKGROUND


@helper
def depth_difference(
    image: Array, row: Scalar, column: Scalar, u_row: int, u_column: int, v_row: int, v_column: int
) -> int:
    """Evaluates equation 1 at a pixel, in grey levels, for the offsets u and v in pixels."""
    difference: int = _probe(image, row + u_row, column + u_column) - _probe(image, row + v_row, column + v_column)
    return min(max(difference, -LARGEST_DIFFERENCE), LARGEST_DIFFERENCE)
