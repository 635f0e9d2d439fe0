"""A small convolutional network that reads an aligned patch."""

import math
from pathlib import Path
from typing import NamedTuple

import numpy as np

from hand_tracker._util.arrays import Array
from hand_tracker._util.compiled import kernel
from hand_tracker._util.geometry import rotate
from hand_tracker.anatomy.joints import JOINT_COUNT
from hand_tracker.models.patch_format import PATCH_SIDE
from hand_tracker.models.runtime import StoredNetwork
from hand_tracker.pose.patch import Patch

FILE_NAME, KIND = "network.npz", "network"

UNIT = 0.05
"""Metres for each unit of the network's joints and errors."""
JOINTS, LOG_ERRORS, HAND, RIGHT = slice(3 * JOINT_COUNT), slice(3 * JOINT_COUNT, 4 * JOINT_COUNT), -2, -1
OUTPUTS = 4 * JOINT_COUNT + 2


class Reading(NamedTuple):
    """What the network makes of a patch, supposing that it shows a right hand."""

    joints: Array
    """(21, 3) float32, in the camera's frame."""
    errors: Array
    """(21,) float32: how far off it expects each to be, in metres."""
    mean_error: float
    hand_odds: float
    """Log odds that this is a hand, and aligned."""
    right_odds: float
    """Log odds that it is a right hand."""


class Network:
    """Loads it."""

    def __init__(self, folder: Path) -> None:
        self._network = StoredNetwork(folder / FILE_NAME, KIND, PATCH_SIDE, OUTPUTS)

    def read(self, patch: Patch) -> Reading:
        """From an aligned patch."""
        return Reading(*_interpret(self._network(patch.image), patch.to_camera))


@kernel
def _interpret(outputs: Array, to_camera: Array) -> tuple[Array, Array, float, float, float]:
    joints, errors = np.empty((JOINT_COUNT, 3), np.float32), np.empty(JOINT_COUNT, np.float32)
    for joint in range(JOINT_COUNT):
        turned = rotate(to_camera, outputs[3 * joint], outputs[3 * joint + 1], outputs[3 * joint + 2])
        for k in range(3):
            joints[joint, k] = UNIT * turned[k] + to_camera[k, 3]
        errors[joint] = UNIT * math.exp(min(max(outputs[3 * JOINT_COUNT + joint], -4), 1))
    return joints, errors, errors.mean(), outputs[HAND], outputs[RIGHT]
