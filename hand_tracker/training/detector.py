"""Trains the detection forest, on coarse views of cluttered scenes."""

from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np

from hand_tracker._util.arrays import Array
from hand_tracker._util.compiled import kernel
from hand_tracker._util.geometry import Vector, squared_distance, unproject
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
from hand_tracker.synthesis.rooms import room_views
from hand_tracker.training.feature_pool import mixed_features
from hand_tracker.training.grower import Growth, grow
from hand_tracker.training.patches import NOWHERE
from hand_tracker.training.pixels import PIXEL
from hand_tracker.training.workers import in_processes, in_threads

_SCENES, _TREES = 45_000, 4
_SIDE = 64  # pixels of a scene's slab image, without its repeated edges
_MARGIN = REACH + 9  # pixels nearer the edge than this would see too little of the scene
_ON_HAND, _OFF_HAND = 18, 22  # pixels drawn for each tree: from each scene with a hand, and on average from each scene
_CANDIDATES = 260
_GROWTH = Growth(depth=20, least_in_leaf=50, features_per_node=150, pixels_per_node=800)
_CLUTTER, _PALM, _FINGER = range(3)


class _Scenes(NamedTuple):
    images: Array
    distances: Array
    joints: Array


def train_detector(folder: Path, scale: float, seed: int) -> None:
    """Write the model into `folder`. `scale` multiplies the number of scenes."""
    count, rng = max(round(scale * _SCENES), 100), np.random.default_rng((seed, 4))
    scenes = _Scenes(*map(np.concatenate, zip(*in_processes(_render, count, (seed, 4, 0)), strict=True)))
    pixels = np.concatenate(in_threads(partial(_draw, scenes, int(rng.integers(2**30))), count))
    beliefs, on_hand, stages = np.ones(len(pixels)), pixels["label"] != _CLUTTER, []
    for _ in range(_TREES):
        # Clutter is drawn as often as the cascade so far believes in it.
        hand_chance = _ON_HAND * (scenes.joints[:, 0, 0] != NOWHERE).sum() / on_hand.sum()
        chances = np.where(on_hand, hand_chance, beliefs * _OFF_HAND * count / beliefs[~on_hand].sum())
        drawn = pixels[rng.random(len(pixels)) < chances]
        grown = grow(scenes.images, [drawn], mixed_features((2, 5, 9, REACH), rng), _GROWTH, rng)
        stages.append(Detector(grown.trees, _leaf_votes(scenes, grown.pixels, grown.leaf_spans)))
        beliefs *= np.concatenate(in_threads(lambda a, b: _beliefs(stages[-1], scenes, pixels[a:b]), len(pixels)))
    trees, leaf_order = join([stage.trees for stage in stages])
    model = Detector(trees, np.concatenate([stage.votes for stage in stages])[leaf_order])
    provenance = {"seed": seed, "scale": scale, "renders": count} | _GROWTH._asdict()
    save_archive(folder / FILE_NAME, KIND, model.arrays(), provenance)


def _render(count: int, seed: np.random.SeedSequence) -> _Scenes:
    side = _SIDE + 2 * REACH
    scenes = _Scenes(np.empty((count, side, side), np.uint8), np.empty(count), np.full((count, 21, 3), NOWHERE))
    for i, view in enumerate(room_views(np.random.default_rng(seed), count)):
        scenes.images[i], scenes.distances[i] = slab_image(*view[:3])[0], view.distance
        if view.joints is not None:
            scenes.joints[i] = view.joints
    return scenes


@kernel
def _point(scenes: _Scenes, scene: int, row: int, column: int) -> Vector:
    focal, middle = scenes.distances[scene] / SLAB_PIXEL, (_SIDE - 0.5) / 2 + REACH
    z = scenes.distances[scene] + (float(scenes.images[scene, row, column]) - MIDDLE_DEPTH) * SLAB_STEP
    return unproject((focal, focal, middle, middle), column, row, z)


@kernel
def _draw(scenes: _Scenes, seed: int, start: int, stop: int) -> Array:
    """Labelled pixels that lie in the slab. What is beside a hand is left out, since it may as well vote for it."""
    drawn, count, point = np.empty((stop - start) * _CANDIDATES, PIXEL), 0, np.empty((1, 3))
    for scene in range(start, stop):
        np.random.seed(seed + scene)  # noqa: NPY002 (Numba's own state, one for each thread)
        joints, end, full = scenes.joints[scene], scenes.images.shape[1] - _MARGIN, count + _CANDIDATES
        middle = joints.sum(axis=0) / len(joints)
        for _ in range(3 * _CANDIDATES):
            row, column = np.random.randint(_MARGIN, end), np.random.randint(_MARGIN, end)  # noqa: NPY002
            point[0, 0], point[0, 1], point[0, 2] = _point(scenes, scene, row, column)
            if (
                scenes.images[scene, row, column] == BACKGROUND
                or abs(np.log(point[0, 2] / scenes.distances[scene])) > 0.3
            ):
                continue
            away = squared_distance(point[0], middle)
            part = part_labels(point, joints)[0] if away < 0.14**2 else NOT_HAND
            if count < full and (part != NOT_HAND or away > 0.06**2):
                pixel = drawn[count]
                pixel["patch"], pixel["row"], pixel["column"] = scene, row, column
                pixel["label"] = _CLUTTER if part == NOT_HAND else _PALM if part == 0 or part % 4 == 1 else _FINGER
                count += 1
    return drawn[:count].copy()


@kernel
def _leaf_votes(scenes: _Scenes, pixels: Array, spans: Array) -> Array:
    votes, middles = np.zeros((len(spans), 4), np.int8), scenes.joints.sum(axis=1) / 21
    for leaf in range(len(spans)):
        total, hands = np.zeros(3), 0
        for pixel in pixels[spans[leaf, 0] : spans[leaf, 1]]:
            if pixel["label"] != _CLUTTER:
                point, hands = _point(scenes, pixel["patch"], pixel["row"], pixel["column"]), hands + 1
                for k in range(3):
                    total[k] += middles[pixel["patch"], k] - point[k]
        # The square root: no one tree, having seen only hard cases, should have a veto.
        votes[leaf, 3] = round(127 * np.sqrt((hands + 0.3) / (spans[leaf, 1] - spans[leaf, 0] + 0.6)))
        for k in range(3):
            votes[leaf, k] = round(total[k] / (hands + 2) / OFFSET_STEP)
    return votes


@kernel
def _beliefs(stage: Detector, scenes: _Scenes, pixels: Array) -> Array:
    beliefs, place, leaf = np.empty(len(pixels)), np.empty((1, 2), np.int16), np.empty(1, np.int32)
    for i in range(len(pixels)):
        place[0, 0], place[0, 1] = pixels[i]["row"], pixels[i]["column"]
        walk_tree(stage.trees, 0, scenes.images[pixels[i]["patch"]], place, leaf)
        beliefs[i] = (stage.votes[leaf[0], 3] / 127) ** 2
    return beliefs
