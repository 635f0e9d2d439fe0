"""The band at one side of a stereo camera's image, which its second lens does not see."""

import numpy as np

from hand_tracker._util.arrays import Array

# These three are shares of the image's width. The band is as wide as the disparity of what is beside it.
_WIDEST_BAND = 0.15  # Beside the background, where it may also be 0. A RealSense D435 has 0.125 at 0.2 m.
_WIDER_WHERE_NEAR = 0.1  # The most that it widens beside something nearer: a D435's, for a hand at 0.25 m.
BAND_REACH = _WIDEST_BAND + _WIDER_WHERE_NEAR

_LEAST_FILLED_SHARE = 0.5  # Of the image's pixels. With fewer readings, the background itself is empty.
_COLUMN_STRIDE = 8  # Between the pixels that are counted for that.


def band_widths(depth: Array) -> Array | None:
    """Returns, for each of some rows (n, width) from all over an image, how many pixels at its left are in a band.

    Returns None if there is no telling a band from an empty background.
    """
    height, width = depth.shape
    sample = depth[:, ::_COLUMN_STRIDE]
    if np.count_nonzero(sample > 0) < _LEAST_FILLED_SHARE * sample.size:
        return None
    has_reading = depth[:, : int(BAND_REACH * width) + 1] > 0
    starts = np.where(has_reading.any(axis=1), has_reading.argmax(axis=1), width)
    ordered = np.sort(starts)
    at_background = int(ordered[height // 4])  # The lower quartile, since an arm may cross most of the rows.
    is_bounded = ordered[3 * height // 4] < width  # Beside an arm alone, the other rows stay empty.
    if not is_bounded or at_background > _WIDEST_BAND * width:
        return None
    return np.where(starts <= at_background + _WIDER_WHERE_NEAR * width, starts, at_background)
