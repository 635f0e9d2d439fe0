"""Clips of one hand in the open. Each function is a `Script`."""

import numpy as np

from hand_tracker._util.arrays import Array
from hand_tracker._util.geometry import rigid
from hand_tracker.synthesis.film import Clip
from hand_tracker.synthesis.motion import ease
from hand_tracker.synthesis.staging import DISTANCES, Distances, View, cast, hovering, palm_about, place_in_view, solo
from hand_tracker.synthesis.views import any_view, turned

SWIPE_SPEED = 1.0
"""Metres a second."""
_SWIPE_TIMES = (0.5, 1.1, 1.4, 2.0)  # out, a pause, and back
_SWIPE_RAMP = np.linspace(-0.05, 0.05, 11)  # averaging over these seconds rounds each start and stop


def still(
    rng: np.random.Generator, view: View = any_view, distances: Distances = DISTANCES, seconds: float = 0
) -> Clip:
    """Any pose, and nothing moves: one frame, unless `seconds` are given."""
    palm = palm_about(view(rng), place_in_view(rng, distances))
    return solo(cast(rng, lambda _: palm, 0), seconds)


def roaming(
    rng: np.random.Generator, view: View = any_view, distances: Distances = DISTANCES, seconds: float = 2
) -> Clip:
    """A hand that sways about a view and changes pose."""
    return solo(cast(rng, hovering(rng, view(rng), place_in_view(rng, distances)), seconds), seconds)


def swipe(rng: np.random.Generator) -> Clip:
    """An open hand rests, crosses the image at `SWIPE_SPEED`, rests, and comes back."""
    rotation, z = turned(*rng.uniform(-0.25, 0.25, 3)), rng.uniform(0.8, 1.0)
    reach = SWIPE_SPEED * (_SWIPE_TIMES[1] - _SWIPE_TIMES[0]) / 2

    def palm(stamp: float) -> Array:
        x = np.interp(stamp + _SWIPE_RAMP, _SWIPE_TIMES, (-reach, reach, reach, -reach)).mean()
        return palm_about(rotation, np.array([x, -0.03, z]))

    stance = np.radians([0.0, 25.0, 0.0]), rigid(np.eye(3), np.array([0.18, -0.05, z + 0.38]))
    return solo(cast(rng, palm, 2.2, "spread", stance), 2.2)


def turning_over(rng: np.random.Generator) -> Clip:
    """An open hand turns about its forearm: palm, then edge, then back to the camera."""
    middle, (roll, tilt) = place_in_view(rng, (0.5, 1.0)), rng.uniform(-0.3, 0.3, 2)

    def palm(stamp: float) -> Array:
        return palm_about(turned(roll, tilt, np.pi * ease((stamp - 0.3) / 1.5)), middle)

    stance = np.zeros(3), rigid(np.eye(3), np.add(middle, (0.2, 0.0, 0.3)))
    return solo(cast(rng, palm, 2, "spread", stance), 2)
