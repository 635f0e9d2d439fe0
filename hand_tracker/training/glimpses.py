"""What the verifier learns from: the places that the detection forest turns up in generated scenes."""

import math
from pathlib import Path

import numpy as np

from hand_tracker._util.arrays import Array
from hand_tracker.segmentation.detector import Detector, densest_places, slab_votes
from hand_tracker.segmentation.verifier import SIDE, glimpse
from hand_tracker.synthesis.rooms import room_views
from hand_tracker.synthesis.samples import FEWEST_VISIBLE
from hand_tracker.tracking.visibility import visible_joints

_ON_HAND, _OFF_HAND = 0.085, 0.12  # from the hand's middle; a place between the two teaches nothing
_FAINTEST = 1.5


def render_glimpses(folder: Path, count: int, seed: np.random.SeedSequence) -> tuple[Array, Array]:
    """From `count` scenes: glimpses (n, 64, 64), and offsets (n, 3) to the hand's middle, NaN where there is none."""
    rng, detector, images, offsets = np.random.default_rng(seed), Detector.load(folder), [], []
    for depth_mm, intrinsics, distance, joints in room_views(rng, count):
        votes = slab_votes(detector, depth_mm, intrinsics, distance, 0.25, 3)
        places = [place for place, density in densest_places(votes, 3) if density > _FAINTEST]
        middle = np.full(3, 9.0) if joints is None else joints.mean(axis=0)
        visible = joints is not None and visible_joints(joints, depth_mm, intrinsics).sum() >= FEWEST_VISIBLE
        if visible:  # as when it is followed
            places.append(tuple((middle + rng.normal(0, rng.choice((0.01, 0.03)), 3)).tolist()))
        for place in places:
            away = math.dist(place, middle)
            if away > _OFF_HAND or (visible and away < _ON_HAND):
                images.append(glimpse(depth_mm, intrinsics, place))
                seen_at = middle * (place[2] / middle[2], place[2] / middle[2], 1)
                offsets.append(seen_at - place if away < _ON_HAND else np.full(3, np.nan))
    return np.array(images, np.uint8).reshape(-1, SIDE, SIDE), np.array(offsets, np.float32).reshape(-1, 3)
