"""Learns when `method: ghand` is looking at a hand, once its forests are trained."""

from pathlib import Path

import numpy as np
from tqdm import trange

from hand_tracker.models.archive import save_archive
from hand_tracker.pose.ghand.angles import AngleForest
from hand_tracker.pose.ghand.base import load_base_forests
from hand_tracker.pose.ghand.model import FILE_NAME, KIND, GHandModel
from hand_tracker.pose.patch import principal_axis_patch
from hand_tracker.synthesis.mesh import TRAINING_MESHES, random_hand
from hand_tracker.synthesis.samples import clutter_sample, hand_sample
from hand_tracker.synthesis.views import any_view
from hand_tracker.training.calibration import fit_log_odds

_PAIRS = 1200  # Of a hand and a piece of clutter, at scale 1 or more.
_FEWEST_PAIRS = 20  # At any scale.
_PAIRS_PER_SHAPE = 20  # After which a new hand shape is drawn.
_RANDOM_STREAM = 5  # Keeps its random numbers apart from the other trainers'.
_CUE_COUNT = 4  # The length of `Estimate.cues`.


def train_ghand(folder: Path, scale: float, seed: int) -> None:
    """Reads the forests from `folder`, fits the weights of their cues, and writes the weights there."""
    coarse, fine = load_base_forests(folder)
    model = GHandModel(coarse, fine, AngleForest.load(folder), cue_weights=np.zeros(_CUE_COUNT))
    rng = np.random.default_rng((seed, _RANDOM_STREAM))
    pair_count = max(round(min(scale, 1) * _PAIRS), _FEWEST_PAIRS)
    cues = []
    is_hand = []
    for pair in trange(pair_count, desc="calibrating"):
        if pair % _PAIRS_PER_SHAPE == 0:
            mesh = random_hand(rng, TRAINING_MESHES)
        hand = hand_sample(rng, mesh, any_view).region
        clutter = clutter_sample(rng)
        for region in (hand, clutter):
            cues.append(model.estimate(region, principal_axis_patch(region)).cues)
            is_hand.append(region is hand)
    weights = fit_log_odds(np.array(cues), np.array(is_hand))
    save_archive(folder / FILE_NAME, KIND, {"cue_weights": weights}, {"seed": seed, "scale": scale})
