"""The gaps in depth that was registered point by point to a larger colour image.

Each reading lands on one pixel, so empty lines run between the readings, straight or as a curved mesh.
"""

import numpy as np

from hand_tracker._util.arrays import Array
from hand_tracker._util.compiled import helper, kernel

_DEPTH_TYPES = (np.uint16, np.float32, np.float64)  # The kernels are compiled for these.
_WIDEST_GAP = 3  # Pixels. An image three times as large has gaps of 2, and of 3 where the lens stretches it.
_GAP_REACH = 2  # A gap goes on for this many pixels to each side, which a scattered hole does not.
_LEAST_SHARE = 0.05  # Of the readings, that have a gap beside them. An image 1.1 times as large has 0.1 each way.
_LEAST_SHARE_OF_WIDTH = 0.025  # The same, for one width of gap. Rarer ones are real holes, or lie between fingers.
_FEWEST_GAPS = 8
_ENOUGH_READINGS = 512
_MOST_PROBES = 16384  # They find about 150 readings on a hand that is alone in the image, 1 m away.
# Roberts's R2 sequence spreads probes evenly, and never falls into step with a mesh.
_PROBE_STEP_DOWN = 0.7548776662466927
_PROBE_STEP_ACROSS = 0.5698402909980532


def for_kernels(depth: Array) -> Array:
    """Returns a read-only, contiguous image of a type that is compiled. A camera's usual image is not copied."""
    dtype = depth.dtype.type if depth.dtype.type in _DEPTH_TYPES else np.float32
    view: Array = np.require(depth, dtype, ["C_CONTIGUOUS", "ALIGNED"]).view()
    view.flags.writeable = False
    return view


def compile_gap_kernels() -> None:
    """Runs the kernels once on each type of image."""
    pixels = np.zeros((2, 2), np.int16)
    for dtype in _DEPTH_TYPES:
        depth = for_kernels(np.zeros((2, 2), dtype))
        gap_width(depth)
        readings_across_gaps(depth, pixels, pixels, 1)


@kernel
def gap_width(depth: Array) -> int:
    """Returns the width in pixels of an image's regular gaps, or 0 if it is dense. It looks at a sample of pixels."""
    height, width = depth.shape
    inner_height = height - _GAP_REACH - _WIDEST_GAP - 1
    inner_width = width - _GAP_REACH - _WIDEST_GAP - 1
    if min(inner_height, inner_width) <= 0:
        return 0
    counts = np.zeros(_WIDEST_GAP + 1, np.int64)  # Of each width.
    readings = 0
    for probe in range(_MOST_PROBES):
        row = _GAP_REACH + int(_fraction(probe * _PROBE_STEP_DOWN) * inner_height)
        column = _GAP_REACH + int(_fraction(probe * _PROBE_STEP_ACROSS) * inner_width)
        if depth[row, column] > 0:
            counts[_gap_after(depth, row, column, 0, 1)] += 1
            counts[_gap_after(depth, row, column, 1, 0)] += 1
            readings += 1
            if readings == _ENOUGH_READINGS:
                break
    if counts[1] + counts[2] < max(_LEAST_SHARE * readings, _FEWEST_GAPS):
        return 0
    for gap in range(_WIDEST_GAP, 1, -1):
        if counts[gap] >= _LEAST_SHARE_OF_WIDTH * readings:
            return gap
    return 1


@helper
def _fraction(value: float) -> float:
    return value - int(value)


@helper
def _gap_after(depth: Array, row: int, column: int, down: int, across: int) -> int:
    """Returns the width of the empty line that follows a reading in one direction, or 0 if there is none."""
    for along in range(-_GAP_REACH, _GAP_REACH + 1):
        if depth[row + down + along * across, column + across + along * down] > 0:
            return 0
    for gap in range(1, _WIDEST_GAP + 1):
        if depth[row + (gap + 1) * down, column + (gap + 1) * across] > 0:
            return gap
    return 0


@kernel
def readings_across_gaps(depth: Array, rows: Array, columns: Array, widest: int) -> Array:
    """Returns `depth[rows, columns]` for indices (h, w), as if gaps of up to `widest` pixels had been closed.

    Gaps are closed along the rows and then along the columns. A pixel copies the nearer side, so that no reading
    is made up between two surfaces. An outline does not grow, and a wider gap stays open.
    """
    result = np.zeros(rows.shape, depth.dtype)
    for i in range(rows.shape[0]):
        for j in range(rows.shape[1]):
            row = int(rows[i, j])
            column = int(columns[i, j])
            source_row = row
            source_column = _source_in_row(depth, row, column, widest)
            if source_column < 0:
                source_row = _source_row(depth, row, column, widest)
                if source_row < 0:
                    continue
                source_column = _source_in_row(depth, source_row, column, widest)
            result[i, j] = depth[source_row, source_column]
    return result


@helper
def _source_in_row(depth: Array, row: int, column: int, widest: int) -> int:
    """Returns the column of the reading that a pixel has or copies within its row, or -1."""
    if depth[row, column] > 0:
        return column
    for left in range(column - 1, max(column - widest, 0) - 1, -1):
        if depth[row, left] > 0:
            for right in range(column + 1, min(left + widest + 2, depth.shape[1])):
                if depth[row, right] > 0:
                    return left if column - left <= right - column else right
            break
    return -1


@helper
def _source_row(depth: Array, row: int, column: int, widest: int) -> int:
    """Returns the row that a pixel copies if its own row leaves it empty, or -1."""
    for above in range(row - 1, max(row - widest, 0) - 1, -1):
        if _source_in_row(depth, above, column, widest) >= 0:
            for below in range(row + 1, min(above + widest + 2, depth.shape[0])):
                if _source_in_row(depth, below, column, widest) >= 0:
                    return above if row - above <= below - row else below
            break
    return -1
