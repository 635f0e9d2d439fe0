"""What a depth reading is in, and the signs that it is not what it claims."""

import numpy as np

from hand_tracker._util.arrays import Array

_SAMPLES_A_SIDE = 32
"""An image is judged on a grid of at most this many rows and columns."""
_FEWEST_READINGS = 50
"""With fewer readings on that grid, the image is too empty to judge."""
PLAUSIBLE_METRES = (0.04, 30.0)
"""The nearest and the farthest reading that a depth camera could give."""
_WRONG = "seems to be in the wrong units, as all its readings are"


def metres_per_unit(depth: Array, depth_unit: float) -> float:
    """Returns the `depth_unit` setting or, if it is 0, REP 118's unit: metres for floats, millimetres for integers."""
    if depth_unit:
        return depth_unit
    return 1.0 if depth.dtype.kind == "f" else 0.001


def unit_problem(depth: Array, depth_unit: float) -> str | None:
    """Says what is wrong if no depth camera could have read this image.

    Returns "" if one could, and None if the image is too empty to say.
    """
    row_step = depth.shape[0] // _SAMPLES_A_SIDE + 1
    column_step = depth.shape[1] // _SAMPLES_A_SIDE + 1
    sample = depth[::row_step, ::column_step]
    readings = sample[np.isfinite(sample) & (sample > 0)]
    if len(readings) < _FEWEST_READINGS:
        return None
    unit = metres_per_unit(depth, depth_unit)
    lowest = float(readings.min())
    highest = float(readings.max())
    nearest_plausible, farthest_plausible = PLAUSIBLE_METRES
    if highest * unit < nearest_plausible:
        return f"{_WRONG} within {highest * unit:.2g} m: if they are metres, set depth_unit to 1"
    # One value throughout is a driver's mark for no reading.
    if lowest * unit > farthest_plausible and highest > lowest:
        return f"{_WRONG} beyond {lowest * unit:.0f} m: if they are millimetres, set depth_unit to 0.001"
    return ""
