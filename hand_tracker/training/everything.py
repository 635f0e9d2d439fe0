"""Trains every shipped model, in an order that holds one rendered set in memory at a time."""

from collections.abc import Callable, Collection
from functools import partial
from pathlib import Path

from hand_tracker.errors import HandTrackerError
from hand_tracker.training.angles import train_angles
from hand_tracker.training.base import train_coarse_base, train_fine_base
from hand_tracker.training.detector import train_detector
from hand_tracker.training.joint_votes import train_aligned_votes, train_paper
from hand_tracker.training.sets import ALIGNED, PRINCIPAL_AXIS, UPRIGHT, render_set
from hand_tracker.training.weighing import learn_verdict_weights

Step = Callable[[Path, float, int], None]
"""Writes some models into a folder, given the scale and the seed."""


def steps_for(methods: Collection[str], start: Path | None = None) -> dict[str, Step]:
    """Returns the named steps that train what `methods` need, in order. The networks go on from those in `start`."""
    methods = {"unified" if method == "fused" else method for method in methods}  # They have the same models.
    steps: dict[str, Step] = {}
    if "unified" in methods:
        try:
            from hand_tracker.training.networks import check_start, train_networks
        except ModuleNotFoundError as error:
            raise HandTrackerError(
                f"training the unified method needs {error.name}: install this package's train extra, "
                "or choose --method paper or --method ghand"
            ) from error
        if start:
            check_start(start)
        steps["detector"] = train_detector
        steps[f"networks from {start.resolve()}" if start else "networks"] = partial(train_networks, start=start)
        steps["verdict"] = learn_verdict_weights
    elif start:
        raise HandTrackerError("--start-from is for the networks, which only --method unified trains: leave one out")
    if "paper" in methods:
        steps["paper"] = _train_paper
    if "ghand" in methods or "unified" in methods:
        steps["aligned forests"] = _train_aligned_forests
    if "ghand" in methods:
        steps["coarse base"] = _train_coarse_base
    return steps


def _train_paper(folder: Path, scale: float, seed: int) -> None:
    train_paper(folder, render_set(UPRIGHT, scale, seed))


def _train_coarse_base(folder: Path, scale: float, seed: int) -> None:
    train_coarse_base(folder, render_set(PRINCIPAL_AXIS, scale, seed))


def _train_aligned_forests(folder: Path, scale: float, seed: int) -> None:
    aligned = render_set(ALIGNED, scale, seed)
    for trainer in (train_fine_base, train_angles, train_aligned_votes):
        trainer(folder, aligned)
