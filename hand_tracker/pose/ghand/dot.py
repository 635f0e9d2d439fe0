"""Dominant Orientation Templates (Hinterstoisser et al. 2010), as GHand uses them on depth.

A descriptor has one byte for each 8x8 block, with one bit set: the direction of the block's strongest gradient, or
that the block is flat, or empty. A template may set several bits, for all that the block may show.
"""

import math

import numpy as np

from hand_tracker._util.arrays import Array, Scalar
from hand_tracker._util.compiled import helper, kernel
from hand_tracker.models.patch_format import BACKGROUND, PATCH_SIDE

_BLOCK_SIDE_PX = 8
_BLOCKS_PER_ROW = PATCH_SIDE // _BLOCK_SIDE_PX
BLOCKS = _BLOCKS_PER_ROW**2

_DIRECTIONS = 6  # They share half a turn, and take the low bits of a block's byte.
FLAT = 1 << _DIRECTIONS
"""The bit of a block with no dominant gradient."""
EMPTY = 1 << (_DIRECTIONS + 1)
"""The bit of a block with too little foreground."""

_STEEPEST_LEVELS = 24  # Across two pixels. A taller step, such as the outline, counts as this.
_FLATTEST_LEVELS = 6  # Across two pixels. A block whose dominant gradient is weaker is flat.
_SOBEL_GAIN = 4  # The sum of the weights 1, 2 and 1.
_FEWEST_SAMPLES = 3  # A block with fewer samples on the foreground is empty.


@helper
def _sobel(image: Array, row: int, column: int) -> tuple[int, int]:
    """Returns the Sobel gradient at a pixel, across and down, in grey levels times `_SOBEL_GAIN`."""
    across = down = 0
    for k in range(-1, 2):
        weight = 2 - abs(k)
        across += weight * _clipped_difference(image[row + k, column + 1], image[row + k, column - 1])
        down += weight * _clipped_difference(image[row + 1, column + k], image[row - 1, column + k])
    return across, down


@helper
def _clipped_difference(a: Scalar, b: Scalar) -> Scalar:
    difference: Scalar = np.int64(a) - np.int64(b)  # Numba's int() would leave them unsigned
    return min(max(difference, -_STEEPEST_LEVELS), _STEEPEST_LEVELS)


@helper
def block_orientation(image: Array, block: int) -> int:
    """Returns one block's byte of a patch's descriptor. Blocks are numbered row by row."""
    top = _BLOCK_SIDE_PX * (block // _BLOCKS_PER_ROW)
    left = _BLOCK_SIDE_PX * (block % _BLOCKS_PER_ROW)
    # The patch's outermost pixels have no gradient.
    first_row = max(top, 1)
    stop_row = min(top + _BLOCK_SIDE_PX, PATCH_SIDE - 1)
    first_column = max(left, 1)
    stop_column = min(left + _BLOCK_SIDE_PX, PATCH_SIDE - 1)
    # Gradients are summed as doubled angles, so that the two sides of a finger agree.
    cosines = sines = count = 0
    for row in range(first_row, stop_row):
        for column in range(first_column + row % 2, stop_column, 2):  # Every other pixel, as on a chessboard.
            if image[row, column] != BACKGROUND:
                across, down = _sobel(image, row, column)
                cosines = cosines + across * across - down * down
                sines += 2 * across * down
                count += 1
    if count < _FEWEST_SAMPLES:
        return EMPTY
    if math.hypot(cosines, sines) < count * (_SOBEL_GAIN * _FLATTEST_LEVELS) ** 2:
        return FLAT
    signed_direction = round(math.atan2(sines, cosines) / (2 * math.pi) * _DIRECTIONS)
    direction = (signed_direction + _DIRECTIONS) % _DIRECTIONS
    return 1 << direction


@kernel
def describe(image: Array) -> Array:
    """Returns a patch's descriptor, (144,) uint8."""
    descriptor = np.empty(BLOCKS, np.uint8)
    for block in range(BLOCKS):
        descriptor[block] = block_orientation(image, block)
    return descriptor


@helper
def mismatches(descriptor: Array, template: Array) -> int:
    """Counts the blocks that show something that the template does not allow."""
    count = 0
    for block in range(BLOCKS):
        count += (descriptor[block] & template[block]) == 0  # Adding the comparison avoids a branch.
    return count
