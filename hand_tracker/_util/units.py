"""What a depth reading is in, and the signs that it is not what it claims."""

import numpy as np

from hand_tracker._util.arrays import Array

_SAMPLES_A_SIDE, _FEWEST_READINGS = 32, 50
PLAUSIBLE_METRES = (0.04, 30.0)
_WRONG = "seems to be in the wrong units, as all its readings are"


def metres_per_unit(depth: Array, depth_unit: float) -> float:
    """The `depth_unit` setting, or without one REP 118's units."""
    return depth_unit or (1.0 if depth.dtype.kind == "f" else 0.001)


def unit_problem(depth: Array, depth_unit: float) -> str | None:
    """What is wrong if no depth camera could have read this image; "" if one could; None if it is too empty to say."""
    sample = depth[:: len(depth) // _SAMPLES_A_SIDE + 1, :: depth.shape[1] // _SAMPLES_A_SIDE + 1]
    readings = sample[np.isfinite(sample) & (sample > 0)]
    if len(readings) < _FEWEST_READINGS:
        return None
    unit, lowest, highest = metres_per_unit(depth, depth_unit), float(readings.min()), float(readings.max())
    if highest * unit < PLAUSIBLE_METRES[0]:
        return f"{_WRONG} within {highest * unit:.2g} m: if they are metres, set depth_unit to 1"
    # One value throughout is a driver's mark for no reading.
    if lowest * unit > PLAUSIBLE_METRES[1] and highest > lowest:
        return f"{_WRONG} beyond {lowest * unit:.0f} m: if they are millimetres, set depth_unit to 0.001"
    return ""
