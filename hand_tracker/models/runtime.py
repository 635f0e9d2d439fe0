"""Runs a stored network on onnxruntime, on one thread."""

from pathlib import Path

import numpy as np
import onnxruntime

from hand_tracker._util.arrays import Array
from hand_tracker._util.compiled import kernel
from hand_tracker.models.archive import load_archive
from hand_tracker.models.patch_format import BACKGROUND, MIDDLE_DEPTH


@kernel
def channels(image: Array) -> Array:
    """A network's input (1, 2, height, width) from a uint8 image like a patch: its mask, and its depth."""
    result = np.empty((1, 2, *image.shape), np.float32)
    for row in range(image.shape[0]):
        for column in range(image.shape[1]):
            seen = np.float32(image[row, column] != BACKGROUND)
            result[0, 0, row, column] = seen
            result[0, 1, row, column] = seen * (np.float32(image[row, column]) - MIDDLE_DEPTH) / 30
    return result


class StoredNetwork:
    """From a square image to a vector. It is tried once on loading."""

    def __init__(self, path: Path, kind: str, side: int, outputs: int) -> None:
        archive, blank = load_archive(path, kind), channels(np.zeros((side, side), np.uint8))
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads, options.log_severity_level = 1, 4
        graph = archive.array("onnx", np.uint8, (None,)).tobytes()
        try:
            self._session = onnxruntime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])
            tried = self._session.run(None, {"patch": blank})[0]
        except Exception:  # onnxruntime's errors have no other common base
            tried = np.empty(0)
        archive.require(tried.shape == (1, outputs) and np.isfinite(tried).all(), "its network does not run")

    def __call__(self, image: Array) -> Array:
        """As float32."""
        outputs: Array = self._session.run(None, {"patch": channels(image)})[0][0]
        return outputs
