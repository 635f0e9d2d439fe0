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


def train_paper(folder: Path, data: TrainingSet) -> None:
    """From upright patches."""
    forest, provenance = train_joint_votes(data)
    mixed = render_patches(Subjects(paper_view, clutter_share=0.5), len(data.held_out.images), (*data.seed, 2))
    cues = [
        hand_cues(forest, image, vote_for_joints(forest, image, distance)[1])
        for image, distance in zip(mixed.images, mixed.distances, strict=True)
    ]
    weights = {"cue_weights": fit_log_odds(np.array(cues), mixed.is_hand)}
    save_archive(folder / FILE_NAME, KIND, forest.arrays() | weights, provenance)
