"""Accuracy on real frames may not fall below what docs/figures.md reports, less a small margin."""

import os
from pathlib import Path

import pytest

from hand_tracker.evaluation.recorded import recorded_set
from hand_tracker.evaluation.scores import evaluate
from hand_tracker.evaluation.variations import varied

FOLDER = Path(os.environ.get("HAND_TRACKER_RECORDINGS", "/nowhere"))
pytestmark = pytest.mark.skipif(not FOLDER.is_dir(), reason="HAND_TRACKER_RECORDINGS names no folder")

HIGHER_IS_BETTER = {"found", "fingers_right"}
BOUNDS = {}


@pytest.mark.parametrize("name", BOUNDS)
def test_accuracy_has_not_dropped(name):
    scores = evaluate(recorded_set(FOLDER / name), list(BOUNDS[name]))
    for method, bounds in BOUNDS[name].items():
        figures = scores[method].figures()
        for figure, bound in bounds.items():
            assert figures[figure] >= bound if figure in HIGHER_IS_BETTER else figures[figure] <= bound, (
                method,
                figure,
            )


@pytest.mark.parametrize(("turn", "mirror"), [(90, False), (180, True)])
def test_turning_or_mirroring_the_camera_changes_the_error_little(turn, mirror):
    samples = list(recorded_set(FOLDER / "senz3d_a"))[:150]
    plain, changed = (
        evaluate(each)["unified"].figures()["tips_mm"] for each in (samples, varied(samples, turn, mirror))
    )
    assert changed == pytest.approx(plain, rel=0.1)
