"""Hand shapes that a user has recorded, and their file."""

import json
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from hand_tracker._util.arrays import Array
from hand_tracker._util.files import replacing
from hand_tracker.anatomy.joints import DIGITS, JOINT_COUNT
from hand_tracker.errors import HandTrackerError

FORMAT, VERSION = "hand_tracker gestures", 1
FEWEST_FRAMES = 10

_TOLERANCES_MM = (22.0, 30.0)
_HELD_SHARE = 0.6
_NAME = re.compile(r"\w[\w -]{0,39}")


class Template(NamedTuple):
    """One shape."""

    joints_mm: Array
    """(21, 3), as `normalized` gives them."""
    tolerance_mm: float

    def margin(self, hand: Array) -> float:
        """As in `signs`, for `normalized` joints."""
        return (self.tolerance_mm - float(_unlikeness(hand, self.joints_mm))) / 6


def _unlikeness(hands: Array, template: Array) -> Array:
    """Of the digit that differs most: the mean distance of its three outer joints."""
    distances = np.linalg.norm(hands - template, axis=-1)[..., 1:]
    worst: Array = distances.reshape(*distances.shape[:-1], len(DIGITS), 4)[..., 1:].mean(axis=-1).max(axis=-1)
    return worst


def learn(hands: Sequence[Array]) -> Template:
    """From frames of `normalized` joints, most of which show the shape."""
    if len(hands) < FEWEST_FRAMES:
        raise HandTrackerError(
            f"a hand was seen in only {len(hands)} frames, and {FEWEST_FRAMES} are needed: "
            "hold the gesture in front of the camera, and record again"
        )
    usual = np.median(hands, axis=0)
    spread = float(np.quantile(_unlikeness(np.array(hands), usual), _HELD_SHARE))
    if spread > _TOLERANCES_MM[0]:
        raise HandTrackerError("the hand did not keep one shape: hold the gesture throughout, and record again")
    return Template(usual.round(1), round(float(np.clip(2.5 * spread, *_TOLERANCES_MM)), 1))


def check_name(name: str) -> None:
    """Raises unless it can name a gesture."""
    if not _NAME.fullmatch(name):
        raise HandTrackerError(f"{name!r} cannot name a gesture: use up to 40 letters, digits, spaces, _ and -")


def read_templates(path: str | Path) -> dict[str, Template]:
    """By name."""
    try:
        document = json.loads(Path(path).expanduser().read_bytes())
        if document["format"] != FORMAT:
            raise ValueError(f"its format is {document['format']!r}")
        if document["version"] == VERSION:
            return {name: _checked(name, entry) for name, entry in document["gestures"].items()}
    except OSError as error:
        raise HandTrackerError(f"cannot read the gestures {path} ({error.strerror}): correct the path") from error
    except (AttributeError, KeyError, TypeError, ValueError) as error:
        raise HandTrackerError(
            f"{path} is not a file of gestures ({error!r}): give one written by `hand-tracker gestures record`"
        ) from error
    raise HandTrackerError(
        f"{path} has format version {document['version']!r}, and this release reads {VERSION}: upgrade hand_tracker"
    )


def _checked(name: str, entry: Mapping[str, Any]) -> Template:
    check_name(name)
    template = Template(np.array(entry["joints_mm"], float).reshape(JOINT_COUNT, 3), float(entry["tolerance_mm"]))
    if not np.isfinite(template.joints_mm.sum() + template.tolerance_mm):
        raise ValueError(f"{name} is not finite")
    return template


def write_templates(path: Path, templates: Mapping[str, Template]) -> None:
    """Write the file whole, or leave it as it was."""
    gestures = {
        name: {"tolerance_mm": template.tolerance_mm, "joints_mm": template.joints_mm.tolist()}
        for name, template in templates.items()
    }
    with replacing(path) as draft:
        draft.write_text(json.dumps({"format": FORMAT, "version": VERSION, "gestures": gestures}) + "\n")
