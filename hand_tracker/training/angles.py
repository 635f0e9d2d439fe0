"""Trains GHand's joint-angle forest and its templates."""

import math
from functools import partial
from pathlib import Path

import numpy as np

from hand_tracker._util.arrays import Array
from hand_tracker._util.compiled import helper, kernel
from hand_tracker._util.geometry import squared_distance
from hand_tracker.anatomy.chain import AVERAGE_SHAPE
from hand_tracker.anatomy.joints import (
    DIGIT_BASES,
    DIGITS,
    INDEX_MCP,
    JOINTS_PER_DIGIT,
    LITTLE_MCP,
    WRIST,
    bone_lengths,
)
from hand_tracker.models.archive import save_archive
from hand_tracker.pose.ghand.angles import CENTER, FILE_NAME, KIND, POSE_STEPS, SPREAD_STEP, AngleForest, pose_joints
from hand_tracker.pose.ghand.dot import BLOCKS, describe
from hand_tracker.training.feature_pool import mixed_features
from hand_tracker.training.grower import Growth, grow
from hand_tracker.training.palms import true_palms
from hand_tracker.training.patches import PatchSet
from hand_tracker.training.pixels import PIXEL
from hand_tracker.training.sets import TrainingSet
from hand_tracker.training.workers import in_threads

_TREES = 10  # Each learns the palm and one digit, so that its leaves are dense in a space of few dimensions.
_PALM_JOINTS = (WRIST, INDEX_MCP, LITTLE_MCP)
_MOVING_JOINTS = JOINTS_PER_DIGIT - 1  # Of one digit: all but its base.
_GROWTH = Growth(depth=24, least_in_leaf=30, features_per_node=300, pixels_per_node=400)
_WINDOWS_PIXELS = (14, 22, 30, 38)  # How far the features' offsets may reach.
_TEMPLATE_SHARE = 0.2  # A leaf's template allows each bit that at least this share of its renders show.
_MOST_RENDERS_PER_LEAF = 100  # A leaf's pose, spreads and template come from at most this many of its renders.

# Where the palm's quaternion lies in a pose; `POSE_STEPS` describes the rest.
_QUATERNION_START = 3
_QUATERNION_STOP = 7

# Cosines of half the angle between two palms.
_NEIGHBOR_COSINE = 0.95  # 36 degrees. The palm with most neighbours this near is a leaf's dominant one.
_INLIER_COSINE = 0.87  # 59 degrees. Poses this near to the dominant palm are averaged.


def train_angles(folder: Path, data: TrainingSet) -> None:
    """Trains the forest on aligned patches, and writes it into `folder`."""
    rng = np.random.default_rng(data.seed)
    patches = data.patches
    tree_pixels = [_center_pixels(patches)] * _TREES
    targets = np.array([_tree_targets(patches, tree) for tree in range(_TREES)])
    features = mixed_features(_WINDOWS_PIXELS, rng)
    grown = grow(patches.images, tree_pixels, features, _GROWTH, rng, targets)

    poses = _true_poses(patches)
    descriptors = np.concatenate(in_threads(lambda start, stop: _describe_all(patches.images[start:stop]), len(poses)))
    leaf_count = grown.trees.leaf_count
    forest = AngleForest(
        grown.trees,
        poses=np.zeros((leaf_count, len(POSE_STEPS)), np.int8),
        spreads=np.zeros((leaf_count, len(DIGITS)), np.uint8),
        templates=np.zeros((leaf_count, BLOCKS), np.uint8),
    )
    patch_numbers = np.ascontiguousarray(grown.pixels["patch"])
    fill = partial(_fill_leaves, forest, poses, patches.joints, descriptors, patch_numbers, grown.leaf_spans)
    in_threads(fill, leaf_count)
    save_archive(folder / FILE_NAME, KIND, forest.arrays(), data.provenance | _GROWTH._asdict())


def _center_pixels(patches: PatchSet) -> Array:
    """Returns one training pixel for each patch of a hand: its centre."""
    row, column = CENTER[0]
    pixels = np.zeros(patches.is_hand.sum(), PIXEL)
    pixels["patch"] = np.flatnonzero(patches.is_hand)
    pixels["row"] = row
    pixels["column"] = column
    return pixels


def _tree_targets(patches: PatchSet, tree: int) -> Array:
    """Returns what a tree learns, (patches, 18) in metres: the joints of the palm and of one digit."""
    base = DIGIT_BASES[tree % len(DIGITS)]
    learned = [*_PALM_JOINTS, *range(base + 1, base + JOINTS_PER_DIGIT)]
    return patches.joints[:, learned].reshape(len(patches.joints), -1)


def _true_poses(patches: PatchSet) -> Array:
    """Returns each patch's pose (patches, 29), in the order of `POSE_STEPS`."""
    sizes = bone_lengths(patches.joints).sum(axis=1) / bone_lengths(AVERAGE_SHAPE).sum()
    _, palms = true_palms(patches, is_left=np.zeros(len(sizes), bool))
    poses: Array = np.c_[palms, sizes - 1, patches.angles].astype(float)
    return poses


@kernel
def _describe_all(images: Array) -> Array:
    """Returns the DOT descriptors (n, `BLOCKS`) of patches (n, 96, 96)."""
    descriptors = np.empty((len(images), BLOCKS), np.uint8)
    for i in range(len(images)):
        for block, byte in enumerate(describe(images[i])):
            descriptors[i, block] = byte
    return descriptors


@kernel
def _fill_leaves(
    forest: AngleForest,
    poses: Array,
    joints: Array,
    descriptors: Array,
    patch_numbers: Array,
    spans: Array,
    start: int,
    stop: int,
) -> None:
    """Writes the pose, spreads and template of the leaves from `start` to `stop` into `forest`.

    `poses`, `joints` and `descriptors` have a row for each patch. `spans` (leaves, 2) says which part of
    `patch_numbers` reached each leaf.
    """
    for leaf in range(start, stop):
        members = patch_numbers[spans[leaf, 0] : spans[leaf, 1]][:_MOST_RENDERS_PER_LEAF]
        pose = _dominant_pose(poses[members])
        mean_joints = pose_joints(pose)
        for digit in range(len(DIGITS)):
            spread = _digit_spread(joints, members, mean_joints, digit)
            forest.spreads[leaf, digit] = min(math.ceil(spread / SPREAD_STEP), 255)
        for k in range(len(pose)):
            forest.poses[leaf, k] = min(max(round(pose[k] / POSE_STEPS[k]), -127), 127)
        for block in range(BLOCKS):
            forest.templates[leaf, block] = _template_byte(descriptors, members, block)


@helper
def _digit_spread(joints: Array, members: Array, mean_joints: Array, digit: int) -> float:
    """Returns the mean distance, in metres, of a digit's moving joints in the patches `members` from `mean_joints`."""
    base = DIGIT_BASES[digit]
    spread = 0.0
    for member in members:
        for joint in range(base + 1, base + JOINTS_PER_DIGIT):
            distance = math.sqrt(squared_distance(joints[member, joint], mean_joints[joint]))
            spread += distance / (_MOVING_JOINTS * len(members))
    return spread


@helper
def _template_byte(descriptors: Array, members: Array, block: int) -> int:
    """Returns the bits of one block that enough of the patches `members` show."""
    byte = 0
    for bit in range(8):
        seen = 0
        for member in members:
            seen += (descriptors[member, block] >> bit) & 1
        if seen >= _TEMPLATE_SHARE * len(members):
            byte |= 1 << bit
    return byte


@kernel
def _dominant_pose(poses: Array) -> Array:
    """Returns the mean (29,) of those poses (n, 29) whose palms are turned about as most of them are."""
    quaternions = np.ascontiguousarray(poses[:, _QUATERNION_START:_QUATERNION_STOP])
    all_cosines = quaternions @ quaternions.T
    neighbor_counts = (np.abs(all_cosines) > _NEIGHBOR_COSINE).sum(axis=1)
    cosines = all_cosines[neighbor_counts.argmax()]
    inliers = np.flatnonzero(np.abs(cosines) > _INLIER_COSINE)
    total = np.zeros(poses.shape[1])
    for i in inliers:
        for k in range(len(total)):
            if _QUATERNION_START <= k < _QUATERNION_STOP and cosines[i] < 0:
                total[k] -= poses[i, k]  # q and -q are one rotation, and must not cancel.
            else:
                total[k] += poses[i, k]
    return total / len(inliers)
