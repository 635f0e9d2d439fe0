"""Image folders and bags that come with a `labels.jsonl`."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from hand_tracker._util.arrays import Array
from hand_tracker.anatomy.joints import JOINT_COUNT
from hand_tracker.errors import HandTrackerError
from hand_tracker.evaluation.sample import Label, Sample
from hand_tracker.hand import SIDES
from hand_tracker.recordings.bag_reader import Topics
from hand_tracker.recordings.jsonl import LABELS_FILE
from hand_tracker.recordings.source import open_source


def recorded_set(
    path: str | Path, calibration: str | Path | None = None, rate: float | None = None, topics: Topics | None = None
) -> Iterator[Sample]:
    """Reads a recording with its labels, which are in its folder, or beside a bag that is one file.

    The arguments are those of `open_source`.
    """
    path = Path(path)
    with open_source(path, calibration, rate, topics) as recording:
        folder = path if path.is_dir() else path.parent
        file = folder / LABELS_FILE
        labels = read_labels(file)
        if max(labels) >= len(recording):
            raise HandTrackerError(
                f"{file} labels frame {max(labels)}, but there are {len(recording)} frames: "
                "use this recording's own labels, and count frames from 0"
            )
        for index, frame in enumerate(recording):
            yield Sample(frame, labels.get(index))


def read_labels(file: Path) -> dict[int, tuple[Label, ...]]:
    """Returns a file's labels by frame number. A frame with several hands has a line for each."""
    labels: dict[int, tuple[Label, ...]] = {}
    lines = file.read_bytes().splitlines() if file.exists() else []
    for number, line in enumerate(lines, 1):
        if not line.strip():
            continue
        try:
            frame, hands = _parse_line(line)
        except (TypeError, ValueError) as error:
            cause = "it is not valid JSON" if isinstance(error, json.JSONDecodeError) else error
            raise HandTrackerError(f"line {number} of {file} is not a label ({cause}): correct or remove it") from error
        labels[frame] = labels.get(frame, ()) + hands
    if not labels:
        raise HandTrackerError(f"{file} is missing or empty: write a line in it for each frame to score")
    return labels


def _parse_line(line: bytes) -> tuple[int, tuple[Label, ...]]:
    """Returns a line's frame number, and its one label, or none if it says that the frame has no hand."""
    row = json.loads(line)
    if not isinstance(row, dict) or type(row.get("frame")) is not int or row["frame"] < 0:
        raise ValueError('it needs a "frame" number of 0 or more')
    if row.get("present") is False:
        return row["frame"], ()
    return row["frame"], (_label(row),)


def _label(row: dict[str, Any]) -> Label:
    side = row.get("side")
    straight = row.get("straight")
    if side not in (None, *SIDES):
        raise ValueError('"side" must be "left" or "right"')
    if straight is not None and not (isinstance(straight, str) and re.fullmatch("[01]{4}", straight)):
        raise ValueError('"straight" must be four of 0 and 1, such as "1100"')
    if "joints" in row:
        joints = _numbers(row, "joints", (JOINT_COUNT, 3))
        return Label(joints.mean(axis=0), joints, side, straight)
    if "near" in row:
        return Label(_numbers(row, "near", (3,)), None, side, straight)
    raise ValueError('it needs "joints", "near" or "present": false')


def _numbers(row: dict[str, Any], key: str, shape: tuple[int, ...]) -> Array:
    values = np.array(row[key], float)
    if values.shape != shape or not np.isfinite(values).all():
        size = " by ".join(map(str, shape))
        raise ValueError(f'"{key}" must be {size} finite numbers')
    return values
