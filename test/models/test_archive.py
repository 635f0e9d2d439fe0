import json
import shutil

import numpy as np
import pytest

from hand_tracker import HandTracker, HandTrackerError
from hand_tracker.models.archive import SHIPPED
from hand_tracker.synthesis.sequence import KINECT

FILES = sorted(SHIPPED.glob("*.npz"))


@pytest.fixture
def folder(tmp_path):
    for file in FILES:
        shutil.copy(file, tmp_path)
    return tmp_path


def rewrite(path, name, change):
    with np.load(path) as file:
        arrays = dict(file)
    arrays[name] = change(arrays[name])
    np.savez(path, **{name: array for name, array in arrays.items() if array is not None})


def load(folder, name):
    method = {"paper": "paper", "fine_base": "ghand"}.get(name, "unified")
    HandTracker(KINECT, model=folder, method=method, proposals="all")


def test_shipped_models_say_how_they_were_made_and_fit_their_budget():
    assert sum(file.stat().st_size for file in FILES) < 25e6
    for file in FILES:
        header = json.loads(np.load(file, allow_pickle=False)["header"].item())
        assert header["version"] == 1
        assert {"seed", "scale"} <= set(header["provenance"])


@pytest.mark.parametrize(
    ("model", "array", "change", "message"),
    [
        ("paper", "is_split", lambda a: a[::-1], "a tree has a loop"),
        ("paper", "is_split", lambda a: a | True, "it has no trees"),
        ("paper", "split_offsets", lambda a: a[1:], "split_offsets is int8"),
        ("paper", "votes", lambda a: a | 64, "a vote is for no joint"),
        ("paper", "vote_counts", lambda a: a + 1, "votes is int8"),
        ("paper", "bandwidths", lambda a: a * 0, "a bandwidth is out of range"),
        ("paper", "thresholds", lambda a: a * np.nan, "thresholds is not finite"),
        ("paper", "thresholds", lambda a: a.astype(object), "not a readable model"),
        ("paper", "thresholds", lambda a: None, "it lacks thresholds"),
        ("paper", "header", lambda a: a.item().replace('"version": 1', '"version": 2'), "upgrade hand_tracker"),
        ("detector", "votes", lambda a: a[:, 1:], "votes is int8"),
        ("fine_base", "votes", lambda a: a[:, :1], "votes is int8"),
        ("angles", "templates", lambda a: a[1:], "templates is uint8"),
        ("network", "onnx", lambda a: a[:1000], "its network does not run"),
        ("judge", "hand_weights", lambda a: a[1:], "hand_weights is float64"),
    ],
)
def test_a_damaged_model_is_refused_by_name(folder, model, array, change, message):
    rewrite(folder / f"{model}.npz", array, change)
    with pytest.raises(HandTrackerError, match=message) as error:
        load(folder, model)
    assert f"{model}.npz" in str(error.value)


@pytest.mark.parametrize("damage", [lambda b: b"", lambda b: b[: len(b) // 2], lambda b: b[:9000] + b[:99] + b[9099:]])
def test_damaged_bytes_are_refused(folder, damage):
    (folder / "paper.npz").write_bytes(damage((folder / "paper.npz").read_bytes()))
    with pytest.raises(HandTrackerError, match="is damaged"):
        load(folder, "paper")


def test_a_missing_or_misplaced_model_is_refused(folder):
    with pytest.raises(HandTrackerError, match="cannot read the model"):
        load(folder / "elsewhere", "paper")
    shutil.copy(folder / "angles.npz", folder / "paper.npz")
    with pytest.raises(HandTrackerError, match="holds a 'joint angles' model"):
        load(folder, "paper")
