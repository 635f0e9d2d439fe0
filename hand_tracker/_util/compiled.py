"""How every hot loop is compiled."""

import logging
import re
import zlib
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import hand_tracker._util.numba_import  # noqa: F401

# isort: split
import numba
from numba.core import event
from numba.extending import register_jitable

Function = TypeVar("Function", bound=Callable[..., object])

# Sums may be reordered, so that they vectorise. NaN and infinity keep their meaning, unlike under full fastmath.
_OPTIONS = {"error_model": "numpy", "fastmath": {"reassoc", "contract", "arcp", "nsz"}}
_OWN_IMPORT = re.compile(rb"^from (hand_tracker\.[\w.]+) import", re.MULTILINE)


def kernel(function: Function) -> Function:
    """Compile on first use and cache on disk. Kernels release the GIL, so threads can run them side by side."""
    return cast(Function, numba.njit(cache=True, nogil=True, **_OPTIONS)(versioned(function)))


def helper(function: Function) -> Function:
    """Plain Python that kernels may call, and that is compiled into them."""
    return cast(Function, register_jitable(forceinline=True, **_OPTIONS)(function))


def versioned(function: Function) -> Function:
    """Name it after all the source that it may use.

    Numba's cache goes by the name and watches the function's own file alone, so an upgrade would run stale code.
    """
    function.__qualname__ += f"_{_checksum(function.__module__):08x}"
    return function


@cache
def _checksum(module: str) -> int:
    path = Path(__file__).parents[2].joinpath(*module.split("."))
    file = path / "__init__.py" if path.is_dir() else path.with_suffix(".py")
    source = file.read_bytes()
    return zlib.crc32(source + str([_checksum(name.decode()) for name in _OWN_IMPORT.findall(source)]).encode())


class _Notice(event.Listener):
    """Explains the wait, once. Loading from the cache raises no event."""

    given = False

    def on_start(self, started: Any) -> None:
        if not self.given and started.data["dispatcher"].py_func.__module__.startswith("hand_tracker."):
            self.given = True
            logging.getLogger(__name__).warning("compiling for this machine: it takes up to a minute, and only once")

    def on_end(self, _ended: Any) -> None:
        pass


event.register("numba:compile", _Notice())
