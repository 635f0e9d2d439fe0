"""The model file: a NumPy .npz of plain arrays, with a JSON header that says what it is and how it was made."""

import json
import zipfile
import zlib
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from hand_tracker._util.arrays import Array
from hand_tracker._util.files import replacing
from hand_tracker.errors import HandTrackerError

FORMAT_VERSION = 1
SHIPPED = Path(__file__).parent


@dataclass(frozen=True)
class Archive:
    """A loaded file. Compiled code trusts a model's indices, so its reader checks each array through here."""

    path: Path
    arrays: Mapping[str, Array]
    provenance: Mapping[str, Any]

    def require(self, condition: object, what: str) -> None:
        """Refuses the file unless `condition` holds; `what` says what is wrong if it does not."""
        if not condition:
            raise _damaged(self.path, what)

    def array(self, name: str, dtype: DTypeLike, shape: tuple[int | None, ...]) -> Array:
        """Returns a finite, C-contiguous array of this type and shape. None in `shape` stands for any length."""
        self.require(name in self.arrays, f"it lacks {name}")
        array = self.arrays[name]
        fits = array.dtype == dtype and _has_shape(array, shape)
        self.require(fits, f"{name} is {array.dtype} {array.shape}")
        if array.dtype.kind == "f":
            self.require(np.isfinite(array).all(), f"{name} is not finite")
        return np.ascontiguousarray(array)


def model_folder(setting: str) -> Path:
    """Returns the folder that the `model` setting names, or that of the shipped models if it is empty."""
    return Path(setting).expanduser() if setting else SHIPPED


def folder_with(file_name: str, folder: Path) -> Path:
    """Returns `folder` if it has this file, and otherwise that of the shipped models."""
    return folder if (folder / file_name).exists() else SHIPPED


def save_archive(path: Path, kind: str, arrays: Mapping[str, Array], provenance: Mapping[str, Any]) -> None:
    """Writes the file whole, or leaves `path` as it was."""
    header = json.dumps({"kind": kind, "version": FORMAT_VERSION, "provenance": provenance})
    contents: dict[str, Any] = {"header": np.array(header), **arrays}
    with replacing(path) as draft, draft.open("wb") as file:
        np.savez_compressed(file, **contents)


def load_archive(path: Path, kind: str) -> Archive:
    """Reads a file that `save_archive` wrote with this `kind`. Nothing is unpickled."""
    try:
        with path.open("rb") as file:
            arrays = dict(np.lib.npyio.NpzFile(file, allow_pickle=False))
        header = json.loads(arrays.pop("header").item())
        found_kind = header["kind"]
        version = header["version"]
        provenance = header["provenance"]
    except OSError as error:
        raise HandTrackerError(f"cannot read the model {path} ({error.strerror}): check the path") from error
    except (zipfile.BadZipFile, zlib.error, EOFError, KeyError, TypeError, ValueError, RuntimeError) as error:
        raise _damaged(path, "it is not a readable model file") from error
    if found_kind != kind:
        raise HandTrackerError(f"{path} holds a {found_kind!r} model: give a {kind!r} model")
    if version != FORMAT_VERSION:
        raise HandTrackerError(
            f"{path} has format version {version}, and this release reads {FORMAT_VERSION}: upgrade hand_tracker"
        )
    return Archive(path, arrays, provenance)


def _has_shape(array: Array, shape: tuple[int | None, ...]) -> bool:
    if array.ndim != len(shape):
        return False
    return all(wanted is None or wanted == found for wanted, found in zip(shape, array.shape, strict=True))


def _damaged(path: Path, what: str) -> HandTrackerError:
    return HandTrackerError(f"the model {path} is damaged ({what}): restore the file, or train it again")
