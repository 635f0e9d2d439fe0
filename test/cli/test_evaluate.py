import csv
import json
import sys
from pathlib import Path

import pytest

from hand_tracker.settings import METHODS, Settings


@pytest.fixture(autouse=True)
def _work_in(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("layout", ["folder", "bag"])
def test_a_labelled_recording(succeed, layout):
    succeed("synth", "scene", "--frames", 3, "--format", layout)
    rows = [line.split("|")[1:3] for line in succeed("evaluate", "scene", "--mirror", "--no-color").splitlines()]
    values = {row[0].strip(): row[1].strip() for row in rows if row}
    assert values["Figure"] == Settings.method
    assert float(values["found"]) > 0.5
    assert 0 < float(values["index_tip"]) < 60


def test_files_for_several_sources_and_methods(succeed, landmark_model):
    succeed("synth", "=scene", "--frames", 1, "--format", "folder")
    methods = [f"--method={method}" for method in METHODS]
    succeed("evaluate", "synthetic:top", "=scene", "--frames", 2, "--turn", 90, "--out", "out", *methods)
    scores = json.loads(Path("out/scores.json").read_text())
    assert {source: tuple(by_method) for source, by_method in scores.items()} == dict.fromkeys(scores, METHODS)
    rows = list(csv.DictReader(Path("out/scores.csv").read_text().splitlines()))
    assert {row["source"] for row in rows} == {"synthetic:top", "'=scene"}
    assert float(rows[0]["value"]) == scores["synthetic:top"][METHODS[0]]["figures"]["found"]
    assert len(list(Path("out").glob("*.png"))) == 5


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["synthetic:front", "synthetic:side"], "no synthetic set 'side': choose one of front, top, any, sequences"),
        (["synthetic:any", "--distances", 1, 0.5], "give the nearer one first"),
        (["nowhere"], "nowhere does not exist"),
        (["msra:."], "holds no joint.txt"),
    ],
)
def test_bad_sources_leave_nothing(fail, words, message):
    assert message in fail("evaluate", *words, "--out", "out")
    assert not Path("out").exists()


def test_labels_that_do_not_fit(succeed, fail):
    succeed("synth", "scene", "--frames", 1, "--format", "folder")
    assert "scene already holds data" in fail("evaluate", "scene", "--out", "scene")
    Path("scene/labels.jsonl").write_text('{"frame": 1, "present": false}')
    assert "labels frame 1, but there are 1 frames" in fail("evaluate", "scene")
    Path("scene/labels.jsonl").unlink()
    assert "labels.jsonl is missing or empty" in fail("evaluate", "scene")


def test_without_matplotlib(fail, monkeypatch):
    monkeypatch.delitem(sys.modules, "hand_tracker.evaluation.plots", raising=False)
    monkeypatch.setitem(sys.modules, "matplotlib.figure", None)
    assert "plots need matplotlib: install it" in fail("evaluate", "synthetic:front", "--out", "out")
