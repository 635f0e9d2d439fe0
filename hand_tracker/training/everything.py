"""Trains every shipped model, in an order that holds one rendered set in memory at a time."""

import shutil
from collections.abc import Collection
from pathlib import Path

from hand_tracker.errors import HandTrackerError
from hand_tracker.models.archive import SHIPPED
from hand_tracker.segmentation import verifier
from hand_tracker.training.angles import train_angles
from hand_tracker.training.base import train_coarse_base, train_fine_base
from hand_tracker.training.detector import train_detector
from hand_tracker.training.ghand import train_ghand
from hand_tracker.training.joint_votes import train_aligned_votes
from hand_tracker.training.paper import train_paper
from hand_tracker.training.sets import ALIGNED, PRINCIPAL_AXIS, UPRIGHT, render_set


def train(folder: Path, methods: Collection[str], scale: float, seed: int) -> None:
    """Writes the models that `methods` need into `folder`. `scale` multiplies the number of renders."""
    aligned_trainers = [train_fine_base, train_angles]
    if "unified" in methods:
        try:
            from hand_tracker.training.network import train_network
            from hand_tracker.training.verifier import train_verifier
        except ModuleNotFoundError as error:
            raise HandTrackerError(
                f"training the unified method needs {error.name}: install this package's train extra, "
                "or choose --method paper or --method ghand"
            ) from error
        aligned_trainers += [train_aligned_votes, train_network]
        train_detector(folder, scale, seed)
        train_verifier(folder, scale, seed)
    elif "ghand" in methods:  # Its forests need no PyTorch, so it takes the shipped verifier.
        folder.mkdir(exist_ok=True)
        shutil.copy(SHIPPED / verifier.FILE_NAME, folder)
    if "paper" in methods:
        train_paper(folder, render_set(UPRIGHT, scale, seed))
    if "ghand" in methods or "unified" in methods:
        train_coarse_base(folder, render_set(PRINCIPAL_AXIS, scale, seed))
        aligned = render_set(ALIGNED, scale, seed)
        for trainer in aligned_trainers:
            trainer(folder, aligned)
    if "ghand" in methods:
        train_ghand(folder, scale, seed)
