"""Runs a stored network on onnxruntime, on one thread."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np
import onnxruntime

from hand_tracker._util.arrays import Array
from hand_tracker._util.compiled import kernel
from hand_tracker.models.archive import load_archive
from hand_tracker.models.patch_format import BACKGROUND, MIDDLE_DEPTH

LEVELS_PER_UNIT = 30
"""Grey levels for each unit of a network's depth channel."""

_LOG_FATAL_ONLY = 4  # One of onnxruntime's severity levels.


@kernel
def channels(image: Array) -> Array:
    """Returns a network's input (1, 2, height, width) for a uint8 image like a patch: its mask, and its depth."""
    result = np.empty((1, 2, *image.shape), np.float32)
    for row in range(image.shape[0]):
        for column in range(image.shape[1]):
            level = image[row, column]
            mask = np.float32(level != BACKGROUND)
            result[0, 0, row, column] = mask
            # Multiplying by the mask keeps the loop free of branches.
            result[0, 1, row, column] = mask * (np.float32(level) - MIDDLE_DEPTH) / LEVELS_PER_UNIT
    return result


class StoredNetwork:
    """A network that maps square images to a vector. It is run once on loading, to refuse a damaged file early."""

    def __init__(self, path: Path, kind: str, sides: Mapping[str, int], outputs: int) -> None:
        """`sides` has the name of each input, and the pixels across its image."""
        archive = load_archive(path, kind)
        self.archive = archive
        self._names = tuple(sides)
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.log_severity_level = _LOG_FATAL_ONLY
        graph = archive.array("onnx", np.uint8, (None,)).tobytes()
        try:
            self._session = onnxruntime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])
            trial = self(*(np.zeros((side, side), np.uint8) for side in sides.values()))
        except Exception:  # onnxruntime's errors have no other common base
            trial = np.empty(0)
        archive.require(trial.shape == (outputs,) and np.isfinite(trial).all(), "its network does not run")

    def __call__(self, *images: Array) -> Array:
        """Returns the network's float32 outputs (outputs,), given a uint8 image for each input."""
        batch = self._session.run(None, dict(zip(self._names, map(channels, images), strict=True)))[0]
        outputs: Array = batch[0]
        return outputs
