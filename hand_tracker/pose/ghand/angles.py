"""GHand's second forest: an aligned patch reaches leaves that hold whole hands, and DOT chooses among them."""

import math
from pathlib import Path
from typing import NamedTuple

import numpy as np

from hand_tracker._util.arrays import Array, Scalar
from hand_tracker._util.compiled import helper, kernel
from hand_tracker._util.geometry import Vector, pose_matrix, squared_distance
from hand_tracker.anatomy.chain import ANGLE_COUNT, AVERAGE_SHAPE, LOWER_LIMITS, UPPER_LIMITS, digit_of, is_digit_base
from hand_tracker.anatomy.joints import DIGITS, JOINT_COUNT, MIDDLE_MCP, WRIST
from hand_tracker.anatomy.posture import joints_of, posture_of
from hand_tracker.forest.trees import Trees, find_leaves
from hand_tracker.models.archive import load_archive
from hand_tracker.models.patch_format import BACKGROUND, PATCH_SIDE, PIXEL_SIZE
from hand_tracker.pose.ghand.dot import BLOCKS, describe, mismatches
from hand_tracker.pose.patch import Patch

FILE_NAME = "angles.npz"
KIND = "joint angles"

POSE_STEPS = np.concatenate(
    [
        np.full(3, 0.001),  # The palm's position in the patch's frame, in metres.
        np.full(4, 1 / 127),  # The palm's quaternion.
        [0.005],  # The hand's size relative to the average hand, less 1.
        np.full(ANGLE_COUNT, 0.02),  # The angles, in radians.
    ]
)
"""The unit of each number in a stored pose."""
_SIZE_INDEX = 7
_FIRST_ANGLE_INDEX = 8

SPREAD_STEP = 0.001
"""Metres for each unit of a stored spread."""
CENTER = np.full((1, 2), PATCH_SIDE // 2, np.uint8)
"""The one pixel that goes down the trees; its features reach across the patch."""

_REMAP_SHIFT_PX = 1.6  # The standard deviation of a remapping's shift, along each axis.
_REMAP_TURN_RAD = 0.07  # The standard deviation of its turn.


def _draw_remaps() -> Array:
    """Draws two random remappings and adds their opposites. The seed is fixed, so a frame always gives one hand."""
    deviations = (_REMAP_SHIFT_PX, _REMAP_SHIFT_PX, _REMAP_TURN_RAD)
    drawn = np.random.default_rng(0).normal(0, deviations, (2, 3))
    with_opposites = np.vstack([drawn, -drawn])
    return np.array([(right, down, math.cos(turn), math.sin(turn)) for right, down, turn in with_opposites])


REMAPS = _draw_remaps()
"""(4, 4): each remapping's shift to the right and down in pixels, and the cosine and sine of its turn."""
SHARPNESS = 0.3
"""How much each mismatched block lowers a candidate's log weight."""

_WRIST_ERROR_M = 0.012
_THUMB_ERRORS_M = (0.012, 0.015, 0.02, 0.026)
_FINGER_ERRORS_M = (0.012, 0.018, 0.024, 0.03)
TYPICAL_ERRORS = np.array([_WRIST_ERROR_M, *_THUMB_ERRORS_M, *_FINGER_ERRORS_M * 4], np.float32)
"""The typical error (21,) of each of this forest's joints on generated hands, in metres."""

_MEDIAN_STEPS = 3  # Of Weiszfeld's iteration. The first step gives the mean.
_MEDIAN_SMOOTHING_M2 = 0.006**2  # Added to squared distances, so that a candidate at the median has a finite weight.
_CHAIN_FIT_STEPS = 2  # Of Gauss-Newton, in `nearest_chain`.


class AngleForest(NamedTuple):
    """A forest whose leaves each stand for the renders that reached them, by their mean pose and a template."""

    trees: Trees
    poses: Array
    """(leaves, 29) int8, in `POSE_STEPS`."""
    spreads: Array
    """(leaves, 5) uint8, in `SPREAD_STEP`: how far each digit of the renders lies from the mean pose's."""
    templates: Array
    """(leaves, 144) uint8: the DOT template of what the renders' blocks show."""

    @classmethod
    def load(cls, folder: Path) -> "AngleForest":
        """Reads the forest from a folder of models."""
        archive = load_archive(folder / FILE_NAME, KIND)
        trees = Trees.read(archive)
        poses = archive.array("poses", np.int8, (len(POSE_STEPS), trees.leaf_count))
        templates = archive.array("templates", np.uint8, (BLOCKS, trees.leaf_count))
        spreads = archive.array("spreads", np.uint8, (len(DIGITS), trees.leaf_count))
        return cls(
            trees,
            poses=np.ascontiguousarray(poses.T),
            spreads=np.ascontiguousarray(spreads.T),
            templates=np.ascontiguousarray(templates.T),
        )

    def arrays(self) -> dict[str, Array]:
        """Returns the arrays to store in a model file, which `load` reads back."""
        return self.trees.arrays() | {
            "poses": np.ascontiguousarray(self.poses.T),
            "spreads": np.ascontiguousarray(self.spreads.T),
            "templates": np.ascontiguousarray(self.templates.T),
        }

    def joints(self) -> Array:
        """Returns every leaf's pose as float32 joints (leaves, 21, 3)."""
        return _joints_of_all(self.poses)

    def best_hand(self, patch: Patch, sharpness: float = SHARPNESS) -> Array:
        """Returns the chain's joints (21, 3) in the camera frame."""
        hands, spreads, misses = match_hands(self, patch.image)
        return patch.in_camera(nearest_chain(_blend(hands, spreads, misses, sharpness)))


@kernel
def match_hands(forest: AngleForest, image: Array) -> tuple[Array, Array, Array]:
    """Finds a candidate hand for each remapping of a patch in each tree.

    Returns their joints (n, 21, 3) in the patch's frame, their spreads (n, 5), and their mismatched blocks (n,).
    """
    count = len(REMAPS) * forest.trees.tree_count
    hands = np.empty((count, JOINT_COUNT, 3))
    leaves = np.empty(count, np.int32)
    misses = np.empty(count)
    remapped = np.empty_like(image)
    n = 0
    for remap in REMAPS:
        for row in range(PATCH_SIDE):
            for column in range(PATCH_SIDE):
                remapped[row, column] = remapped_level(image, (remap[0], remap[1], remap[2], remap[3]), row, column)
        descriptor = describe(remapped)
        for leaf in find_leaves(forest.trees, remapped, CENTER.copy()).ravel():
            joints = pose_joints(forest.poses[leaf] * POSE_STEPS)
            undo_remap(joints, remap, hands[n])
            leaves[n] = leaf
            misses[n] = mismatches(descriptor, forest.templates[leaf])
            n += 1
    return hands, forest.spreads[leaves], misses


@helper
def remapped_level(image: Array, remap: tuple[float, float, float, float], row: int, column: int) -> Scalar:
    """Returns the grey level of one pixel of a patch under one of `REMAPS`."""
    right, down, cos, sin = remap
    middle = (PATCH_SIDE - 1) / 2
    u = middle + 0.5 + right + (column - middle) * cos - (row - middle) * sin
    v = middle + 0.5 + down + (column - middle) * sin + (row - middle) * cos
    # Unsigned, so that one comparison covers both ends.
    source_row = np.uint32(np.int32(v))
    source_column = np.uint32(np.int32(u))
    if source_row < PATCH_SIDE and source_column < PATCH_SIDE:
        return image[source_row, source_column]
    return BACKGROUND


@helper
def undo_remap(joints: Array, remap: Array, hand: Array) -> None:
    """Fills `hand` (21, 3) with joints that were found in a remapped patch, moved to the patch's own frame."""
    right = remap[0]
    down = remap[1]
    cos = remap[2]
    sin = remap[3]
    for joint in range(JOINT_COUNT):
        x, y, z = joints[joint, 0], joints[joint, 1], joints[joint, 2]
        hand[joint, 0] = right * PIXEL_SIZE + cos * x - sin * y
        hand[joint, 1] = down * PIXEL_SIZE + sin * x + cos * y
        hand[joint, 2] = z


@helper
def weigh_matches(misses: Array, sharpness: float, weights: Array) -> None:
    """Fills the candidates' `weights` (n,) from their `misses` (n,)."""
    fewest = math.inf
    for n in range(len(misses)):
        fewest = min(fewest, misses[n])
    for n in range(len(misses)):
        weights[n] = math.exp(sharpness * (fewest - misses[n]))


@helper
def median_joint(hands: Array, spreads: Array, weights: Array, joint: int) -> Vector:
    """Returns the weighted geometric median of one joint over the candidates (n, 21, 3), by Weiszfeld's iteration.

    A candidate counts for more where its leaf's spread is small: that of the joint's digit, or that of all the
    digits for a joint of the palm.
    """
    if joint == WRIST or is_digit_base(joint):
        first_digit = 0
        stop_digit = spreads.shape[1]
    else:
        first_digit = digit_of(joint)
        stop_digit = first_digit + 1
    median = (0.0, 0.0, 0.0)
    for step in range(_MEDIAN_STEPS):
        x = y = z = total_weight = 0.0
        for n in range(len(weights)):
            point = (hands[n, joint, 0], hands[n, joint, 1], hands[n, joint, 2])
            spread = 0.0
            for digit in range(first_digit, stop_digit):
                spread += max(np.float64(spreads[n, digit]), 1.0)
            distance = 1.0 if step == 0 else math.sqrt(squared_distance(point, median) + _MEDIAN_SMOOTHING_M2)
            weight = weights[n] / (spread * spread * distance)
            x += weight * point[0]
            y += weight * point[1]
            z += weight * point[2]
            total_weight += weight
        median = (x / total_weight, y / total_weight, z / total_weight)
    return median


@kernel
def _blend(hands: Array, spreads: Array, misses: Array, sharpness: float) -> Array:
    """Returns the median joints (21, 3) of the candidates from `match_hands`."""
    joints = np.empty((JOINT_COUNT, 3))
    weights = np.empty(len(hands))
    weigh_matches(misses, sharpness, weights)
    for joint in range(JOINT_COUNT):
        joints[joint, 0], joints[joint, 1], joints[joint, 2] = median_joint(hands, spreads, weights, joint)
    return joints


@kernel
def nearest_chain(joints: Array) -> Array:
    """Scales the average hand to the palm of unconstrained joints (21, 3), fits it to them, and returns its joints."""
    squared_palm_length = squared_distance(joints[WRIST], joints[MIDDLE_MCP])
    squared_average_length = squared_distance(AVERAGE_SHAPE[WRIST], AVERAGE_SHAPE[MIDDLE_MCP])
    shape = AVERAGE_SHAPE * math.sqrt(squared_palm_length / squared_average_length)
    palm, angles = posture_of(shape, joints, np.ones(JOINT_COUNT), _CHAIN_FIT_STEPS)
    return joints_of(shape, palm, angles)


@kernel
def _joints_of_all(poses: Array) -> Array:
    joints = np.empty((len(poses), JOINT_COUNT, 3), np.float32)
    for leaf in range(len(poses)):
        joints[leaf] = pose_joints(poses[leaf] * POSE_STEPS)
    return joints


@kernel
def pose_joints(pose: Array) -> Array:
    """Returns the joints (21, 3), in the patch's frame, of the average hand at the size and in the pose (29,) given."""
    angles = np.minimum(np.maximum(pose[_FIRST_ANGLE_INDEX:], LOWER_LIMITS), UPPER_LIMITS)
    shape = AVERAGE_SHAPE * (1 + pose[_SIZE_INDEX])
    return joints_of(shape, pose_matrix(pose), angles)
