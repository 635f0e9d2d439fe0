"""Trains a joint-vote forest, from the feature pool to the last grid search."""

from pathlib import Path
from typing import Any

import numpy as np

from hand_tracker.models.archive import save_archive
from hand_tracker.pose.paper.joint_votes import ALIGNED_FILE_NAME, KIND, JointVoteForest
from hand_tracker.training.feature_pool import feature_pool
from hand_tracker.training.grower import Growth, grow
from hand_tracker.training.pixels import draw_pixels
from hand_tracker.training.sets import TrainingSet
from hand_tracker.training.tuning import joint_errors, search_clustering, search_joint_parameters
from hand_tracker.training.vote_leaves import learn_votes, prune_votes

_TREES, _PIXELS_PER_TREE, _MOST_PIXELS_PER_PATCH, _MOST_VOTES = 3, 2_800_000, 50, 550_000
_TRIAL_PATCHES = 10_000
_GROWTH = Growth(depth=20, least_in_leaf=60, features_per_node=130, pixels_per_node=800)


def train_joint_votes(data: TrainingSet) -> tuple[JointVoteForest, dict[str, Any]]:
    """The forest, with the feature pool and every grid search; and a record of how it was made."""
    rng, patches = np.random.default_rng(data.seed), data.patches
    few = patches.rows(slice(_TRIAL_PATCHES))
    pool = feature_pool(few, rng)
    trial = grow(few.images, [draw_pixels(few, _MOST_PIXELS_PER_PATCH, rng)], pool, _GROWTH, rng)
    clustering = search_clustering(trial, few, data.held_out)

    per_patch = min(max(round(_PIXELS_PER_TREE / len(patches.images)), 1), _MOST_PIXELS_PER_PATCH)
    grown = grow(patches.images, [draw_pixels(patches, per_patch, rng) for _ in range(_TREES)], pool, _GROWTH, rng)
    forest = learn_votes(grown, patches, clustering, int(rng.integers(2**30)))
    forest = prune_votes(search_joint_parameters(forest, data.held_out), _MOST_VOTES)
    error_mm = round(1000 * float(joint_errors(forest, data.held_out).mean()), 1)
    return forest, data.provenance | _GROWTH._asdict() | {"votes": clustering._asdict(), "held_out_error_mm": error_mm}


def train_aligned_votes(folder: Path, data: TrainingSet) -> None:
    """The forest of `method: unified`, from aligned patches."""
    forest, provenance = train_joint_votes(data)
    save_archive(folder / ALIGNED_FILE_NAME, KIND, forest.arrays(), provenance)
