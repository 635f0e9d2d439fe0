"""Hand shapes that a user has recorded, and their file."""

import json
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from hand_tracker._util.arrays import Array
from hand_tracker._util.files import replacing
from hand_tracker.anatomy.joints import DIGITS, JOINT_COUNT, JOINTS_PER_DIGIT, THUMB_CMC
from hand_tracker.errors import HandTrackerError

FORMAT = "hand_tracker gestures"
VERSION = 1
FEWEST_FRAMES = 10
"""Frames with a hand in them that a recording needs."""

_HELD_SHARE = 0.6  # Of a recording's frames, which must show the shape. Their distance from it is the spread.
_TOLERANCE_PER_SPREAD = 2.5
_LEAST_TOLERANCE_MM = 22.0  # It is also the largest spread that a recording may have.
_MOST_TOLERANCE_MM = 30.0
_HYSTERESIS_MM = 6  # A shape that is held is kept until it is this far beyond its tolerance.
_NAME_PATTERN = re.compile(r"\w[\w -]{0,39}")


class Template(NamedTuple):
    """One recorded shape, and how far a hand may be from it and still match."""

    joints_mm: Array
    """(21, 3), as `normalized` gives them."""
    tolerance_mm: float

    def margin(self, hand: Array) -> float:
        """Returns a margin for `normalized` joints: positive if they match, and above -1 if a match may be kept."""
        distance_mm = float(_shape_distance(hand, self.joints_mm))
        return (self.tolerance_mm - distance_mm) / _HYSTERESIS_MM


def _shape_distance(hands: Array, template: Array) -> Array:
    """Returns how far each of the hands (..., 21, 3) is from a template (21, 3), in millimetres.

    That is the mean distance of the three outer joints, on the digit that differs most.
    """
    distances = np.linalg.norm(hands - template, axis=-1)
    by_digit = distances[..., THUMB_CMC:].reshape(*distances.shape[:-1], len(DIGITS), JOINTS_PER_DIGIT)
    outer_joints = by_digit[..., 1:]
    worst: Array = outer_joints.mean(axis=-1).max(axis=-1)
    return worst


def learn(hands: Sequence[Array]) -> Template:
    """Makes a template from frames of `normalized` joints (21, 3), most of which show the shape."""
    if len(hands) < FEWEST_FRAMES:
        raise HandTrackerError(
            f"a hand was seen in only {len(hands)} frames, and {FEWEST_FRAMES} are needed: "
            "hold the gesture in front of the camera, and record again"
        )
    median_hand = np.median(hands, axis=0)
    distances_mm = _shape_distance(np.array(hands), median_hand)
    spread_mm = float(np.quantile(distances_mm, _HELD_SHARE))
    if spread_mm > _LEAST_TOLERANCE_MM:
        raise HandTrackerError("the hand did not keep one shape: hold the gesture throughout, and record again")
    tolerance_mm = float(np.clip(_TOLERANCE_PER_SPREAD * spread_mm, _LEAST_TOLERANCE_MM, _MOST_TOLERANCE_MM))
    return Template(median_hand.round(1), round(tolerance_mm, 1))


def check_name(name: str) -> None:
    """Raises `HandTrackerError` unless `name` can name a gesture."""
    if not _NAME_PATTERN.fullmatch(name):
        raise HandTrackerError(f"{name!r} cannot name a gesture: use up to 40 letters, digits, spaces, _ and -")


def read_templates(path: str | Path) -> dict[str, Template]:
    """Returns the templates in a file of gestures, by name."""
    try:
        document = json.loads(Path(path).expanduser().read_bytes())
        if document["format"] != FORMAT:
            raise ValueError(f"its format is {document['format']!r}")
        if document["version"] == VERSION:
            return {name: _parse_template(name, entry) for name, entry in document["gestures"].items()}
    except OSError as error:
        raise HandTrackerError(f"cannot read the gestures {path} ({error.strerror}): correct the path") from error
    except (AttributeError, KeyError, TypeError, ValueError) as error:
        raise HandTrackerError(
            f"{path} is not a file of gestures ({error!r}): give one written by `hand-tracker gestures record`"
        ) from error
    raise HandTrackerError(
        f"{path} has format version {document['version']!r}, and this release reads {VERSION}: upgrade hand_tracker"
    )


def _parse_template(name: str, entry: Mapping[str, Any]) -> Template:
    check_name(name)
    joints_mm = np.array(entry["joints_mm"], float).reshape(JOINT_COUNT, 3)
    tolerance_mm = float(entry["tolerance_mm"])
    if not np.isfinite(joints_mm.sum() + tolerance_mm):
        raise ValueError(f"{name} is not finite")
    return Template(joints_mm, tolerance_mm)


def write_templates(path: Path, templates: Mapping[str, Template]) -> None:
    """Writes the file whole, or leaves it as it was."""
    gestures = {
        name: {"tolerance_mm": template.tolerance_mm, "joints_mm": template.joints_mm.tolist()}
        for name, template in templates.items()
    }
    with replacing(path) as draft:
        draft.write_text(json.dumps({"format": FORMAT, "version": VERSION, "gestures": gestures}) + "\n")
