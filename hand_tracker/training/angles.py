"""Trains GHand's joint-angle forest and its templates."""

import math
from functools import partial
from pathlib import Path

import numpy as np

from hand_tracker._util.arrays import Array
from hand_tracker._util.compiled import kernel
from hand_tracker._util.geometry import squared_distance
from hand_tracker.anatomy.chain import AVERAGE_SHAPE
from hand_tracker.anatomy.joints import DIGITS, bone_lengths
from hand_tracker.models.archive import save_archive
from hand_tracker.pose.ghand.angles import CENTER, FILE_NAME, KIND, POSE_STEPS, SPREAD_STEP, AngleForest, pose_joints
from hand_tracker.pose.ghand.dot import BLOCKS, describe
from hand_tracker.training.feature_pool import mixed_features
from hand_tracker.training.grower import Growth, grow
from hand_tracker.training.palms import true_palms
from hand_tracker.training.pixels import PIXEL
from hand_tracker.training.sets import TrainingSet
from hand_tracker.training.workers import in_threads

_TREES = 10  # each learns the palm and one digit, so that its leaves are dense in a space of few dimensions
_PALM_JOINTS = (0, 5, 17)
_GROWTH = Growth(depth=24, least_in_leaf=30, features_per_node=300, pixels_per_node=400)
_USUAL = 0.2  # a template allows what this share of its renders show
_MOST_BLENDED = 100


def train_angles(folder: Path, data: TrainingSet) -> None:
    """From aligned patches."""
    rng, patches = np.random.default_rng(data.seed), data.patches
    pixels = np.zeros(patches.is_hand.sum(), PIXEL)
    pixels["patch"], (pixels["row"], pixels["column"]) = np.flatnonzero(patches.is_hand), CENTER[0]
    learned = [[*_PALM_JOINTS, *range(2 + 4 * (tree % 5), 5 + 4 * (tree % 5))] for tree in range(_TREES)]
    targets = np.array([patches.joints[:, joints].reshape(len(patches.joints), -1) for joints in learned])
    grown = grow(patches.images, [pixels] * _TREES, mixed_features((14, 22, 30, 38), rng), _GROWTH, rng, targets)

    sizes = bone_lengths(patches.joints).sum(axis=1) / bone_lengths(AVERAGE_SHAPE).sum()
    poses = np.c_[true_palms(patches, np.zeros(len(sizes), bool))[1], sizes - 1, patches.angles].astype(float)
    descriptors = np.concatenate(in_threads(lambda a, b: _describe_all(patches.images[a:b]), len(sizes)))
    leaves = grown.trees.leaf_count
    forest = AngleForest(
        grown.trees,
        np.zeros((leaves, len(POSE_STEPS)), np.int8),
        *(np.zeros((leaves, n), np.uint8) for n in (len(DIGITS), BLOCKS)),
    )
    members = np.ascontiguousarray(grown.pixels["patch"])
    in_threads(partial(_fill_leaves, forest, poses, patches.joints, descriptors, members, grown.leaf_spans), leaves)
    save_archive(folder / FILE_NAME, KIND, forest.arrays(), data.provenance | _GROWTH._asdict())


@kernel
def _describe_all(images: Array) -> Array:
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
    members: Array,
    spans: Array,
    first: int,
    last: int,
) -> None:
    for leaf in range(first, last):
        own = members[spans[leaf, 0] : spans[leaf, 1]][:_MOST_BLENDED]
        pose = _usual_pose(poses[own])
        mean_joints = pose_joints(pose)
        for digit in range(len(DIGITS)):
            spread = 0.0
            for member in own:
                for joint in range(4 * digit + 2, 4 * digit + 5):
                    spread += math.sqrt(squared_distance(joints[member, joint], mean_joints[joint])) / (3 * len(own))
            forest.spreads[leaf, digit] = min(math.ceil(spread / SPREAD_STEP), 255)
        for k in range(len(pose)):
            forest.poses[leaf, k] = min(max(round(pose[k] / POSE_STEPS[k]), -127), 127)
        for block in range(BLOCKS):
            for bit in range(8):
                seen = 0
                for member in own:
                    seen += (descriptors[member, block] >> bit) & 1
                forest.templates[leaf, block] |= (seen >= _USUAL * len(own)) << bit


@kernel
def _usual_pose(poses: Array) -> Array:
    """The mean of the poses whose palms are turned about as most of them are."""
    quaternions = np.ascontiguousarray(poses[:, 3:7])
    alignments = quaternions @ quaternions.T  # cosines of half the angles between the palms
    alignments = alignments[(np.abs(alignments) > 0.95).sum(axis=1).argmax()]
    mean, count = np.zeros(poses.shape[1]), 0
    for i in np.flatnonzero(np.abs(alignments) > 0.87):
        count += 1
        for k in range(len(mean)):
            mean[k] += poses[i, k] * (-1 if 3 <= k < 7 and alignments[i] < 0 else 1)
    return mean / count
