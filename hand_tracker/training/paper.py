"""Trains the model of `method: paper`."""

from pathlib import Path

import numpy as np

from hand_tracker.models.archive import save_archive
from hand_tracker.pose.paper.joint_votes import KIND, vote_for_joints
from hand_tracker.pose.paper.model import FILE_NAME, hand_cues
from hand_tracker.synthesis.views import paper_view
from hand_tracker.training.calibration import fit_log_odds
from hand_tracker.training.joint_votes import train_joint_votes
from hand_tracker.training.patches import Subjects, render_patches
from hand_tracker.training.sets import TrainingSet

_CALIBRATION_SUBJECTS = Subjects(paper_view, clutter_share=0.5)  # The weights of the cues are fitted on these.


def train_paper(folder: Path, data: TrainingSet) -> None:
    """Trains the forest on upright patches, fits the weights that tell hands from clutter, and writes both."""
    forest, provenance = train_joint_votes(data)
    patches = render_patches(_CALIBRATION_SUBJECTS, len(data.held_out.images), (*data.seed, 2))
    cues = []
    for image, distance in zip(patches.images, patches.distances, strict=True):
        _, scores = vote_for_joints(forest, image, distance)
        cues.append(hand_cues(forest, image, scores))
    weights = fit_log_odds(np.array(cues), patches.is_hand)
    save_archive(folder / FILE_NAME, KIND, forest.arrays() | {"cue_weights": weights}, provenance)
