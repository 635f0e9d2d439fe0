"""Imports Numba where it cannot see the `coverage` package. Import this module before Numba.

Numba 0.62 and later fail to load beside a `coverage` older than 7.6.1, which is what colcon brings on Ubuntu and
Debian. Numba uses it only when NUMBA_JIT_COVERAGE is set.
"""

import os
import sys
from importlib import import_module


def _import_without_coverage() -> None:
    loaded = sys.modules.get("coverage")
    sys.modules["coverage"] = None  # type: ignore[assignment]  # Python's mark for a module that cannot be imported.
    try:
        import_module("numba")
    finally:
        if loaded is None:
            del sys.modules["coverage"]
        else:
            sys.modules["coverage"] = loaded


if not os.environ.get("NUMBA_JIT_COVERAGE"):
    _import_without_coverage()
