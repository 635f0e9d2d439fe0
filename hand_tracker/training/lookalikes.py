"""Hard negatives: clutter that a trained network takes for a hand, once the pipeline has aligned it."""

from pathlib import Path

import numpy as np

from hand_tracker._util.arrays import Array
from hand_tracker.models.patch_format import PATCH_SIDE
from hand_tracker.pose.unified.views import Viewer
from hand_tracker.synthesis.samples import clutter_sample

_LEAST_LOG_ODDS = -1.0  # Clutter is kept if the network's log odds of a hand are above this.


def find_lookalikes(folder: Path, count: int, seed: np.random.SeedSequence) -> Array:
    """Renders `count` pieces of clutter, and returns the patches (n, 96, 96) that fool the models in `folder`."""
    rng = np.random.default_rng(seed)
    viewer = Viewer(folder)
    images = []
    for _ in range(count):
        region = clutter_sample(rng)
        first_view = viewer.afresh(region)
        if first_view.reading.hand_logit > _LEAST_LOG_ODDS:
            views = (first_view, *viewer.both_sides(region, first_view, again=True))
            images += [view.patch.image for view in views if view.reading.hand_logit > _LEAST_LOG_ODDS]
    return np.array(images, np.uint8).reshape(-1, PATCH_SIDE, PATCH_SIDE)
