"""Tracked hands as the rows of a CSV file."""

from collections.abc import Iterable
from typing import Any

from hand_tracker.anatomy.chain import ANGLE_NAMES
from hand_tracker.anatomy.joints import DIGITS, JOINT_NAMES
from hand_tracker.hand import Hand
from hand_tracker.recordings.jsonl import hand_record


def _axes(name: str) -> list[str]:
    return [f"{name}_{axis}" for axis in "xyz"]


_SINGLE = ("id", "side", "confidence", "gesture", "number_sign", "pinch", "grab")
_SPREAD = {
    "straight": [f"{digit}_straight" for digit in DIGITS],
    "ray": [*_axes("ray_origin"), *_axes("ray_direction")],
    "palm": [*_axes("palm"), *(f"palm_q{axis}" for axis in "xyzw")],
    "palm_velocity": [*_axes("linear_velocity"), *_axes("angular_velocity")],
    "joints": [column for joint in JOINT_NAMES for column in _axes(joint)],
    "joint_confidence": [f"{joint}_confidence" for joint in JOINT_NAMES],
    "joint_visible": [f"{joint}_visible" for joint in JOINT_NAMES],
    "joint_angles": list(ANGLE_NAMES),
}
"""The columns that each key of a JSON Lines hand is spread over."""
COLUMNS = ("frame", "stamp", *_SINGLE, *(column for columns in _SPREAD.values() for column in columns))


def tracks_rows(index: int, stamp: float, hands: Iterable[Hand]) -> list[dict[str, Any]]:
    """One row for each hand, or one without any for a frame that has none."""
    return [{"frame": index, "stamp": stamp, **cells} for cells in list(map(_cells, hands)) or [{}]]


def _cells(hand: Hand) -> dict[str, Any]:
    record = hand_record(hand)
    cells = {name: record[name] for name in _SINGLE}
    # Users name gestures, and a spreadsheet would run a name like =1+1, or turn 1-2 into a date.
    if cells["gesture"] and not cells["gesture"][0].isalpha():
        cells["gesture"] = f"'{cells['gesture']}"
    for key, columns in _SPREAD.items():
        cells.update(zip(columns, _flat(record[key]), strict=False))  # `paper` has no angles
    return cells


def _flat(value: Any) -> list[float]:
    if isinstance(value, dict):
        value = list(value.values())
    if isinstance(value, list):
        return [number for part in value for number in _flat(part)]
    return [int(value) if isinstance(value, bool) else value]
