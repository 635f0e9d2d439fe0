"""A small convolutional network that reads an aligned patch."""

from pathlib import Path
from typing import NamedTuple

import numpy as np

from hand_tracker.anatomy.joints import JOINT_COUNT
from hand_tracker.arrays import Array
from hand_tracker.forest.features import PATCH_SIDE
from hand_tracker.models.runtime import StoredNetwork

FILE_NAME, KIND = "network.npz", "network"

UNIT = 0.05
"""Metres for each unit of the network's joints and errors."""
JOINTS, LOG_ERRORS, HAND, RIGHT = slice(3 * JOINT_COUNT), slice(3 * JOINT_COUNT, 4 * JOINT_COUNT), -2, -1
OUTPUTS = 4 * JOINT_COUNT + 2


class Reading(NamedTuple):
    """What the network makes of a patch, supposing that it shows a right hand."""

    joints: Array
    """(21, 3) in the patch's frame."""
    errors: Array
    """(21,): how far off it expects each to be, in metres."""
    hand_odds: float
    """Log odds that this is a hand, and aligned."""
    right_odds: float
    """Log odds that it is a right hand."""


class Network:
    """Loads it."""

    def __init__(self, folder: Path) -> None:
        self._network = StoredNetwork(folder / FILE_NAME, KIND, PATCH_SIDE, OUTPUTS)

    def read(self, image: Array) -> Reading:
        """From a patch."""
        outputs = self._network(image)
        errors = UNIT * np.exp(outputs[LOG_ERRORS].clip(-4, 1))
        return Reading(UNIT * outputs[JOINTS].reshape(-1, 3), errors, outputs[HAND].item(), outputs[RIGHT].item())
