"""Dominant Orientation Templates (Hinterstoisser et al. 2010), as GHand uses them on depth.

A descriptor has one byte for each 8x8 block, with one bit set: the direction of the block's strongest gradient, or
that the block is flat, or empty. A template may set several bits, for all that the block may show.
"""

import math

import numpy as np

from hand_tracker._util.arrays import Array, Scalar
from hand_tracker._util.compiled import helper, kernel
from hand_tracker.models.patch_format import BACKGROUND, PATCH_SIDE

BLOCK = 8
BLOCKS = (PATCH_SIDE // BLOCK) ** 2
DIRECTIONS = 6
FLAT, EMPTY = 1 << DIRECTIONS, 2 << DIRECTIONS

_STEEPEST = 24  # grey levels across two pixels; a taller step, such as the outline, counts as this
_FLATTEST = 6


@helper
def _slopes(image: Array, row: int, column: int) -> tuple[int, int]:
    """Sobel's, across and down, in grey levels times four."""
    across = down = 0
    for k in range(-1, 2):
        weight = 2 - abs(k)
        across += weight * _step(image[row + k, column + 1], image[row + k, column - 1])
        down += weight * _step(image[row + 1, column + k], image[row - 1, column + k])
    return across, down


@helper
def _step(a: Scalar, b: Scalar) -> Scalar:
    step: Scalar = np.int64(a) - np.int64(b)  # Numba's int() would leave them unsigned
    return min(max(step, -_STEEPEST), _STEEPEST)


@helper
def block_orientation(image: Array, block: int) -> int:
    """One block's byte of a descriptor."""
    top, left = BLOCK * (block // (PATCH_SIDE // BLOCK)), BLOCK * (block % (PATCH_SIDE // BLOCK))
    # Gradients are summed as doubled angles, so that the two sides of a finger agree.
    cosines = sines = count = 0
    for row in range(max(top, 1), min(top + BLOCK, PATCH_SIDE - 1)):
        for column in range(max(left, 1) + row % 2, min(left + BLOCK, PATCH_SIDE - 1), 2):
            if image[row, column] != BACKGROUND:
                across, down = _slopes(image, row, column)
                cosines, sines, count = cosines + across * across - down * down, sines + 2 * across * down, count + 1
    if count < 3:
        return EMPTY
    if math.hypot(cosines, sines) < count * (4 * _FLATTEST) ** 2:
        return FLAT
    return 1 << (round(math.atan2(sines, cosines) / (2 * math.pi) * DIRECTIONS) + DIRECTIONS) % DIRECTIONS


@kernel
def describe(image: Array) -> Array:
    """A patch's descriptor, (144,) uint8."""
    descriptor = np.empty(BLOCKS, np.uint8)
    for block in range(BLOCKS):
        descriptor[block] = block_orientation(image, block)
    return descriptor


@helper
def mismatches(descriptor: Array, template: Array) -> int:
    """How many blocks show something that the template does not allow."""
    count = 0
    for block in range(BLOCKS):
        count += (descriptor[block] & template[block]) == 0
    return count
