"""Learns when `method: ghand` is looking at a hand, once its forests are trained."""

from pathlib import Path

import numpy as np
from tqdm import trange

from hand_tracker.models.archive import save_archive
from hand_tracker.pose.ghand.angles import AngleForest
from hand_tracker.pose.ghand.base import load_base_forests
from hand_tracker.pose.ghand.model import FILE_NAME, KIND, GHandModel
from hand_tracker.pose.patch import upended_patch
from hand_tracker.synthesis.mesh import TRAINING_MESHES, random_hand
from hand_tracker.synthesis.samples import clutter_sample, hand_sample
from hand_tracker.synthesis.views import any_view
from hand_tracker.training.calibration import fit_log_odds

_PAIRS = 1200


def train_ghand(folder: Path, scale: float, seed: int) -> None:
    """Reads the forests from `folder`, and writes the weights there."""
    model, rng = (
        GHandModel(*load_base_forests(folder), AngleForest.load(folder), np.zeros(4)),
        np.random.default_rng((seed, 5)),
    )
    cues = []
    for pair in trange(max(round(min(scale, 1) * _PAIRS), 20), desc="calibrating"):
        if pair % 20 == 0:
            mesh = random_hand(rng, TRAINING_MESHES)
        for region in (hand_sample(rng, mesh, any_view).region, clutter_sample(rng)):
            cues.append(model.estimate(region, upended_patch(region)).cues)
    weights = fit_log_odds(np.array(cues), np.arange(len(cues)) % 2 == 0)
    save_archive(folder / FILE_NAME, KIND, {"cue_weights": weights}, {"seed": seed, "scale": scale})
