"""A small convolutional network that reads an aligned patch. It runs on onnxruntime."""

from pathlib import Path
from typing import NamedTuple

import numpy as np
import onnxruntime

from hand_tracker.anatomy.joints import JOINT_COUNT
from hand_tracker.arrays import Array
from hand_tracker.forest.features import BACKGROUND, MIDDLE_DEPTH, PATCH_SIDE
from hand_tracker.models.archive import load_archive

FILE_NAME, KIND = "network.npz", "network"

UNIT = 0.05
"""Metres for each unit of the network's joints and errors."""
JOINTS, LOG_ERRORS, HAND, RIGHT = slice(3 * JOINT_COUNT), slice(3 * JOINT_COUNT, 4 * JOINT_COUNT), -2, -1
OUTPUTS = 4 * JOINT_COUNT + 2

_LEVELS = np.arange(256)
INPUT_TABLE = (np.array([np.ones(256), (_LEVELS - MIDDLE_DEPTH) / 30]) * (_LEVELS != BACKGROUND)).astype(np.float32)
"""(2, 256): the two input channels, mask and depth, for each grey level."""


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
    """On one thread."""

    def __init__(self, folder: Path) -> None:
        archive = load_archive(folder / FILE_NAME, KIND)
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads, options.log_severity_level = 1, 4
        graph = archive.array("onnx", np.uint8, (None,)).tobytes()
        try:
            self._session = onnxruntime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])
            outputs = self._run(np.zeros((PATCH_SIDE, PATCH_SIDE), np.uint8))
        except Exception:  # onnxruntime's errors have no other common base
            outputs = np.empty(0)
        archive.require(outputs.shape == (OUTPUTS,) and np.isfinite(outputs).all(), "its network does not run")

    def read(self, image: Array) -> Reading:
        """From a patch."""
        outputs = self._run(image).astype(float)
        errors = UNIT * np.exp(outputs[LOG_ERRORS].clip(-4, 1))
        return Reading(UNIT * outputs[JOINTS].reshape(-1, 3), errors, outputs[HAND].item(), outputs[RIGHT].item())

    def _run(self, image: Array) -> Array:
        outputs: Array = self._session.run(None, {"patch": INPUT_TABLE.take(image, axis=1)[None]})[0][0]
        return outputs
