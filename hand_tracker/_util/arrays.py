"""Short names for array types; shapes and units are given where each array is used."""

from typing import Any

from numpy.typing import NDArray

Array = NDArray[Any]
Scalar = Any
"""A Python or NumPy number. Kernels choose the width, since it decides how they vectorise."""
