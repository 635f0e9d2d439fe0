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

FILE_NAME = "network.npz"
KIND = "network"

UNIT = 0.05
"""Metres for each unit of the network's joints and errors."""

# Where each thing is among the network's outputs.
JOINTS = slice(3 * JOINT_COUNT)
LOG_ERRORS = slice(3 * JOINT_COUNT, 4 * JOINT_COUNT)
HAND = -2
RIGHT = -1
OUTPUTS = 4 * JOINT_COUNT + 2

_LEAST_LOG_ERROR = -4
_LARGEST_LOG_ERROR = 1


class Reading(NamedTuple):
    """What the network makes of a patch. A left hand's patch is mirrored, so the network expects a right one."""

    joints: Array
    """(21, 3) float32, in the camera's frame."""
    errors: Array
    """(21,) float32: how far off it expects each to be, in metres."""
    mean_error: float
    hand_logit: float
    """That this is a hand, and aligned."""
    side_logit: float
    """That the hand is of the side that the patch was cut for."""


class Network:
    """The pose network of a folder of models."""

    def __init__(self, folder: Path) -> None:
        self._network = StoredNetwork(folder / FILE_NAME, KIND, {"patch": PATCH_SIDE}, OUTPUTS)

    def read(self, patch: Patch) -> Reading:
        """Runs the network on an aligned patch."""
        return Reading(*_interpret(self._network(patch.image), patch.to_camera))


@kernel
def _interpret(outputs: Array, to_camera: Array) -> tuple[Array, Array, float, float, float]:
    """Returns the fields of `Reading`, from the outputs and the patch's (4, 4) frame."""
    joints = np.empty((JOINT_COUNT, 3), np.float32)
    errors = np.empty(JOINT_COUNT, np.float32)
    for joint in range(JOINT_COUNT):
        turned = rotate(to_camera, outputs[3 * joint], outputs[3 * joint + 1], outputs[3 * joint + 2])
        for axis in range(3):
            joints[joint, axis] = UNIT * turned[axis] + to_camera[axis, 3]
        log_error = min(max(outputs[3 * JOINT_COUNT + joint], _LEAST_LOG_ERROR), _LARGEST_LOG_ERROR)
        errors[joint] = UNIT * math.exp(log_error)
    return joints, errors, errors.mean(), outputs[HAND], outputs[RIGHT]
