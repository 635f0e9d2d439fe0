"""GHand's second forest: an aligned patch reaches leaves that hold whole hands, and DOT chooses among them."""

import math
from pathlib import Path
from typing import NamedTuple

import numpy as np

from hand_tracker._util.arrays import Array, Scalar
from hand_tracker._util.compiled import helper, kernel
from hand_tracker._util.geometry import Vector, pose_matrix, squared_distance
from hand_tracker.anatomy.chain import ANGLE_COUNT, AVERAGE_SHAPE, LOWER_LIMITS, UPPER_LIMITS
from hand_tracker.anatomy.joints import DIGITS, JOINT_COUNT
from hand_tracker.anatomy.posture import joints_of, posture_of
from hand_tracker.forest.trees import Trees, find_leaves
from hand_tracker.models.archive import load_archive
from hand_tracker.models.patch_format import BACKGROUND, PATCH_SIDE, PIXEL_SIZE
from hand_tracker.pose.ghand.dot import BLOCKS, describe, mismatches
from hand_tracker.pose.patch import Patch

FILE_NAME, KIND = "angles.npz", "joint angles"

POSE_STEPS = np.array([*(0.001,) * 3, *(1 / 127,) * 4, 0.005, *(0.02,) * ANGLE_COUNT])
"""A pose is the palm's position and quaternion in the patch's frame, the hand's size less 1, and its angles.
These are the units of a stored one."""
SPREAD_STEP = 0.001
CENTER = np.full((1, 2), PATCH_SIDE // 2, np.uint8)
"""The one pixel that goes down the trees; its features reach across the patch."""

# The random remappings: shifts in pixels, and a turn. Drawn once, so that a frame always gives the same hand.
_DRAWN = np.random.default_rng(0).normal(0, (1.6, 1.6, 0.07), (2, 3))
REMAPS = np.array([(right, down, math.cos(turn), math.sin(turn)) for right, down, turn in (*_DRAWN, *-_DRAWN)])
SHARPNESS = 0.3
"""How much each mismatched block lowers a candidate's log weight."""
TYPICAL_ERRORS = np.array([0.012, 0.012, 0.015, 0.02, 0.026, *(0.012, 0.018, 0.024, 0.03) * 4], np.float32)
"""Of this forest's joints on generated hands, in metres."""


class AngleForest(NamedTuple):
    """Each leaf stands for the renders that reached it: their mean pose, and what their blocks show."""

    trees: Trees
    poses: Array
    """(leaves, 29) int8, in `POSE_STEPS`."""
    spreads: Array
    """(leaves, 5) uint8, in `SPREAD_STEP`: how far each digit of the renders lies from the mean pose's."""
    templates: Array
    """(leaves, 144) uint8."""

    @classmethod
    def load(cls, folder: Path) -> "AngleForest":
        """From a folder of models."""
        archive = load_archive(folder / FILE_NAME, KIND)
        trees = Trees.read(archive)
        poses = archive.array("poses", np.int8, (len(POSE_STEPS), trees.leaf_count))
        templates = archive.array("templates", np.uint8, (BLOCKS, trees.leaf_count))
        spreads = archive.array("spreads", np.uint8, (len(DIGITS), trees.leaf_count))
        return cls(trees, *(np.ascontiguousarray(columns.T) for columns in (poses, spreads, templates)))

    def arrays(self) -> dict[str, Array]:
        """What `load` reads."""
        columns = {"poses": self.poses, "spreads": self.spreads, "templates": self.templates}
        return self.trees.arrays() | {name: np.ascontiguousarray(rows.T) for name, rows in columns.items()}

    def joints(self) -> Array:
        """Every leaf's pose as joints (leaves, 21, 3), float32."""
        return _joints_of_all(self.poses)

    def best_hand(self, patch: Patch, sharpness: float = SHARPNESS) -> tuple[Array, float]:
        """The chain's joints (21, 3) in the camera frame, and how many blocks its candidates mismatch."""
        joints, misses = _blend(*match_hands(self, patch.image), sharpness)
        return patch.in_camera(nearest_chain(joints)), misses


@kernel
def match_hands(forest: AngleForest, image: Array) -> tuple[Array, Array, Array]:
    """What each remapping of a patch reaches in each tree: joints (n, 21, 3), spreads (n, 5), mismatches (n,)."""
    count = len(REMAPS) * forest.trees.tree_count
    hands, leaves, misses = np.empty((count, JOINT_COUNT, 3)), np.empty(count, np.int32), np.empty(count)
    remapped, n = np.empty_like(image), 0
    for remap in REMAPS:
        for row in range(PATCH_SIDE):
            for column in range(PATCH_SIDE):
                remapped[row, column] = remapped_level(image, (remap[0], remap[1], remap[2], remap[3]), row, column)
        descriptor = describe(remapped)
        for leaf in find_leaves(forest.trees, remapped, CENTER.copy()).ravel():
            undo_remap(pose_joints(forest.poses[leaf] * POSE_STEPS), remap, hands[n])
            leaves[n], misses[n] = leaf, mismatches(descriptor, forest.templates[leaf])
            n += 1
    return hands, forest.spreads[leaves], misses


@helper
def remapped_level(image: Array, remap: tuple[float, float, float, float], row: int, column: int) -> Scalar:
    """One pixel of a patch under one of `REMAPS`."""
    (right, down, cos, sin), middle = remap, (PATCH_SIDE - 1) / 2
    u = middle + 0.5 + right + (column - middle) * cos - (row - middle) * sin
    v = middle + 0.5 + down + (column - middle) * sin + (row - middle) * cos
    r, c = np.uint32(np.int32(v)), np.uint32(np.int32(u))
    return image[r, c] if r < PATCH_SIDE and c < PATCH_SIDE else BACKGROUND


@helper
def undo_remap(joints: Array, remap: Array, hand: Array) -> None:
    """Fill `hand` (21, 3) with joints that were found in a remapped patch, in the patch's own frame."""
    for joint in range(JOINT_COUNT):
        x, y, hand[joint, 2] = joints[joint, 0], joints[joint, 1], joints[joint, 2]
        hand[joint, 0] = remap[0] * PIXEL_SIZE + remap[2] * x - remap[3] * y
        hand[joint, 1] = remap[1] * PIXEL_SIZE + remap[3] * x + remap[2] * y


@helper
def weigh_matches(misses: Array, sharpness: float, matches: Array) -> float:
    """Fill in each candidate's weight from its mismatches, and return their weighted mean."""
    fewest, total, missed = math.inf, 0.0, 0.0
    for n in range(len(misses)):
        fewest = min(fewest, misses[n])
    for n in range(len(misses)):
        matches[n] = math.exp(sharpness * (fewest - misses[n]))
        total, missed = total + matches[n], missed + matches[n] * misses[n]
    return missed / total


@helper
def median_joint(hands: Array, spreads: Array, matches: Array, joint: int) -> Vector:
    """The candidates' weighted median of one joint; a candidate counts for a digit that its leaf is sure of."""
    median = (0.0, 0.0, 0.0)
    first, stop = ((joint - 1) // 4, (joint + 3) // 4) if joint % 4 != 1 and joint else (0, spreads.shape[1])
    for step in range(3):  # Weiszfeld's iteration, from the mean
        x = y = z = total = 0.0
        for n in range(len(matches)):
            spread, place = 0.0, (hands[n, joint, 0], hands[n, joint, 1], hands[n, joint, 2])
            for digit in range(first, stop):
                spread += max(np.float64(spreads[n, digit]), 1.0)
            away = math.sqrt(squared_distance(place, median) + 0.006**2) if step else 1.0
            weight = matches[n] / (spread * spread * away)
            x, y, z, total = x + weight * place[0], y + weight * place[1], z + weight * place[2], total + weight
        median = (x / total, y / total, z / total)
    return median


@kernel
def _blend(hands: Array, spreads: Array, misses: Array, sharpness: float) -> tuple[Array, float]:
    joints, matches = np.empty((JOINT_COUNT, 3)), np.empty(len(hands))
    missed = weigh_matches(misses, sharpness, matches)
    for joint in range(JOINT_COUNT):
        joints[joint, 0], joints[joint, 1], joints[joint, 2] = median_joint(hands, spreads, matches, joint)
    return joints, missed


@kernel
def nearest_chain(joints: Array) -> Array:
    """The joints of the average hand, of their size, that is nearest to loose joints (21, 3)."""
    size = math.sqrt(squared_distance(joints[0], joints[9]) / squared_distance(AVERAGE_SHAPE[0], AVERAGE_SHAPE[9]))
    shape = AVERAGE_SHAPE * size
    palm, angles = posture_of(shape, joints, np.ones(JOINT_COUNT), 2)
    return joints_of(shape, palm, angles)


@kernel
def _joints_of_all(poses: Array) -> Array:
    joints = np.empty((len(poses), JOINT_COUNT, 3), np.float32)
    for leaf in range(len(poses)):
        joints[leaf] = pose_joints(poses[leaf] * POSE_STEPS)
    return joints


@kernel
def pose_joints(pose: Array) -> Array:
    """The joints (21, 3) of an average hand of a pose's size, in the patch's frame."""
    angles = np.minimum(np.maximum(pose[8:], LOWER_LIMITS), UPPER_LIMITS)
    return joints_of(AVERAGE_SHAPE * (1 + pose[7]), pose_matrix(pose), angles)
