"""`method: ghand`: base forest, alignment, joint-angle forest and DOT, on each frame alone."""

import math
from pathlib import Path
from typing import NamedTuple

import numpy as np

from hand_tracker.arrays import Array
from hand_tracker.hand import Side
from hand_tracker.models.archive import load_archive
from hand_tracker.pose.angles import SHARPNESS, TYPICAL_ERRORS, AngleForest
from hand_tracker.pose.base import BaseForest, load_base_forests
from hand_tracker.pose.glance import hand_odds, worth_a_look
from hand_tracker.pose.patch import Patch, aligned_patch, upended_patch
from hand_tracker.pose.proposals import Proposals, probability
from hand_tracker.segmentation.region import Region

FILE_NAME, KIND = "ghand.npz", "ghand cues"

_SIDE_GAIN = 4.0


class Estimate(NamedTuple):
    """One frame's hand."""

    side: Side
    joints: Array
    side_evidence: float
    cues: Array
    """What tells a hand from clutter, (4,): a constant, the leaves' verdict, the votes' agreement, DOT's match."""


class GHandModel(NamedTuple):
    """The forests, and the weights (4,) that turn an estimate's cues into log odds."""

    coarse: BaseForest
    fine: BaseForest
    angles: AngleForest
    cue_weights: Array
    sharpness: float = SHARPNESS

    @classmethod
    def load(cls, folder: Path) -> "GHandModel":
        """From a folder of models."""
        cue_weights = load_archive(folder / FILE_NAME, KIND).array("cue_weights", np.float64, (4,))
        return cls(*load_base_forests(folder), AngleForest.load(folder), cue_weights)

    def propose(self, region: Region, thorough: bool = False) -> list[Proposals]:
        """One whole hand, or nothing for a region that is plainly no hand (unless `thorough`)."""
        patch = upended_patch(region)
        if not (worth_a_look(self.coarse.trees, self.coarse.hand_shares, patch.image) or thorough):
            return []
        side, joints, evidence, cues = self.estimate(region, patch)
        confidence = probability(float(self.cue_weights @ cues))
        return [
            Proposals(
                region, side, confidence, evidence, candidates=joints[None], candidate_errors=TYPICAL_ERRORS[None]
            )
        ]

    def estimate(self, region: Region, upended: Patch) -> Estimate:
        """Whether or not the region is a hand."""
        aligned = aligned_patch(region, self.coarse.find(upended)[0].palm_to_camera)
        base, other = self.fine.find(aligned)
        joints, misses = self.angles.best_hand(aligned_patch(region, base.palm_to_camera, base.side), self.sharpness)
        verdict = hand_odds(self.fine.trees, self.fine.hand_shares, aligned.image, 48)
        cues = np.array([1, verdict, math.log(base.density), misses / 10])
        return Estimate(base.side, joints, _SIDE_GAIN * math.log(base.density / other.density), cues)
