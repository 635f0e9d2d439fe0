import shutil
import sys

import numpy as np

from hand_tracker import HandTracker
from hand_tracker._util.clock import FrameTime
from hand_tracker.cli.main import main
from hand_tracker.models.archive import SHIPPED
from hand_tracker.segmentation.segmenter import Segmenter
from hand_tracker.settings import Settings
from hand_tracker.synthesis.sequence import KINECT, generate_sequence
from hand_tracker.synthesis.views import any_view
from hand_tracker.training.detector import train_detector
from hand_tracker.training.patches import Subjects, render_patches


def error_of(folder, method):
    (frame,) = generate_sequence(1, seed=1)
    hands = HandTracker(KINECT, method=method, model=folder, min_confidence=0).update(frame.depth_mm, 0.0)
    return min(np.linalg.norm(hand.joints - frame.joints, axis=1).mean() for hand in hands)


def test_even_a_tiny_training_run_learns_roughly_where_the_joints_are(tmp_path):
    assert main(["train", "--out", str(tmp_path), "--scale", "0.005", "--method", "paper", "--method", "ghand"]) == 0
    assert error_of(tmp_path, "paper") < 0.06
    assert error_of(tmp_path, "ghand") < 0.09


def test_a_small_detector_finds_a_hand(tmp_path):
    train_detector(tmp_path, 0.036, 0)
    shutil.copy(SHIPPED / "verifier.npz", tmp_path)
    (frame,) = generate_sequence(1, seed=1)
    regions = Segmenter(Settings(model=str(tmp_path))).update(frame.depth_mm, KINECT, FrameTime(0, 0.0))
    assert min(np.linalg.norm(region.center - frame.joints.mean(axis=0)) for region in regions) < 0.05


def test_training_without_pytorch_says_so_at_once(tmp_path, capsys, monkeypatch):
    monkeypatch.setitem(sys.modules, "torch", None)
    monkeypatch.delitem(sys.modules, "hand_tracker.training.networks", raising=False)
    assert main(["train", "--out", str(tmp_path / "models")]) == 1
    assert "train extra" in capsys.readouterr().err
    assert not list(tmp_path.iterdir())


def test_training_leaves_a_folder_with_data_alone(tmp_path, capsys):
    (tmp_path / "paper.npz").write_text("mine")
    assert main(["train", "--out", str(tmp_path)]) == 1
    assert "already holds data" in capsys.readouterr().err
    assert (tmp_path / "paper.npz").read_text() == "mine"


def test_renders_depend_on_the_seed_and_not_on_the_processes():
    subjects = Subjects(any_view, clutter_share=0.1)
    here, in_workers = (render_patches(subjects, count, (1,)) for count in (20, 1001))
    np.testing.assert_array_equal(here.images, in_workers.images[:20])
    assert not np.array_equal(in_workers.images[:20], in_workers.images[500:520])
