"""What the verifier learns from: the places that the detection forest turns up in generated scenes."""

import math
from pathlib import Path

import numpy as np

from hand_tracker._util.arrays import Array
from hand_tracker._util.geometry import Vector
from hand_tracker.segmentation.detector import Detector, densest_places, slab_votes
from hand_tracker.segmentation.verifier import SIDE, glimpse
from hand_tracker.synthesis.rooms import RoomView, room_views
from hand_tracker.synthesis.samples import FEWEST_VISIBLE_JOINTS
from hand_tracker.tracking.visibility import visible_joints
from hand_tracker.training.patches import NOWHERE

# Distances from the hand's middle. A place between the two is ambiguous, and is left out.
_ON_HAND_M = 0.085
_OFF_HAND_M = 0.12

# How the detection forest searches a scene.
_HALF_DEPTH_M = 0.25  # Pixels vote if they are this near to the scene's distance.
_STRIDE_PIXELS = 3
_MOST_PLACES = 3
_LEAST_DENSITY = 1.5  # Of the votes at a place.

_TRACKING_ERRORS_M = (0.01, 0.03)  # Standard deviations of a followed hand's place. One is chosen at random.


def render_glimpses(folder: Path, count: int, seed: np.random.SeedSequence) -> tuple[Array, Array]:
    """Renders `count` scenes, and searches them with the detector in `folder`.

    Returns glimpses (n, 64, 64), and the offsets (n, 3) in metres to the hand's middle, NaN where there is no hand.
    """
    rng = np.random.default_rng(seed)
    detector = Detector.load(folder)
    images = []
    offsets = []
    for view in room_views(rng, count):
        places = _detected_places(detector, view)
        middle = np.full(3, NOWHERE) if view.joints is None else view.joints.mean(axis=0)
        shows_hand = _shows_hand(view)
        if shows_hand:  # A hand that is being followed is glimpsed near its middle, without a search.
            error = rng.normal(0, rng.choice(_TRACKING_ERRORS_M), 3)
            places.append(tuple((middle + error).tolist()))
        for place in places:
            distance = math.dist(place, middle)
            if distance > _OFF_HAND_M:
                offsets.append(np.full(3, np.nan))
            elif shows_hand and distance < _ON_HAND_M:
                offsets.append(_offset_in_glimpse(place, middle))
            else:
                continue
            images.append(glimpse(view.depth_mm, view.intrinsics, place))
    return np.array(images, np.uint8).reshape(-1, SIDE, SIDE), np.array(offsets, np.float32).reshape(-1, 3)


def _detected_places(detector: Detector, view: RoomView) -> list[Vector]:
    votes = slab_votes(detector, view.depth_mm, view.intrinsics, view.distance, _HALF_DEPTH_M, _STRIDE_PIXELS)
    return [place for place, density in densest_places(votes, _MOST_PLACES) if density > _LEAST_DENSITY]


def _shows_hand(view: RoomView) -> bool:
    """Says whether the scene has a hand with enough of its joints in sight."""
    if view.joints is None:
        return False
    return bool(visible_joints(view.joints, view.depth_mm, view.intrinsics).sum() >= FEWEST_VISIBLE_JOINTS)


def _offset_in_glimpse(place: Vector, middle: Array) -> Array:
    """Returns the offset (3,) from `place` to `middle`, with x and y as they appear at the depth of `place`."""
    perspective = place[2] / middle[2]
    offset: Array = middle * (perspective, perspective, 1) - place
    return offset
