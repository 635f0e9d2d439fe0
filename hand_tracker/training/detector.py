"""Trains the detection forest, on coarse views of cluttered scenes."""

from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np

from hand_tracker._util.arrays import Array
from hand_tracker._util.compiled import helper, kernel
from hand_tracker._util.geometry import Vector, squared_distance, unproject
from hand_tracker.anatomy.joints import DIGIT_BASES, JOINT_COUNT, WRIST
from hand_tracker.forest.trees import join, walk_tree
from hand_tracker.models.archive import save_archive
from hand_tracker.models.patch_format import BACKGROUND, MIDDLE_DEPTH
from hand_tracker.segmentation.detector import (
    FILE_NAME,
    KIND,
    OFFSET_STEP,
    REACH,
    SLAB_PIXEL,
    SLAB_STEP,
    Detector,
    slab_image,
)
from hand_tracker.synthesis.parts import NOT_HAND, part_labels
from hand_tracker.synthesis.shots import random_shots
from hand_tracker.training.feature_pool import mixed_features
from hand_tracker.training.grower import Growth, grow
from hand_tracker.training.patches import NOWHERE
from hand_tracker.training.pixels import PIXEL
from hand_tracker.training.workers import in_processes, in_threads

_SCENES = 27_500  # At scale 1.
_FEWEST_SCENES = 100  # At any scale.
_RANDOM_STREAM = 4  # Keeps its random numbers apart from the other trainers'.
_TREES = 4  # The stages of the cascade.
_GROWTH = Growth(depth=20, least_in_leaf=50, features_per_node=150, pixels_per_node=800)
_WINDOWS_PIXELS = (2, 5, 9, REACH)  # How far the features' offsets may reach.

_SIDE_PIXELS = 64  # Of a scene's slab image, without its repeated edges.
_SLAB_DEPTH_RATIO = 1.2  # A scene's subject is within this ratio of its slab's distance.
_MARGIN_PIXELS = REACH + 9  # Pixels nearer the edge than this would see too little of the scene.

# Candidates are drawn once, and each tree learns from some of them.
_CANDIDATES_PER_SCENE = 260  # At most.
_TRIES_PER_SCENE = 3 * _CANDIDATES_PER_SCENE
_HAND_PIXELS_PER_SCENE = 18  # For each tree, on average over the scenes with a hand.
_CLUTTER_PIXELS_PER_SCENE = 22  # For each tree, on average over all scenes.
_MOST_LOG_DEPTH_RATIO = 0.3  # Of a candidate's depth to its scene's distance, either way.
_HAND_RADIUS_M = 0.14  # A pixel farther from the hand's middle is clutter.
_IGNORED_RADIUS_M = 0.06  # Clutter nearer to the hand's middle is left out, since it may as well vote for it.

# The pixels' labels.
_CLUTTER = 0
_PALM = 1
_FINGER = 2

_BELIEF = 3  # The column of a leaf's vote that follows the offset.
_PRIOR_PIXELS = 0.3  # Added to a leaf's counts of hand and of clutter, so that neither is ever certain.
_OFFSET_PRIOR_PIXELS = 2  # A leaf's mean offset counts this many more pixels, with no offset.


class _Scenes(NamedTuple):
    """Rendered scenes, with a row for each."""

    images: Array
    """(n, side, side) uint8: slab images."""
    distances: Array
    """(n,): each slab's distance in metres."""
    principal_points: Array
    """(n, 2): the column and the row of each image's optical axis."""
    joints: Array
    """(n, 21, 3) in metres; `NOWHERE` in a scene without a hand."""
    ignored: Array
    """(n, 3): the middle of a second hand, or of one that is too hidden to be learned from; else `NOWHERE`."""


def train_detector(folder: Path, scale: float, seed: int) -> None:
    """Trains the cascade, and writes it into `folder`. `scale` multiplies the number of scenes."""
    count = max(round(scale * _SCENES), _FEWEST_SCENES)
    rng = np.random.default_rng((seed, _RANDOM_STREAM))
    scenes = _render_scenes(count, seed)
    candidate_seed = int(rng.integers(2**30))
    candidates = np.concatenate(in_threads(partial(_draw_candidates, scenes, candidate_seed), count))

    beliefs = np.ones(len(candidates))
    stages: list[Detector] = []
    for _ in range(_TREES):
        pixels = _choose_pixels(scenes, candidates, beliefs, rng)
        features = mixed_features(_WINDOWS_PIXELS, rng)
        grown = grow(scenes.images, [pixels], features, _GROWTH, rng)
        stage = Detector(grown.trees, _leaf_votes(scenes, grown.pixels, grown.leaf_spans))
        stages.append(stage)
        beliefs *= np.concatenate(in_threads(partial(_beliefs, stage, scenes, candidates), len(candidates)))

    trees, leaf_order = join([stage.trees for stage in stages])
    votes = np.concatenate([stage.votes for stage in stages])
    model = Detector(trees, votes[leaf_order])
    provenance = {"seed": seed, "scale": scale, "renders": count} | _GROWTH._asdict()
    save_archive(folder / FILE_NAME, KIND, model.arrays(), provenance)


def _render_scenes(count: int, seed: int) -> _Scenes:
    batches = list(in_processes(_render_batch, count, (seed, _RANDOM_STREAM, 0)))
    return _Scenes(*(np.concatenate(column) for column in zip(*batches, strict=True)))


def _render_batch(count: int, seed: np.random.SeedSequence) -> _Scenes:
    side = _SIDE_PIXELS + 2 * REACH
    scenes = _Scenes(
        images=np.empty((count, side, side), np.uint8),
        distances=np.empty(count),
        principal_points=np.empty((count, 2)),
        joints=np.full((count, JOINT_COUNT, 3), NOWHERE),
        ignored=np.full((count, 3), NOWHERE),
    )
    rng = np.random.default_rng(seed)
    for i, shot in enumerate(random_shots(rng, count)):
        x, y, z = shot.subject
        distance = z * _SLAB_DEPTH_RATIO ** rng.uniform(-1, 1)
        image, (focal, _, cx, cy) = slab_image(shot.depth_mm, shot.camera.intrinsics, distance)
        left = round(x / z * focal + cx) - side // 2
        top = round(y / z * focal + cy) - side // 2
        steps = np.arange(side)
        scenes.images[i] = image.take(top + steps, axis=0, mode="clip").take(left + steps, axis=1, mode="clip")
        scenes.distances[i] = distance
        scenes.principal_points[i] = (cx - left, cy - top)
        for number, (hand, is_shown) in enumerate(zip(shot.hands, shot.shown, strict=True)):
            if number == 0 and is_shown:
                scenes.joints[i] = hand.joints
            else:
                scenes.ignored[i] = hand.joints.mean(axis=0)
    return scenes


def _choose_pixels(scenes: _Scenes, candidates: Array, beliefs: Array, rng: np.random.Generator) -> Array:
    """Draws one tree's pixels. Clutter is drawn as often as the cascade so far believes in it: hard negative mining."""
    on_hand = candidates["label"] != _CLUTTER
    scenes_with_hand = (scenes.joints[:, WRIST, 0] != NOWHERE).sum()
    hand_chance = _HAND_PIXELS_PER_SCENE * scenes_with_hand / on_hand.sum()
    clutter_chances = beliefs * _CLUTTER_PIXELS_PER_SCENE * len(scenes.images) / beliefs[~on_hand].sum()
    chances = np.where(on_hand, hand_chance, clutter_chances)
    pixels: Array = candidates[rng.random(len(candidates)) < chances]
    return pixels


@kernel
def _point(scenes: _Scenes, scene: int, row: int, column: int) -> Vector:
    """Returns the point that a pixel of a scene shows, in metres in the camera's frame."""
    focal = scenes.distances[scene] / SLAB_PIXEL
    cx, cy = scenes.principal_points[scene]
    z = scenes.distances[scene] + (float(scenes.images[scene, row, column]) - MIDDLE_DEPTH) * SLAB_STEP
    return unproject((focal, focal, cx, cy), column, row, z)


@kernel
def _draw_candidates(scenes: _Scenes, seed: int, start: int, stop: int) -> Array:
    """Returns random labelled pixels, of type `PIXEL`, that lie in the slabs of the scenes from `start` to `stop`."""
    drawn = np.empty((stop - start) * _CANDIDATES_PER_SCENE, PIXEL)
    count = 0
    point = np.empty((1, 3))
    far_margin = scenes.images.shape[1] - _MARGIN_PIXELS
    for scene in range(start, stop):
        np.random.seed(seed + scene)  # noqa: NPY002 (Numba's own state, one for each thread)
        joints = scenes.joints[scene]
        middle = joints.sum(axis=0) / len(joints)
        count_when_full = count + _CANDIDATES_PER_SCENE
        for _ in range(_TRIES_PER_SCENE):
            row = np.random.randint(_MARGIN_PIXELS, far_margin)  # noqa: NPY002
            column = np.random.randint(_MARGIN_PIXELS, far_margin)  # noqa: NPY002
            if scenes.images[scene, row, column] == BACKGROUND:
                continue
            point[0, 0], point[0, 1], point[0, 2] = _point(scenes, scene, row, column)
            if abs(np.log(point[0, 2] / scenes.distances[scene])) > _MOST_LOG_DEPTH_RATIO:
                continue
            if squared_distance(point[0], scenes.ignored[scene]) < _HAND_RADIUS_M**2:
                continue
            squared_gap = squared_distance(point[0], middle)
            part = part_labels(point, joints)[0] if squared_gap < _HAND_RADIUS_M**2 else NOT_HAND
            is_beside_hand = part == NOT_HAND and squared_gap <= _IGNORED_RADIUS_M**2
            if count < count_when_full and not is_beside_hand:
                pixel = drawn[count]
                pixel["patch"] = scene
                pixel["row"] = row
                pixel["column"] = column
                pixel["label"] = _label_of(part)
                count += 1
    return drawn[:count].copy()


@helper
def _label_of(part: int) -> int:
    """Reduces a label of `part_labels` to clutter, palm or finger."""
    if part == NOT_HAND:
        return _CLUTTER
    if part == WRIST or part in DIGIT_BASES:
        return _PALM
    return _FINGER


@kernel
def _leaf_votes(scenes: _Scenes, pixels: Array, spans: Array) -> Array:
    """Returns `Detector.votes`, (leaves, 4) int8. `spans` (leaves, 2) says which `pixels` reached each leaf."""
    votes = np.zeros((len(spans), 4), np.int8)
    middles = scenes.joints.sum(axis=1) / JOINT_COUNT
    for leaf in range(len(spans)):
        members = pixels[spans[leaf, 0] : spans[leaf, 1]]
        total_offset = np.zeros(3)
        hand_count = 0
        for pixel in members:
            if pixel["label"] != _CLUTTER:
                point = _point(scenes, pixel["patch"], pixel["row"], pixel["column"])
                hand_count += 1
                for k in range(3):
                    total_offset[k] += middles[pixel["patch"], k] - point[k]
        hand_share = (hand_count + _PRIOR_PIXELS) / (len(members) + 2 * _PRIOR_PIXELS)
        # The square root keeps any one tree, which has seen only hard cases, from having a veto.
        votes[leaf, _BELIEF] = round(127 * np.sqrt(hand_share))
        for k in range(3):
            votes[leaf, k] = round(total_offset[k] / (hand_count + _OFFSET_PRIOR_PIXELS) / OFFSET_STEP)
    return votes


@kernel
def _beliefs(stage: Detector, scenes: _Scenes, pixels: Array, start: int, stop: int) -> Array:
    """Returns one stage's probability, 0 to 1, that each of the `pixels` from `start` to `stop` lies on a hand."""
    beliefs = np.empty(stop - start)
    place = np.empty((1, 2), np.int16)
    leaf = np.empty(1, np.int32)
    for i in range(len(beliefs)):
        pixel = pixels[start + i]
        place[0, 0] = pixel["row"]
        place[0, 1] = pixel["column"]
        walk_tree(stage.trees, 0, scenes.images[pixel["patch"]], place, leaf)
        beliefs[i] = (stage.votes[leaf[0], _BELIEF] / 127) ** 2
    return beliefs
