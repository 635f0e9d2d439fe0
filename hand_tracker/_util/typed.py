"""Names and YAML files as people type them."""

import re
from collections.abc import Collection, Iterable
from difflib import get_close_matches
from pathlib import Path
from typing import Any

import yaml

from hand_tracker.errors import HandTrackerError

_TYPO_SIMILARITY = 0.85
"""Names at least this alike, by difflib's ratio, are one name misspelled. `min_z` and `min_x` are not."""


def nearest_name(name: str, valid: Collection[str]) -> str:
    """Returns the valid name that is most like `name`."""
    return get_close_matches(name.lower(), valid, n=1, cutoff=0)[0]


def refuse_unknown(names: Iterable[str], valid: Collection[str], kind: str = "setting") -> None:
    """Raises at the first name that is not valid."""
    for name in names:
        if name not in valid:
            raise HandTrackerError(f"there is no {kind} {name!r}: did you mean {nearest_name(name, valid)}?")


def refuse_typos(names: Iterable[str], valid: Collection[str], kind: str = "setting") -> None:
    """Raises at the first name that is nearly a valid one. Other names pass, as they may be for other programs."""
    nearly_valid = (name for name in names if get_close_matches(name.lower(), valid, cutoff=_TYPO_SIMILARITY))
    refuse_unknown(nearly_valid, valid, kind)


def read_yaml(path: str | Path, what: str) -> dict[str, Any]:
    """Reads a file's first document that is not empty, with every value left as text. `what` names it in errors."""
    try:
        documents = yaml.load_all(_as_strict_yaml(Path(path).read_bytes()), yaml.BaseLoader)
        document: object = next((each for each in documents if each), {})
    except OSError as error:
        raise HandTrackerError(f"cannot read the {what} {path} ({error.strerror}): correct its path") from error
    except yaml.YAMLError as error:
        raise HandTrackerError(f"{path} is not valid YAML ({_problem(error)}): correct it") from error
    if not isinstance(document, dict):
        raise HandTrackerError(f"{path} is not a {what}: write one `name: value` on each line, with the space")
    return document


def _as_strict_yaml(data: bytes) -> bytes:
    """Mends what YAML does not allow: OpenCV's first line, the spaces that web pages use, and indenting with tabs."""
    data = data.replace(b"%YAML:1.0", b"")
    data = data.replace("\N{NO-BREAK SPACE}".encode(), b" ")
    return re.sub(rb"(?m)^[ \t]+", lambda indent: indent[0].expandtabs(), data)


def _problem(error: yaml.YAMLError) -> str:
    """Describes a YAML error in one line."""
    if isinstance(error, yaml.MarkedYAMLError) and error.problem_mark:
        return f"near line {error.problem_mark.line + 1}: {error.problem}"
    return " ".join(str(error).split())
