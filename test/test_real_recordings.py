"""Accuracy on real frames may not fall below what docs/figures.md reports, less a small margin."""

import os
from pathlib import Path

import pytest

from hand_tracker.evaluation.recorded import recorded_set
from hand_tracker.evaluation.scores import evaluate
from hand_tracker.evaluation.variations import varied
from hand_tracker.settings import METHODS

FOLDER = Path(os.environ.get("HAND_TRACKER_RECORDINGS", "/nowhere"))
pytestmark = pytest.mark.skipif(not FOLDER.is_dir(), reason="HAND_TRACKER_RECORDINGS names no folder")

HIGHER_IS_BETTER = {"found", "fingers_right"}
BOUNDS = {
    "kinect1_empty_room": {method: {"false_hand": 0} for method in METHODS},
    "kinect1_signs": {"unified": {"found": 0.92, "fingers_right": 0.89}, "paper": {"found": 0.9}},
    "kinect2_person": {"unified": {"found": 0.99, "hands_per_frame": 1}, "paper": {"found": 0.95}},
    "sr305_person": {"unified": {"found": 1, "hands_per_frame": 1}},
    "realsense_grasp": {"unified": {"found": 0.97, "mean_mm": 19}, "fused": {"found": 0.97, "mean_mm": 17.5}},
    "senz3d_a": {
        "unified": {"found": 0.99, "tips_mm": 13.6, "off_bone_mm": 9.4},
        "paper": {"found": 0.97, "tips_mm": 18},
        "ghand": {"found": 0.97, "tips_mm": 31},
    },
    "senz3d_point": {"unified": {"found": 0.95, "tips_mm": 28}},
    "nohand_bottle": {"unified": {"false_hand": 0}},
    "senz3d_b": {"unified": {"found": 0.99, "tips_mm": 18.3, "off_bone_mm": 12.4}},
}


@pytest.mark.parametrize("name", BOUNDS)
def test_accuracy_has_not_dropped(name, landmark_model):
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
