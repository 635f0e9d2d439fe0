"""Names and YAML files as people type them."""

import re
from collections.abc import Collection, Iterable
from difflib import get_close_matches
from pathlib import Path
from typing import Any

import yaml

from hand_tracker.errors import HandTrackerError

_TYPO = 0.85
"""Names at least this alike are one name misspelled. `min_z` and `min_x` are not."""


def nearest_name(name: str, valid: Collection[str]) -> str:
    """The valid name that is most like `name`."""
    return get_close_matches(name.lower(), valid, n=1, cutoff=0)[0]


def refuse_unknown(names: Iterable[str], valid: Collection[str], kind: str = "setting") -> None:
    """Raises at the first name that is not valid."""
    for name in names:
        if name not in valid:
            raise HandTrackerError(f"there is no {kind} {name!r}: did you mean {nearest_name(name, valid)}?")


def refuse_typos(names: Iterable[str], valid: Collection[str], kind: str = "setting") -> None:
    """For names among which some are meant for other programs: raises only at one that is nearly ours."""
    refuse_unknown((name for name in names if get_close_matches(name.lower(), valid, cutoff=_TYPO)), valid, kind)


def read_yaml(path: str | Path, what: str) -> dict[str, Any]:
    """The first document of a file, with every value left as text. `what` says what the file is for."""
    try:
        # YAML allows neither OpenCV's first line, nor indenting with tabs, nor the spaces that web pages use.
        data = Path(path).read_bytes().replace(b"%YAML:1.0", b"").replace("\N{NO-BREAK SPACE}".encode(), b" ")
        data = re.sub(rb"(?m)^[ \t]+", lambda indent: indent[0].expandtabs(), data)
        document: object = next(filter(None, yaml.load_all(data, yaml.BaseLoader)), {})
    except OSError as error:
        raise HandTrackerError(f"cannot read the {what} {path} ({error.strerror}): correct its path") from error
    except yaml.YAMLError as error:
        raise HandTrackerError(f"{path} is not valid YAML ({_problem(error)}): correct it") from error
    if not isinstance(document, dict):
        raise HandTrackerError(f"{path} is not a {what}: write one `name: value` on each line, with the space")
    return document


def _problem(error: yaml.YAMLError) -> str:
    if isinstance(error, yaml.MarkedYAMLError) and error.problem_mark:
        return f"near line {error.problem_mark.line + 1}: {error.problem}"
    return " ".join(str(error).split())
