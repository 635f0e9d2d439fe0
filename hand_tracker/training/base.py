"""Trains GHand's base forests: a coarse one for any rotation, and a fine one for aligned patches."""

from functools import partial
from pathlib import Path

import numpy as np
from scipy.spatial.transform import Rotation

from hand_tracker._util.arrays import Array
from hand_tracker._util.compiled import kernel
from hand_tracker.forest.pose_shift import densest_pose
from hand_tracker.models.archive import save_archive
from hand_tracker.models.patch_format import BACKGROUND, DEPTH_STEP, VOTE_STEP
from hand_tracker.pose.ghand.base import BANDWIDTHS, COARSE_FILE_NAME, FINE_FILE_NAME, KIND, BaseForest
from hand_tracker.synthesis.parts import erase_forearm
from hand_tracker.training.feature_pool import mixed_features
from hand_tracker.training.grower import Growth, grow
from hand_tracker.training.palms import true_palms
from hand_tracker.training.patches import PatchSet
from hand_tracker.training.pixels import draw_pixels, points_of
from hand_tracker.training.sets import TrainingSet
from hand_tracker.training.workers import in_threads

_TREES, _MOST_PATCHES, _PIXELS_PER_PATCH = 3, 200_000, 11
_GROWTH = Growth(depth=22, least_in_leaf=50, features_per_node=140, pixels_per_node=700)
_SLEEVED = 0.2  # the share of hands that lose their forearm

_PALM, _THUMB, _FINGER, _FOREARM = range(4)
_PART_GROUPS = np.array([_PALM, _PALM, *(_THUMB,) * 3, *(_PALM, _FINGER, _FINGER, _FINGER) * 4, _FOREARM], np.uint8)


def train_coarse_base(folder: Path, data: TrainingSet) -> None:
    """From upended patches. It learns where the palm is and which way it points, and nothing of its twist or side."""
    rng = np.random.default_rng(data.seed)
    patches, is_left, sleeved = _both_sides(data.patches, np.arange(len(data.patches.images)), rng)
    upside_down = np.flatnonzero(rng.random(len(is_left)) < np.where(sleeved, 0.6, 0.1))  # no forearm to go by
    patches.images[upside_down] = patches.images[upside_down, ::-1, ::-1]
    patches.joints[upside_down, :, :2] *= -1
    frames, poses = true_palms(patches, is_left)
    roll = np.arctan2(frames[:, 1, 0], frames[:, 0, 0])
    poses[:, 3:] = Rotation.from_euler("ZY", np.c_[roll, -np.arcsin(frames[:, 2, 0].clip(-1, 1))]).as_quat()
    forest = _train(patches, poses, _sector(roll, 8), np.zeros_like(is_left), rng)
    save_archive(folder / COARSE_FILE_NAME, KIND, forest.arrays(), data.provenance | _GROWTH._asdict())


def train_fine_base(folder: Path, data: TrainingSet) -> None:
    """From aligned patches. It learns the whole palm frame, and the side."""
    rng = np.random.default_rng(data.seed)
    # Features that probe the background reveal the patch's depth origin, and the true origin reveals which face of the
    # hand shows. So the origin is moved at random, and the palm is shown no more often than the back.
    patches, is_left, _ = _both_sides(data.patches, _either_face_alike(data.patches), rng)
    for image, joints, levels in zip(patches.images, patches.joints, rng.integers(-18, 19, len(is_left)), strict=True):
        image[:] = np.r_[(np.arange(BACKGROUND) + levels).clip(0, BACKGROUND - 1), BACKGROUND][image]
        joints[:, 2] += levels * DEPTH_STEP
    frames, poses = true_palms(patches, is_left)
    twist = np.arctan2(frames[:, 0, 2], frames[:, 0, 1])
    forest = _train(patches, poses, 6 * is_left + _sector(twist, 6), is_left, rng)
    save_archive(folder / FINE_FILE_NAME, KIND, forest.arrays(), data.provenance | _GROWTH._asdict())


def _either_face_alike(patches: PatchSet) -> Array:
    """Rows that show as many palms as backs."""
    across = np.cross(patches.joints[:, 9] - patches.joints[:, 0], patches.joints[:, 5] - patches.joints[:, 17])[:, 2]
    surplus = np.flatnonzero(across > 0)[max((across < 0).sum(), 1) :]
    rows = np.setdiff1d(np.arange(len(across)), surplus)
    return np.random.default_rng(0).permutation(rows)[:_MOST_PATCHES]


def _sector(angles: Array, count: int) -> Array:
    sectors: Array = np.rint(angles * count / (2 * np.pi)).astype(int) % count
    return sectors


def _both_sides(patches: PatchSet, rows: Array, rng: np.random.Generator) -> tuple[PatchSet, Array, Array]:
    """A copy of `rows` with half the hands mirrored and some forearms erased, and which those are."""
    patches = patches.rows(rows)
    is_left, sleeved = np.arange(len(patches.images)) % 2 == 1, rng.random(len(patches.images)) < _SLEEVED
    for i in np.flatnonzero(sleeved & patches.is_hand):
        erase_forearm(patches.images[i], patches.joints[i], rng.uniform(-0.015, 0.03))
    for image in patches.images[1::2]:
        image[:] = image[:, ::-1]
    patches.joints[1::2, :, 0] *= -1
    return patches, is_left, sleeved


def _train(patches: PatchSet, poses: Array, classes: Array, is_left: Array, rng: np.random.Generator) -> BaseForest:
    """Splits part the patches' `classes`, and the parts of the hand, so that a leaf knows where on it it is."""
    tree_pixels = [draw_pixels(patches, _PIXELS_PER_PATCH, rng) for _ in range(_TREES)]
    for pixels in tree_pixels:
        labels = 1 + 4 * classes[pixels["patch"]] + _PART_GROUPS[pixels["label"]]
        pixels["label"] = labels * patches.is_hand[pixels["patch"]]
    grown = grow(patches.images, tree_pixels, mixed_features((5, 11, 20, 34), rng), _GROWTH, rng)
    leaves = grown.trees.leaf_count
    forest = BaseForest(grown.trees, np.zeros((leaves, 1 + is_left.any(), 8), np.int8), np.zeros(leaves, np.uint8))
    in_threads(partial(_fill_leaves, forest, patches, poses, is_left, grown.pixels, grown.leaf_spans), leaves)
    return forest


@kernel
def _fill_leaves(
    forest: BaseForest, patches: PatchSet, poses: Array, is_left: Array, pixels: Array, spans: Array, a: int, b: int
) -> None:
    for leaf in range(a, b):
        own = pixels[spans[leaf, 0] : spans[leaf, 1]]
        points, votes, hands = points_of(patches, own), np.ones((8, len(own)), np.float32), 0
        for side in range(forest.votes.shape[1]):
            count = 0
            for i in range(len(own)):
                patch = own[i]["patch"]
                for k in range(7):
                    votes[k, count] = poses[patch, k] - (points[i, k] if k < 3 else 0)
                count += patches.is_hand[patch] and is_left[patch] == side
            hands += count
            pose = densest_pose(votes, count, BANDWIDTHS)
            weight = round(127 * pose[7] / len(own))
            if weight >= 4:
                for k in range(7):
                    forest.votes[leaf, side, k] = min(max(round(pose[k] / (VOTE_STEP if k < 3 else 1 / 63)), -127), 127)
                forest.votes[leaf, side, 7] = weight
        forest.hand_shares[leaf] = round(255 * hands / max(len(own), 1))
