"""Tracked hands as the rows of a CSV file."""

from collections.abc import Iterable
from itertools import chain
from typing import Any

from hand_tracker.anatomy.chain import ANGLE_NAMES
from hand_tracker.anatomy.joints import DIGITS, JOINT_NAMES
from hand_tracker.hand import Hand
from hand_tracker.recordings.jsonl import hand_record


def _axes(name: str) -> list[str]:
    return [f"{name}_{axis}" for axis in "xyz"]


_SCALAR_KEYS = ("id", "side", "confidence", "gesture", "number_sign", "pinch", "grab")
"""The keys of a JSON Lines hand that take one column each, of the same name."""
_COLUMNS_OF_KEY = {
    "straight": [f"{digit}_straight" for digit in DIGITS],
    "ray": [*_axes("ray_origin"), *_axes("ray_direction")],
    "palm": [*_axes("palm"), *(f"palm_q{axis}" for axis in "xyzw")],
    "palm_velocity": [*_axes("linear_velocity"), *_axes("angular_velocity")],
    "joints": [column for joint in JOINT_NAMES for column in _axes(joint)],
    "joint_confidence": [f"{joint}_confidence" for joint in JOINT_NAMES],
    "joint_visible": [f"{joint}_visible" for joint in JOINT_NAMES],
    "joint_angles": list(ANGLE_NAMES),
}
"""The columns that each of the other keys is spread over."""
COLUMNS = ("frame", "stamp", *_SCALAR_KEYS, *chain.from_iterable(_COLUMNS_OF_KEY.values()))


def tracks_rows(index: int, stamp: float, hands: Iterable[Hand]) -> list[dict[str, Any]]:
    """Makes a row for each hand. A frame without hands gets one row, with only its number and stamp."""
    frame_cells = {"frame": index, "stamp": stamp}
    rows = [frame_cells | _hand_cells(hand) for hand in hands]
    return rows if rows else [frame_cells]


def _hand_cells(hand: Hand) -> dict[str, Any]:
    record = hand_record(hand)
    cells = {key: record[key] for key in _SCALAR_KEYS}
    # Users name gestures, and a spreadsheet would run a name like =1+1, or turn 1-2 into a date.
    gesture = cells["gesture"]
    if gesture and not gesture[0].isalpha():
        cells["gesture"] = f"'{gesture}"
    for key, columns in _COLUMNS_OF_KEY.items():
        cells.update(zip(columns, _flattened(record[key]), strict=False))  # `paper` has no angles
    return cells


def _flattened(value: Any) -> list[float]:
    """Lists the numbers in nested lists and dictionaries, in order. Booleans become 0 and 1."""
    if isinstance(value, dict):
        value = list(value.values())
    if isinstance(value, list):
        return [number for part in value for number in _flattened(part)]
    if isinstance(value, bool):
        return [int(value)]
    return [value]
