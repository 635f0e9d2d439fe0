"""Second tries for single fingers, when the fit leaves points unexplained."""

import numpy as np

from hand_tracker._util.arrays import Array
from hand_tracker._util.compiled import kernel
from hand_tracker._util.geometry import to_frame
from hand_tracker.anatomy.chain import LOWER_LIMITS, UPPER_LIMITS
from hand_tracker.tracking.fit.evidence import Evidence
from hand_tracker.tracking.fit.gauss_newton import UNEXPLAINED, Fit, Prior, Weights, fit

_FEWEST_POINTS = 2
_CLUTTERED = 0.22  # with a larger share of points unexplained, they are a table or an object and not a finger


@kernel
def restart_fingers(evidence: Evidence, prior: Prior, shape: Array, best: Fit, weights: Weights) -> Fit:
    """Point each finger that could reach the stray points straight at them; keeps what lowers the energy."""
    strays = np.flatnonzero(best.gaps > UNEXPLAINED)
    if not _FEWEST_POINTS <= len(strays) <= _CLUTTERED * len(best.gaps):
        return best
    for finger in range(4):
        knuckle, first = shape[5 + 4 * finger], 5 + 4 * finger
        length, x, y, z, count = shape[first + 3, 0] - knuckle[0], 0.0, 0.0, 0.0, 0
        for stray in strays:
            point = evidence.points[stray]
            px, py, pz = to_frame(best.palm, point[0], point[1], point[2])
            dx, dy, dz = px - knuckle[0], py - knuckle[1], pz - knuckle[2]
            in_reach = 0.4 * length < np.sqrt(dx * dx + dy * dy + dz * dz) < 1.2 * length
            if best.gaps[stray] > UNEXPLAINED and in_reach and dx > abs(dy):
                x, y, z, count = x + dx, y + dy, z + dz, count + 1
        if count >= _FEWEST_POINTS:
            angles = best.angles.copy()
            for k, angle in enumerate((np.arctan2(y, x), np.arctan2(-z, np.hypot(x, y)), 0.1, 0.05)):
                angles[first + k] = min(max(angle, LOWER_LIMITS[first + k]), UPPER_LIMITS[first + k])
            tried = fit(evidence, prior, shape, best.palm, angles, weights, 2)
            if tried.energy < best.energy:
                best = tried
    return best
