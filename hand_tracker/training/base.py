"""Trains GHand's base forests: a coarse one for any rotation, and a fine one for aligned patches."""

from functools import partial
from pathlib import Path

import numpy as np
from scipy.spatial.transform import Rotation

from hand_tracker._util.arrays import Array
from hand_tracker._util.compiled import helper, kernel
from hand_tracker.anatomy.joints import INDEX_MCP, LITTLE_MCP, MIDDLE_MCP, WRIST
from hand_tracker.forest.pose_shift import DENSITY, VOTE_SIZE, WEIGHT, densest_pose
from hand_tracker.models.archive import save_archive
from hand_tracker.models.patch_format import BACKGROUND, DEPTH_STEP, VOTE_STEP
from hand_tracker.pose.ghand.base import BANDWIDTHS, COARSE_FILE_NAME, FINE_FILE_NAME, KIND, BaseForest
from hand_tracker.training.feature_pool import mixed_features
from hand_tracker.training.grower import Growth, grow
from hand_tracker.training.palms import true_palms
from hand_tracker.training.patches import PatchSet, add_sleeve
from hand_tracker.training.pixels import draw_pixels, points_of
from hand_tracker.training.sets import TrainingSet
from hand_tracker.training.workers import in_threads

_TREES = 3
_MOST_FINE_PATCHES = 200_000  # The fine forest learns from at most this many.
_PIXELS_PER_PATCH = 11  # Drawn for each tree.
_GROWTH = Growth(depth=22, least_in_leaf=50, features_per_node=140, pixels_per_node=700)
_WINDOWS_PIXELS = (5, 11, 20, 34)  # How far the features' offsets may reach.

_SLEEVED_SHARE = 0.2  # Of the hands: these lose their forearm.
_UPSIDE_DOWN_SHARE = 0.1  # Of the coarse forest's patches that keep their forearm.
_SLEEVED_UPSIDE_DOWN_SHARE = 0.6  # Higher, since upending a patch goes by the forearm.
_MOST_DEPTH_SHIFT_LEVELS = 18  # How far the depth origin of the fine forest's patches is moved, either way.

_ROLL_SECTORS = 8  # The coarse forest's classes: the direction in the image in which the hand points.
_TWIST_SECTORS = 6  # The fine forest's classes, for each side: the hand's turn about that direction.

# The groups of hand parts that the splits tell apart.
_PALM = 0
_THUMB = 1
_FINGER = 2
_FOREARM = 3
_GROUP_COUNT = 4
_THUMB_GROUPS = (_PALM, _THUMB, _THUMB, _THUMB)
_FINGER_GROUPS = (_PALM, _FINGER, _FINGER, _FINGER)
_GROUP_OF_PART = np.array([_PALM, *_THUMB_GROUPS, *_FINGER_GROUPS * 4, _FOREARM], np.uint8)
"""For each label of `part_labels`: the wrist, the thumb's joints, the four fingers' joints, and `NOT_HAND`."""
_CLUTTER_LABEL = 0

# A vote holds a position (3), a quaternion (4) and a weight.
_POSITION_SIZE = 3
_POSE_SIZE = 7
_QUATERNION_STEP = 1 / 63  # The unit of a stored quaternion.
_LEAST_WEIGHT = 4  # Out of 127. A lighter vote is not stored.


def train_coarse_base(folder: Path, data: TrainingSet) -> None:
    """Trains the coarse forest on principal-axis patches, and writes it into `folder`.

    It learns where the palm is and which way it points, and nothing of its twist or side.
    """
    rng = np.random.default_rng(data.seed)
    all_rows = np.arange(len(data.patches.images))
    patches, is_left, is_sleeved = _augmented(data.patches, all_rows, rng)
    upside_down_chances = np.where(is_sleeved, _SLEEVED_UPSIDE_DOWN_SHARE, _UPSIDE_DOWN_SHARE)
    upside_down = np.flatnonzero(rng.random(len(is_left)) < upside_down_chances)
    patches.images[upside_down] = patches.images[upside_down, ::-1, ::-1]
    patches.joints[upside_down, :, :2] *= -1

    frames, poses = true_palms(patches, is_left)
    forward = frames[:, :3, 0]
    roll = np.arctan2(forward[:, 1], forward[:, 0])
    tilt = -np.arcsin(forward[:, 2].clip(-1, 1))
    poses[:, _POSITION_SIZE:] = Rotation.from_euler("ZY", np.c_[roll, tilt]).as_quat()
    forest = _train(patches, poses, _sector(roll, _ROLL_SECTORS), np.zeros_like(is_left), rng)
    save_archive(folder / COARSE_FILE_NAME, KIND, forest.arrays(), data.provenance | _GROWTH._asdict())


def train_fine_base(folder: Path, data: TrainingSet) -> None:
    """Trains the fine forest on aligned patches, and writes it into `folder`.

    It learns the whole palm frame, for each side.
    """
    rng = np.random.default_rng(data.seed)
    # Features that probe the background reveal the patch's depth origin, and the true origin reveals which face of the
    # hand shows. So the origin is moved at random, and the palm is shown no more often than the back.
    patches, is_left, _ = _augmented(data.patches, _balanced_rows(data.patches), rng)
    _shift_depths(patches, rng)

    frames, poses = true_palms(patches, is_left)
    twist = np.arctan2(frames[:, 0, 2], frames[:, 0, 1])
    classes = _sector(twist, _TWIST_SECTORS)
    classes[is_left] += _TWIST_SECTORS
    forest = _train(patches, poses, classes, is_left, rng)
    save_archive(folder / FINE_FILE_NAME, KIND, forest.arrays(), data.provenance | _GROWTH._asdict())


def _balanced_rows(patches: PatchSet) -> Array:
    """Returns shuffled rows that show no more palms than backs."""
    along = patches.joints[:, MIDDLE_MCP] - patches.joints[:, WRIST]
    across = patches.joints[:, INDEX_MCP] - patches.joints[:, LITTLE_MCP]
    normal_z = np.cross(along, across)[:, 2]
    palm_rows = np.flatnonzero(normal_z > 0)
    back_count = (normal_z < 0).sum()
    surplus = palm_rows[max(back_count, 1) :]
    rows = np.setdiff1d(np.arange(len(normal_z)), surplus)
    return np.random.default_rng(0).permutation(rows)[:_MOST_FINE_PATCHES]


def _shift_depths(patches: PatchSet, rng: np.random.Generator) -> None:
    """Moves each patch and its joints nearer or farther at random, in place."""
    shifts = rng.integers(-_MOST_DEPTH_SHIFT_LEVELS, _MOST_DEPTH_SHIFT_LEVELS + 1, len(patches.images))
    for image, joints, shift in zip(patches.images, patches.joints, shifts, strict=True):
        foreground_levels = (np.arange(BACKGROUND) + shift).clip(0, BACKGROUND - 1)
        lookup_table = np.r_[foreground_levels, BACKGROUND]
        image[:] = lookup_table[image]
        joints[:, 2] += shift * DEPTH_STEP


def _sector(angles: Array, count: int) -> Array:
    """Returns which of `count` equal sectors of the circle holds each angle, given in radians."""
    sectors: Array = np.rint(angles * count / (2 * np.pi)).astype(int) % count
    return sectors


def _augmented(patches: PatchSet, rows: Array, rng: np.random.Generator) -> tuple[PatchSet, Array, Array]:
    """Copies `rows`, mirrors every second hand and erases some forearms. Returns the copy, and masks of those two."""
    patches = patches.rows(rows)
    count = len(patches.images)
    is_left = np.arange(count) % 2 == 1
    is_sleeved = rng.random(count) < _SLEEVED_SHARE
    for i in np.flatnonzero(is_sleeved & patches.is_hand):
        add_sleeve(patches.images[i], patches.joints[i], rng)
    for i in np.flatnonzero(is_left):
        patches.images[i] = patches.images[i, :, ::-1]
    patches.joints[is_left, :, 0] *= -1
    return patches, is_left, is_sleeved


def _train(patches: PatchSet, poses: Array, classes: Array, is_left: Array, rng: np.random.Generator) -> BaseForest:
    """Grows a forest that votes for the palms' `poses` (patches, 7).

    Its splits separate both the patches' `classes` and the parts of the hand, so that the pixels in a leaf have about
    the same offset to the palm.
    """
    tree_pixels = [draw_pixels(patches, _PIXELS_PER_PATCH, rng) for _ in range(_TREES)]
    for pixels in tree_pixels:
        hand_labels = 1 + _GROUP_COUNT * classes[pixels["patch"]] + _GROUP_OF_PART[pixels["label"]]
        pixels["label"] = np.where(patches.is_hand[pixels["patch"]], hand_labels, _CLUTTER_LABEL)
    features = mixed_features(_WINDOWS_PIXELS, rng)
    grown = grow(patches.images, tree_pixels, features, _GROWTH, rng)

    leaf_count = grown.trees.leaf_count
    side_count = 2 if is_left.any() else 1
    forest = BaseForest(grown.trees, votes=np.zeros((leaf_count, side_count, VOTE_SIZE), np.int8))
    in_threads(partial(_fill_leaves, forest, patches, poses, is_left, grown.pixels, grown.leaf_spans), leaf_count)
    return forest


@kernel
def _fill_leaves(
    forest: BaseForest,
    patches: PatchSet,
    poses: Array,
    is_left: Array,
    pixels: Array,
    spans: Array,
    start: int,
    stop: int,
) -> None:
    """Writes the votes of the leaves from `start` to `stop` into `forest`.

    A leaf's vote for a side is the densest of its pixels' votes. `spans` (leaves, 2) says which `pixels` reached it.
    """
    for leaf in range(start, stop):
        members = pixels[spans[leaf, 0] : spans[leaf, 1]]
        points = points_of(patches, members)
        votes = np.ones((VOTE_SIZE, len(members)), np.float32)
        for side in range(forest.votes.shape[1]):  # Right, then left.
            count = 0
            for i in range(len(members)):
                patch = members[i]["patch"]
                if patches.is_hand[patch] and is_left[patch] == side:
                    for k in range(_POSITION_SIZE):
                        votes[k, count] = poses[patch, k] - points[i, k]
                    for k in range(_POSITION_SIZE, _POSE_SIZE):
                        votes[k, count] = poses[patch, k]
                    count += 1
            mode = densest_pose(votes, count, BANDWIDTHS)
            weight = round(127 * mode[DENSITY] / len(members))
            if weight >= _LEAST_WEIGHT:
                _store_vote(mode, weight, forest.votes[leaf, side])


@helper
def _store_vote(pose: Array, weight: int, stored: Array) -> None:
    """Rounds an offset in metres and a quaternion into `stored`, (8,) int8, and adds the weight."""
    for k in range(_POSE_SIZE):
        step = VOTE_STEP if k < _POSITION_SIZE else _QUATERNION_STEP
        stored[k] = min(max(round(pose[k] / step), -127), 127)
    stored[WEIGHT] = weight
