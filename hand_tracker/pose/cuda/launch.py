"""Launches kernels, and uploads their input to the device."""

import warnings
from collections.abc import Sequence
from typing import Any

import numpy as np
from numba import cuda

from hand_tracker._util.arrays import Array

THREADS = 256
"""How many threads a block has. The kernels give the same result with any number."""

_FIRST_CAPACITY_WORDS = 2**16
_GROWTH_FACTOR = 4  # A buffer that is too small grows to this many times what is needed.


def launch(kernel: Any, blocks: int, *arguments: Any) -> None:
    """Launches a kernel without Numba's warning about a small grid, since a single frame is a single block."""
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", ".*Grid size")
        configured = kernel[blocks, THREADS]
    configured(*arguments)


class Upload:
    """A buffer on the device that is filled in one transfer from pinned memory, and grows as needed."""

    def __init__(self) -> None:
        self._reserve(_FIRST_CAPACITY_WORDS)

    def send(self, arrays: Sequence[Array]) -> None:
        """Puts uint16 arrays end to end at the start of `words`, which `as_floats` shows as float64."""
        length = sum(array.size for array in arrays)
        if length > len(self._staged):
            self._reserve(_GROWTH_FACTOR * length)
        np.concatenate([array.ravel() for array in arrays], out=self._staged[:length])
        self.words[:length].copy_to_device(self._staged[:length])

    def _reserve(self, length: int) -> None:
        self._staged = cuda.pinned_array(length, np.uint16)
        self.words = cuda.device_array(length, np.uint16)
        self.as_floats = self.words.view(np.float64)
