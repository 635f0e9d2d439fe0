"""Clutter that a trained network takes for a hand, once the pipeline has aligned it as well as it can."""

from pathlib import Path

import numpy as np

from hand_tracker._util.arrays import Array
from hand_tracker.models.patch_format import PATCH_SIDE
from hand_tracker.pose.unified.views import Viewer
from hand_tracker.synthesis.samples import clutter_sample

_LEAST_ODDS = -1.0


def find_lookalikes(folder: Path, count: int, seed: np.random.SeedSequence) -> Array:
    """Patches (n, 96, 96) from `count` pieces of clutter, with the models in `folder`."""
    rng, viewer, images = np.random.default_rng(seed), Viewer(folder), []
    for _ in range(count):
        region = clutter_sample(rng)
        view = viewer.afresh(region)
        if view.reading.hand_logit > _LEAST_ODDS:
            views = (view, *viewer.both_sides(region, view, again=True))
            images += [each.patch.image for each in views if each.reading.hand_logit > _LEAST_ODDS]
    return np.array(images, np.uint8).reshape(-1, PATCH_SIDE, PATCH_SIDE)
