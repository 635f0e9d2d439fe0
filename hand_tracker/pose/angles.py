"""GHand's second forest: an aligned patch reaches leaves that hold whole hands, and DOT chooses among them."""

import math
from pathlib import Path
from typing import NamedTuple

import numpy as np

from hand_tracker.anatomy.chain import ANGLE_COUNT, AVERAGE_SHAPE, LOWER_LIMITS, UPPER_LIMITS
from hand_tracker.anatomy.joints import DIGITS, JOINT_COUNT
from hand_tracker.anatomy.posture import joints_of, posture_of
from hand_tracker.arrays import Array
from hand_tracker.compiled import kernel
from hand_tracker.forest.features import BACKGROUND, PATCH_SIDE, PIXEL_SIZE
from hand_tracker.forest.trees import Trees, find_leaves
from hand_tracker.geometry import pose_matrix, squared_distance
from hand_tracker.models.archive import load_archive
from hand_tracker.pose.dot import BLOCKS, describe, mismatches
from hand_tracker.pose.patch import Patch

FILE_NAME, KIND = "angles.npz", "joint angles"

POSE_STEPS = np.array([*(0.001,) * 3, *(1 / 127,) * 4, 0.005, *(0.02,) * ANGLE_COUNT])
"""A pose is the palm's position and quaternion in the patch's frame, the hand's size less 1, and its angles.
These are the units of a stored one."""
SPREAD_STEP = 0.001
CENTER = np.full((1, 2), PATCH_SIDE // 2, np.uint8)
"""The one pixel that goes down the trees; its features reach across the patch."""

# The random remappings: shifts in pixels, and a turn. Drawn once, so that a frame always gives the same hand.
_REMAPS = np.random.default_rng(0).normal(0, (1.6, 1.6, 0.07), (2, 3))
_REMAPS = np.vstack([_REMAPS, -_REMAPS])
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

    def best_hand(self, patch: Patch, sharpness: float = SHARPNESS) -> tuple[Array, float]:
        """The chain's joints (21, 3) in the camera frame, and how many blocks its candidates mismatch."""
        hands, spreads, misses = match_hands(self, patch.image)
        matches = np.exp(sharpness * (misses.min() - misses))
        return patch.in_camera(_blend(hands, spreads, matches)), float(matches @ misses / matches.sum())


@kernel
def match_hands(forest: AngleForest, image: Array) -> tuple[Array, Array, Array]:
    """What each remapping of a patch reaches in each tree: joints (n, 21, 3), spreads (n, 5), mismatches (n,)."""
    count = len(_REMAPS) * forest.trees.tree_count
    hands, spreads, misses = np.empty((count, JOINT_COUNT, 3)), np.empty((count, len(DIGITS))), np.empty(count)
    n = 0
    for r in range(len(_REMAPS)):
        right, down, turn = _REMAPS[r, 0], _REMAPS[r, 1], _REMAPS[r, 2]
        remapped, cos, sin = _remap(image, right, down, turn), math.cos(turn), math.sin(turn)
        descriptor = describe(remapped)
        for leaf in find_leaves(forest.trees, remapped, CENTER.copy()).ravel():
            joints = pose_joints(forest.poses[leaf] * POSE_STEPS)
            for joint in range(JOINT_COUNT):
                x, y, hands[n, joint, 2] = joints[joint, 0], joints[joint, 1], joints[joint, 2]
                hands[n, joint, 0] = right * PIXEL_SIZE + cos * x - sin * y
                hands[n, joint, 1] = down * PIXEL_SIZE + sin * x + cos * y
            for digit in range(len(DIGITS)):
                spreads[n, digit] = max(forest.spreads[leaf, digit], 1) * SPREAD_STEP
            misses[n] = mismatches(descriptor, forest.templates[leaf])
            n += 1
    return hands, spreads, misses


@kernel
def _blend(hands: Array, spreads: Array, matches: Array) -> Array:
    """The chain nearest to each digit's weighted median; a candidate counts for a digit that its leaf is sure of."""
    joints, weights = np.zeros((JOINT_COUNT, 3)), np.empty(len(hands))
    for joint in range(JOINT_COUNT):
        for step in range(3):  # Weiszfeld's iteration, from the mean
            for n in range(len(hands)):
                spread = spreads[n, (joint - 1) // 4] if joint % 4 != 1 and joint else spreads[n].sum()
                away = math.sqrt(squared_distance(hands[n, joint], joints[joint]) + 0.006**2) if step else 1.0
                weights[n] = matches[n] / (spread**2 * away)
            for k in range(3):
                joints[joint, k] = (weights * hands[:, joint, k]).sum() / weights.sum()
    size = math.sqrt(squared_distance(joints[0], joints[9]) / squared_distance(AVERAGE_SHAPE[0], AVERAGE_SHAPE[9]))
    shape = AVERAGE_SHAPE * size
    palm, angles = posture_of(shape, joints, np.ones(JOINT_COUNT), 2)
    return joints_of(shape, palm, angles)


@kernel
def pose_joints(pose: Array) -> Array:
    """The joints (21, 3) of an average hand of a pose's size, in the patch's frame."""
    angles = np.minimum(np.maximum(pose[8:], LOWER_LIMITS), UPPER_LIMITS)
    return joints_of(AVERAGE_SHAPE * (1 + pose[7]), pose_matrix(pose), angles)


@kernel
def _remap(image: Array, right: float, down: float, turn: float) -> Array:
    remapped, middle = np.full_like(image, BACKGROUND), (PATCH_SIDE - 1) / 2
    cos, sin = math.cos(turn), math.sin(turn)
    for row in range(PATCH_SIDE):
        u, v = middle + 0.5 + right - middle * cos - (row - middle) * sin, middle + 0.5 + down - middle * sin
        v += (row - middle) * cos
        for column in range(PATCH_SIDE):
            r, c = np.uint32(np.int32(v + column * sin)), np.uint32(np.int32(u + column * cos))
            if r < PATCH_SIDE and c < PATCH_SIDE:
                remapped[row, column] = image[r, c]
    return remapped
