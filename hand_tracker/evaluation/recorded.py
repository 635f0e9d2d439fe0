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
    """The arguments are `open_source`'s. The labels are in the folder, or beside a bag that is one file."""
    path = Path(path)
    with open_source(path, calibration, rate, topics) as recording:
        file = (path if path.is_dir() else path.parent) / LABELS_FILE
        labels = read_labels(file)
        if max(labels) >= len(recording):
            raise HandTrackerError(
                f"{file} labels frame {max(labels)}, but there are {len(recording)} frames: "
                "use this recording's own labels, and count frames from 0"
            )
        for index, frame in enumerate(recording):
            yield Sample(frame, labels.get(index))


def read_labels(file: Path) -> dict[int, tuple[Label, ...]]:
    """By frame number. A frame with several hands has a line for each."""
    labels: dict[int, tuple[Label, ...]] = {}
    for number, line in enumerate(file.read_bytes().splitlines() if file.exists() else (), 1):
        if not line.strip():
            continue
        try:
            row = json.loads(line)
            if not isinstance(row, dict) or type(row.get("frame")) is not int or row["frame"] < 0:
                raise ValueError('it needs a "frame" number of 0 or more')
            hands = () if row.get("present") is False else (_label(row),)
            labels[row["frame"]] = labels.get(row["frame"], ()) + hands
        except (TypeError, ValueError) as error:
            cause = "it is not valid JSON" if isinstance(error, json.JSONDecodeError) else error
            raise HandTrackerError(f"line {number} of {file} is not a label ({cause}): correct or remove it") from error
    if not labels:
        raise HandTrackerError(f"{file} is missing or empty: write a line in it for each frame to score")
    return labels


def _label(row: dict[str, Any]) -> Label:
    side, straight = row.get("side"), row.get("straight")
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
        raise ValueError(f'"{key}" must be {" by ".join(map(str, shape))} finite numbers')
    return values
