"""`device: cuda`. Only loops are written here: what they do to a pixel, a vote or a block is the CPU's own code."""

import hand_tracker._util.numba_import  # noqa: F401
from hand_tracker.errors import HandTrackerError

try:
    import numba_cuda  # noqa: F401 (Numba's own CUDA target is too old)
    from numba import cuda
except ImportError as error:
    raise HandTrackerError(
        f"device is cuda, but numba-cuda cannot be imported ({error}): install this package's cuda extra, or choose cpu"
    ) from error


def require_cuda() -> None:
    """Raises `HandTrackerError` unless there is a GPU to run on."""
    if not cuda.is_available():
        raise HandTrackerError(
            "device is cuda, but no CUDA GPU was found: check that nvidia-smi lists one, or choose cpu"
        )
