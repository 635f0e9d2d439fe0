"""Clips of one hand in the open. Each function is a `Script`.

Lengths are in metres and angles in radians, in the camera's frame.
"""

import numpy as np

from hand_tracker._util.arrays import Array
from hand_tracker.synthesis.actor import upright_stance
from hand_tracker.synthesis.film import Clip
from hand_tracker.synthesis.motion import constant, ease
from hand_tracker.synthesis.staging import (
    DISTANCES,
    Distances,
    hovering,
    one_hand_clip,
    palm_about,
    place_in_view,
    random_actor,
)
from hand_tracker.synthesis.views import View, any_view, turned

SWIPE_SPEED = 1.0
"""The speed of the hand in `swipe`, in metres a second."""
_SWIPE_OUT_SECONDS = (0.5, 1.1)  # When the hand starts and stops on its way out.
_SWIPE_BACK_SECONDS = (1.4, 2.0)  # The same on its way back.
_SWIPE_SMOOTHING_SECONDS = np.linspace(-0.05, 0.05, 11)  # Averaging over these offsets rounds each start and stop.


def still(
    rng: np.random.Generator, view: View = any_view, distances: Distances = DISTANCES, seconds: float = 0
) -> Clip:
    """A hand keeps any one pose, and nothing moves. The clip is one frame, unless `seconds` are given."""
    rotation = view(rng)
    middle = place_in_view(rng, distances)
    actor = random_actor(rng, constant(palm_about(rotation, middle)), seconds=0)
    return one_hand_clip(actor, seconds)


def roaming(
    rng: np.random.Generator, view: View = any_view, distances: Distances = DISTANCES, seconds: float = 2
) -> Clip:
    """A hand sways about a view and changes pose."""
    rotation = view(rng)
    middle = place_in_view(rng, distances)
    actor = random_actor(rng, hovering(rng, rotation, middle), seconds)
    return one_hand_clip(actor, seconds)


def swipe(rng: np.random.Generator) -> Clip:
    """An open hand rests, crosses the image at `SWIPE_SPEED`, rests, and comes back."""
    seconds = 2.2
    rotation = turned(*rng.uniform(-0.25, 0.25, 3))
    depth = rng.uniform(0.8, 1.0)
    start, stop = _SWIPE_OUT_SECONDS
    half_way = SWIPE_SPEED * (stop - start) / 2
    key_times = (*_SWIPE_OUT_SECONDS, *_SWIPE_BACK_SECONDS)
    key_xs = (-half_way, half_way, half_way, -half_way)

    def palm(stamp: float) -> Array:
        x = np.interp(stamp + _SWIPE_SMOOTHING_SECONDS, key_times, key_xs).mean()
        return palm_about(rotation, np.array([x, -0.03, depth]))

    stance = upright_stance(np.array([0.18, -0.05, depth + 0.38]), wrist_bend_degrees=25.0)
    actor = random_actor(rng, palm, seconds, "spread", stance)
    return one_hand_clip(actor, seconds)


def turning_over(rng: np.random.Generator) -> Clip:
    """An open hand turns about its forearm, and shows the camera its palm, then its edge, then its back."""
    seconds = 2
    middle = place_in_view(rng, (0.5, 1.0))
    roll, tilt = rng.uniform(-0.3, 0.3, 2)

    def palm(stamp: float) -> Array:
        twist = np.pi * ease((stamp - 0.3) / 1.5)
        return palm_about(turned(roll, tilt, twist), middle)

    stance = upright_stance(np.add(middle, (0.2, 0.0, 0.3)), wrist_bend_degrees=0.0)
    actor = random_actor(rng, palm, seconds, "spread", stance)
    return one_hand_clip(actor, seconds)
