"""Outputs that appear whole or not at all, and the order of numbered files."""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory

from hand_tracker.errors import HandTrackerError


@contextmanager
def replacing(path: str | Path) -> Iterator[Path]:
    """Yields a temporary path of the same name to write; it replaces the file `path` only if the block succeeds."""
    path = Path(path)
    if path.exists() and not path.is_file():
        raise HandTrackerError(f"{path} is not a regular file: give the name of a file to write")
    with _staging(path.parent, path) as staging:
        yield staging / path.name
        (staging / path.name).replace(path)


@contextmanager
def new_folder(path: str | Path) -> Iterator[Path]:
    """Yields a temporary path to make a folder at; its entries move to `path` only if the block succeeds.

    `path` must be missing or empty.
    """
    path = Path(path)
    existed = path.exists()
    refuse_data_at(path)
    try:
        # Staged inside, because an empty folder may be a mount point or somebody's working directory.
        with _staging(path, path) as staging:
            draft = staging / path.resolve().name
            yield draft
            for entry in draft.iterdir():
                entry.rename(path / entry.name)
    except BaseException:
        if not existed:
            with suppress(OSError):
                path.rmdir()
        raise


def refuse_data_at(path: Path) -> None:
    """Raises unless `path` is missing or an empty folder."""
    if path.exists() and (not path.is_dir() or any(path.iterdir())):
        raise HandTrackerError(f"{path} already holds data: give a new or empty folder")


def refuse_overwriting(outputs: Iterable[str | Path | None], inputs: Iterable[str | Path | None]) -> None:
    """Raises if an output is one of the inputs, under any name. Paths that are unset or missing are skipped."""
    given_outputs = [output for output in outputs if output]
    given_inputs = [source for source in inputs if source]
    for output, source in product(given_outputs, given_inputs):
        if Path(output).exists() and Path(source).exists() and Path(output).samefile(source):
            raise HandTrackerError(f"{output} is part of the input: give the output another name")


def natural_order(path: Path) -> list[str | int]:
    """Returns a sort key that puts 2 before 10."""
    # Splitting on a group alternates text and numbers, so like is always compared with like.
    parts = re.split(r"(\d+)", path.stem)
    return [int(part) if index % 2 else part for index, part in enumerate(parts)]


@contextmanager
def _staging(parent: Path, output: Path) -> Iterator[Path]:
    """Yields a hidden temporary folder inside `parent`. `output` is the path that an error names."""
    try:
        parent.mkdir(parents=True, exist_ok=True)
        folder = TemporaryDirectory(prefix=".partial-", dir=parent)
    except OSError as error:
        raise HandTrackerError(f"cannot write {output} ({error.strerror}): give a path in a writable folder") from error
    with folder as name:
        yield Path(name)
