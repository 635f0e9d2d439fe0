"""Trains a joint-vote forest, from rendering to the last grid search."""

from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from hand_tracker.pose.joint_votes import JointVoteForest
from hand_tracker.training.feature_pool import feature_pool
from hand_tracker.training.grower import Growth, grow
from hand_tracker.training.patches import Subjects, render_patches
from hand_tracker.training.pixels import draw_pixels
from hand_tracker.training.tuning import joint_errors, search_clustering, search_joint_parameters
from hand_tracker.training.vote_leaves import learn_votes, prune_votes


class VoteRecipe(NamedTuple):
    """The sizes of one training run."""

    renders: int = 120_000
    held_out: int = 2500
    trees: int = 3
    pixels_per_patch: int = 36
    most_votes: int = 800_000
    growth: Growth = Growth(least_in_leaf=100)

    def scaled(self, scale: float) -> "VoteRecipe":
        """With more or fewer renders."""
        return self._replace(
            renders=max(round(scale * self.renders), 100), held_out=max(round(min(scale, 1) * self.held_out), 30)
        )


def train_joint_votes(
    subjects: Subjects, recipe: VoteRecipe, seed: tuple[int, ...]
) -> tuple[JointVoteForest, dict[str, Any]]:
    """The forest, and a record of how it was made."""
    rng = np.random.default_rng(seed)
    patches = render_patches(subjects, recipe.renders, (*seed, 1))
    held_out = render_patches(replace(subjects, clutter_share=0.0), recipe.held_out, (*seed, 2))

    few = patches.rows(slice(recipe.renders // 10))
    pool = feature_pool(few, rng)
    trial = grow(few.images, [draw_pixels(few, recipe.pixels_per_patch, rng)], pool, recipe.growth, rng)
    clustering = search_clustering(trial, few, held_out)

    pixels = [draw_pixels(patches, recipe.pixels_per_patch, rng) for _ in range(recipe.trees)]
    grown = grow(patches.images, pixels, pool, recipe.growth, rng)
    forest = search_joint_parameters(learn_votes(grown, patches, clustering, int(rng.integers(2**30))), held_out)
    forest = prune_votes(forest, recipe.most_votes)
    return forest, recipe._asdict() | {
        "growth": recipe.growth._asdict(),
        "clustering": clustering._asdict(),
        "held_out_error_mm": round(1000 * float(joint_errors(forest, held_out).mean()), 1),
    }
