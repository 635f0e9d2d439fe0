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
    """Compiles a function on first use and caches it on disk. Kernels release the GIL, so threads can share work."""
    return cast(Function, numba.njit(cache=True, nogil=True, **_OPTIONS)(versioned(function)))


def helper(function: Function) -> Function:
    """Lets kernels call a function, which is then compiled into them. From Python it stays plain Python."""
    return cast(Function, register_jitable(forceinline=True, **_OPTIONS)(function))


def versioned(function: Function) -> Function:
    """Appends to a function's name a checksum of all the source that it may use.

    Numba's cache goes by the name and watches the function's own file alone, so an upgrade would run stale code.
    """
    function.__qualname__ += f"_{_checksum(function.__module__):08x}"
    return function


@cache
def _checksum(module: str) -> int:
    """Returns a CRC of a module's source and, in turn, of each module of this package that it imports from."""
    path = Path(__file__).parents[2].joinpath(*module.split("."))
    file = path / "__init__.py" if path.is_dir() else path.with_suffix(".py")
    source = file.read_bytes()
    imported_checksums = [_checksum(name.decode()) for name in _OWN_IMPORT.findall(source)]
    return zlib.crc32(source + str(imported_checksums).encode())


class _CompileNotice(event.Listener):
    """Explains the wait when the first of our kernels is compiled. Loading from the cache raises no event."""

    given = False

    def on_start(self, started: Any) -> None:
        if self.given:
            return
        function = started.data["dispatcher"].py_func
        if function.__module__.startswith("hand_tracker."):
            self.given = True
            logging.getLogger(__name__).warning("compiling for this machine: it takes up to a minute, and only once")

    def on_end(self, _ended: Any) -> None:
        pass


event.register("numba:compile", _CompileNotice())
