"""Trains a joint-vote forest, from the feature pool to the last grid search."""

from pathlib import Path
from typing import Any

import numpy as np

from hand_tracker.models.archive import save_archive
from hand_tracker.pose.paper import model
from hand_tracker.pose.paper.joint_votes import ALIGNED_FILE_NAME, KIND, JointVoteForest
from hand_tracker.training.feature_pool import feature_pool
from hand_tracker.training.grower import Growth, grow
from hand_tracker.training.pixels import draw_pixels
from hand_tracker.training.sets import TrainingSet
from hand_tracker.training.tuning import joint_errors, search_clustering, search_joint_parameters
from hand_tracker.training.vote_leaves import learn_votes, prune_votes

_TREES = 3
_PIXELS_PER_TREE = 2_800_000  # Shared evenly among the patches.
_MOST_PIXELS_PER_PATCH = 50
_MOST_VOTES = 550_000  # In the whole forest, after pruning.
_TRIAL_PATCHES = 10_000  # The feature pool and the training bandwidth are chosen on this many.
_GROWTH = Growth(depth=20, least_in_leaf=60, features_per_node=130, pixels_per_node=800)


def train_joint_votes(data: TrainingSet) -> tuple[JointVoteForest, dict[str, Any]]:
    """Chooses the features, grows the forest and tunes it. Returns it, and a record of how it was made."""
    rng = np.random.default_rng(data.seed)
    patches = data.patches
    trial_patches = patches.rows(slice(_TRIAL_PATCHES))
    pool = feature_pool(trial_patches, rng)
    trial_pixels = draw_pixels(trial_patches, _MOST_PIXELS_PER_PATCH, rng)
    trial = grow(trial_patches.images, [trial_pixels], pool, _GROWTH, rng)
    clustering = search_clustering(trial, trial_patches, data.held_out)

    per_patch = min(max(round(_PIXELS_PER_TREE / len(patches.images)), 1), _MOST_PIXELS_PER_PATCH)
    tree_pixels = [draw_pixels(patches, per_patch, rng) for _ in range(_TREES)]
    grown = grow(patches.images, tree_pixels, pool, _GROWTH, rng)
    forest = learn_votes(grown, patches, clustering, seed=int(rng.integers(2**30)))
    forest = search_joint_parameters(forest, data.held_out)
    forest = prune_votes(forest, _MOST_VOTES)

    error_mm = round(1000 * float(joint_errors(forest, data.held_out).mean()), 1)
    provenance = data.provenance | _GROWTH._asdict() | {"votes": clustering._asdict(), "held_out_error_mm": error_mm}
    return forest, provenance


def train_paper(folder: Path, data: TrainingSet) -> None:
    """Trains the forest of `method: paper` on upright patches, and writes it into `folder`."""
    forest, provenance = train_joint_votes(data)
    save_archive(folder / model.FILE_NAME, KIND, forest.arrays(), provenance)


def train_aligned_votes(folder: Path, data: TrainingSet) -> None:
    """Trains the forest of `method: unified` on aligned patches, and writes it into `folder`."""
    forest, provenance = train_joint_votes(data)
    save_archive(folder / ALIGNED_FILE_NAME, KIND, forest.arrays(), provenance)
