"""Poudel's figures 3 and 4, on small forests trained for the purpose."""

from functools import cache

import numpy as np
from classification import PartForest

from hand_tracker.evaluation.plots import Panel
from hand_tracker.models.patch_format import PIXEL_SIZE
from hand_tracker.synthesis.mesh import UNSEEN_MESHES
from hand_tracker.synthesis.views import paper_view
from hand_tracker.training.feature_pool import POOL_SIZE, WINDOWS, feature_pool, random_features
from hand_tracker.training.grower import Grown, Growth, grow
from hand_tracker.training.patches import PatchSet, Subjects, render_patches
from hand_tracker.training.pixels import draw_pixels
from hand_tracker.training.tuning import joint_errors, search_joint_parameters
from hand_tracker.training.vote_leaves import Clustering, learn_votes

GROWTH = Growth(least_in_leaf=20, features_per_node=80, pixels_per_node=400)
USUAL_SIZE, SIZES = 4000, (1000, 4000, 12000, 30000)
ERROR = "Mean joint error, mm"


@cache
def sets(family: str | None, count: int) -> tuple[PatchSet, PatchSet, PatchSet]:
    """For training, for tuning, and of unseen shapes for scoring."""
    seen, unseen = Subjects(paper_view, family=family), Subjects(paper_view, meshes=UNSEEN_MESHES, family=family)
    return render_patches(seen, count, (7, 0)), render_patches(seen, 150, (7, 1)), render_patches(unseen, 500, (7, 2))


def mixed(count: int = USUAL_SIZE) -> tuple[PatchSet, PatchSet, PatchSet]:
    training, tuning, unseen = sets(None, max(SIZES))
    return training.rows(slice(count)), tuning, unseen


@cache
def pool():
    return feature_pool(mixed(10_000)[0], np.random.default_rng(0))


def grown(training: PatchSet, features=None, **growth: int) -> Grown:
    rng = np.random.default_rng(1)
    pixels = [draw_pixels(training, 30, rng) for _ in range(3)]
    return grow(training.images, pixels, pool() if features is None else features, GROWTH._replace(**growth), rng)


def regression_errors(trees: Grown, training: PatchSet, tuning: PatchSet, unseen: PatchSet):
    forest = search_joint_parameters(learn_votes(trees, training, Clustering(0.01, 0.15), 0), tuning)
    return 1000 * joint_errors(forest, unseen).mean(axis=0)


def both_forests(data: tuple[PatchSet, PatchSet, PatchSet], depth: int) -> dict:
    trees = grown(data[0], depth=depth)
    classification = 1000 * PartForest.from_grown(trees).joint_errors(*data[1:]).mean(axis=0)
    return {"regression": regression_errors(trees, *data), "classification": classification}


def baseline() -> list[Panel]:
    cases = {"Spread hands, 3,000 renders, depth 10": (sets("spread", 3000), 10), "All poses, depth 20": (mixed(), 20)}
    return [
        Panel(title, "Joint", "Error, mm", {name: dict(enumerate(e)) for name, e in both_forests(*case).items()})
        for title, case in cases.items()
    ]


def features() -> list[Panel]:
    training, _, unseen = mixed()

    def precision(features) -> float:
        return PartForest.from_grown(grown(training, features)).precision(unseen)

    rng = np.random.default_rng(2)
    uniform = {1000 * PIXEL_SIZE * window: precision(random_features(window, POOL_SIZE, rng)) for window in WINDOWS}
    lines = {"one window": uniform, "feature pool": dict.fromkeys(uniform, precision(pool()))}
    return [Panel("3,200 features", "Reach of an offset, mm", "Pixels given the right part", lines)]


def growth() -> list[Panel]:
    data = mixed()
    thresholds = {n: regression_errors(grown(data[0], thresholds=n), *data).mean() for n in (2, 8, 32, 64)}
    depths = {depth: both_forests(data, depth) for depth in (4, 7, 10, 14, 20)}
    by_depth = {name: {depth: errors[name].mean() for depth, errors in depths.items()} for name in depths[20]}
    sizes = {size: regression_errors(grown(mixed(size)[0]), *mixed(size)).mean() for size in SIZES}
    return [
        Panel("Thresholds", "Thresholds for each feature", ERROR, {"regression": thresholds}),
        Panel("Depth", "Tree depth", ERROR, by_depth),
        Panel("Training size", "Renders", ERROR, {"regression": sizes}),
    ]
