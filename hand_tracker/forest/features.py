"""The depth-difference feature (Poudel's equation 1), and the patch that it reads.

A patch is 96x96 uint8. It is resampled to a fixed size of pixel at the hand, which is the equation's division
by depth, done once for all features.
"""

import numpy as np

from hand_tracker._util.arrays import Array, Scalar
from hand_tracker._util.compiled import helper
from hand_tracker.models.patch_format import BACKGROUND, DEPTH_STEP

LARGEST_DIFFERENCE = round(0.25 / DEPTH_STEP)
"""The paper's limit of 25 cm."""


@helper
def _probe(image: Array, row: int, column: int) -> Scalar:
    # Unsigned, so that one comparison covers both ends and the index needs no check for negatives.
    r, c = np.uint64(row), np.uint64(column)
    inside = (r < np.uint64(image.shape[0])) & (c < np.uint64(image.shape[1]))
    return np.int64(image[r, c]) if inside else BACKGROUND


@helper
def depth_difference(
    image: Array, row: Scalar, column: Scalar, u_row: int, u_column: int, v_row: int, v_column: int
) -> int:
    """Equation 1 at a pixel, for the offsets u and v."""
    difference: int = _probe(image, row + u_row, column + u_column) - _probe(image, row + v_row, column + v_column)
    return min(max(difference, -LARGEST_DIFFERENCE), LARGEST_DIFFERENCE)
