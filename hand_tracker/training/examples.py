"""What the three networks learn from, cut from generated shots by the code that cuts real frames."""

import math
from collections import defaultdict
from pathlib import Path

import numpy as np

from hand_tracker._util.arrays import Array
from hand_tracker._util.geometry import Vector, apply, inverse
from hand_tracker.anatomy.joints import JOINT_COUNT
from hand_tracker.anatomy.palm import palm_frame
from hand_tracker.pose.patch import Patch, cut_patch
from hand_tracker.segmentation.crop import LEAST_AREA, Crop, crop_at
from hand_tracker.segmentation.detector import Detector, densest_places, slab_votes
from hand_tracker.segmentation.frame import DepthFrame
from hand_tracker.segmentation.glimpse import CLOSE, WIDE, glimpse
from hand_tracker.segmentation.region import Region
from hand_tracker.synthesis.frame import TrueHand
from hand_tracker.synthesis.shots import Shot, random_shots
from hand_tracker.training.patches import as_aligned, palm_of_clutter

Table = dict[str, Array]
"""Columns with a row for each example. `points` is the truth in metres, in the frame of the image `patch`, and
`distance` is that frame's from the camera. `is_hand` and `is_right` are 0 or 1."""

# Distances from a hand's middle. A place between the two is ambiguous, and is left out.
ON_HAND_M = 0.085
OFF_HAND_M = 0.12

# How the detection forest searches a shot.
_HALF_DEPTH_M = 0.2  # Pixels vote if they are this near to the subject's distance.
_STRIDE_PIXELS = 3
_MOST_PLACES = 4
_LEAST_DENSITY = 1.2  # Of the votes at a place.
_FARTHEST_FROM_SUBJECT_M = 0.24  # Beyond this, a place would lose too much of its surroundings.

_FOLLOWING_ERRORS_M = (0.01, 0.03)  # Standard deviations of where a followed hand is looked for. One is chosen.
_CENTRING_ERRORS_M = (0.006, 0.012, 0.022)  # The same, of where the verifier then puts its middle.
_JUDGED_PLACES = 2  # Of those that are no hand, in each shot.
_READ_CLUTTER_CHANCE = 0.45  # That the pose network is shown such a place too.


class _Examples:
    """Collects rows for each network."""

    def __init__(self) -> None:
        self._columns: dict[str, dict[str, list[object]]] = defaultdict(lambda: defaultdict(list))

    def add(self, network: str, hand: TrueHand | None, **row: object) -> None:
        row |= {"is_hand": hand is not None, "is_right": hand is not None and hand.side == "right"}
        for name, value in row.items():
            self._columns[network][name].append(value)

    def add_patch(self, network: str, hand: TrueHand | None, patch: Patch, **row: object) -> None:
        points = apply(inverse(patch.to_camera), hand.joints) if hand else np.zeros((JOINT_COUNT, 3))
        self.add(network, hand, patch=patch.image, points=points, distance=patch.distance, **row)

    def tables(self) -> dict[str, Table]:
        return {
            network: {name: _compact(np.array(values)) for name, values in columns.items()}
            for network, columns in self._columns.items()
        }


def _compact(column: Array) -> Array:
    return column if column.dtype == np.uint8 else column.astype(np.float32)


def render_examples(folder: Path, count: int, seed: np.random.SeedSequence) -> dict[str, Table]:
    """Renders `count` shots, searches them with the detector in `folder`, and returns a table for each network."""
    rng = np.random.default_rng(seed)
    detector = Detector.load(folder)
    examples = _Examples()
    for shot in random_shots(rng, count):
        frame = DepthFrame(shot.depth_mm, shot.camera)
        places = _detected_places(detector, shot)
        middles = [hand.joints.mean(axis=0) for hand in shot.hands]
        for hand, is_shown in zip(shot.hands, shot.shown, strict=True):
            if is_shown:
                _add_hand(rng, examples, frame, hand, places, middles)
        places.append(_near(rng, shot.subject, _CENTRING_ERRORS_M))
        clutter = [place for place in places if all(math.dist(place, middle) > OFF_HAND_M for middle in middles)]
        _add_clutter(rng, examples, frame, clutter)
    return examples.tables()


def _detected_places(detector: Detector, shot: Shot) -> list[Vector]:
    votes = slab_votes(detector, shot.depth_mm, shot.camera.intrinsics, shot.subject[2], _HALF_DEPTH_M, _STRIDE_PIXELS)
    return [
        place
        for place, density in densest_places(votes, _MOST_PLACES)
        if density > _LEAST_DENSITY and math.dist(place, shot.subject) < _FARTHEST_FROM_SUBJECT_M
    ]


def _near(rng: np.random.Generator, point: Array, deviations: tuple[float, ...]) -> Vector:
    x, y, z = rng.normal(point, deviations[rng.integers(len(deviations))]).tolist()
    return x, y, z


def _add_hand(
    rng: np.random.Generator,
    examples: _Examples,
    frame: DepthFrame,
    hand: TrueHand,
    places: list[Vector],
    middles: list[Array],
) -> None:
    """`middles` are those of all the shot's hands. A place between two belongs to the nearer."""
    middle = hand.joints.mean(axis=0)
    for place in (_near(rng, middle, _FOLLOWING_ERRORS_M), *places):
        if math.dist(place, middle) <= min(ON_HAND_M, *(math.dist(place, each) for each in middles)):
            perspective = place[2] / middle[2]
            offset = middle * (perspective, perspective, 1) - place  # x and y are as they appear at the place's depth.
            examples.add("verifier", hand, patch=glimpse(frame, place, CLOSE), points=[offset], distance=math.inf)

    region = _region_at(frame, _near(rng, middle, _CENTRING_ERRORS_M))
    if region:
        examples.add_patch("judge", hand, cut_patch(region, region.center), surroundings=region.surroundings)
        palm = palm_frame(hand.joints, hand.side == "left")
        examples.add_patch("network", hand._replace(side="right"), as_aligned(rng, region, palm, hand.side))


def _add_clutter(rng: np.random.Generator, examples: _Examples, frame: DepthFrame, places: list[Vector]) -> None:
    for number, place in enumerate(places):
        examples.add("verifier", None, patch=glimpse(frame, place, CLOSE), points=np.zeros((1, 3)), distance=math.inf)
        region = _region_at(frame, place) if number < _JUDGED_PLACES else None
        if region:
            patch = cut_patch(region, region.center)
            examples.add_patch("judge", None, patch, surroundings=region.surroundings)
            if rng.random() < _READ_CLUTTER_CHANCE:
                examples.add_patch("network", None, as_aligned(rng, region, palm_of_clutter(rng, region)))


def _region_at(frame: DepthFrame, center: Vector) -> Region | None:
    crop = crop_at(frame, center, with_rivals=True)
    return region_of(frame, crop) if crop.area >= LEAST_AREA else None


def region_of(frame: DepthFrame, crop: Crop) -> Region:
    """Returns a crop as the pose stage gets it, but without the blocked pixels, which only tracking reads."""
    surroundings = glimpse(frame, crop.center, WIDE)
    return Region(0, crop.depth_mm, crop.camera, np.array(crop.center), crop.log_odds, surroundings=surroundings)
