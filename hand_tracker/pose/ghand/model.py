"""`method: ghand`: base forest, alignment, joint-angle forest and DOT, on each frame alone."""

import math
from pathlib import Path
from typing import NamedTuple

import numpy as np

from hand_tracker._util.arrays import Array
from hand_tracker.hand import Side
from hand_tracker.models.archive import load_archive
from hand_tracker.pose.ghand.angles import SHARPNESS, TYPICAL_ERRORS, AngleForest
from hand_tracker.pose.ghand.base import BaseForest, load_base_forests
from hand_tracker.pose.glance import hand_log_odds, may_be_hand
from hand_tracker.pose.patch import Patch, aligned_patch, principal_axis_patch
from hand_tracker.pose.proposals import Hypothesis, Proposals
from hand_tracker.segmentation.region import Region

FILE_NAME = "ghand.npz"
KIND = "ghand cues"
METHOD = "ghand"
VERDICT_PIXELS = 48

_SIDE_GAIN = 4.0  # Log odds of a side, for each unit of the logarithm of the ratio of the two densities.


class Estimate(NamedTuple):
    """One region's hand."""

    side: Side
    joints: Array
    density: float
    other_density: float
    """The shares of the base votes that agree on this side's palm, and on the other side's."""
    verdict: float
    """The log odds that the fine forest's leaves give to its being a hand."""
    misses: float
    """Blocks that DOT's candidates do not match."""

    @property
    def cues(self) -> Array:
        """What tells a hand from clutter, (4,)."""
        return np.array([1, self.verdict, math.log(self.density), self.misses / 10])


class GHandModel(NamedTuple):
    """The forests, and the weights (4,) that turn an estimate's cues into log odds."""

    coarse: BaseForest
    fine: BaseForest
    angles: AngleForest
    cue_weights: Array
    sharpness: float = SHARPNESS

    @classmethod
    def load(cls, folder: Path) -> "GHandModel":
        """Reads the model from a folder of models."""
        cue_weights = load_archive(folder / FILE_NAME, KIND).array("cue_weights", np.float64, (4,))
        return cls(*load_base_forests(folder), AngleForest.load(folder), cue_weights)

    def propose(self, region: Region, thorough: bool = False) -> Proposals | None:
        """Proposes one whole hand. Unless `thorough`, it returns None for a region that is plainly no hand."""
        patch = principal_axis_patch(region)
        if not (may_be_hand(self.coarse.trees, self.coarse.hand_shares, patch.image) or thorough):
            return None
        return self.proposals(region, self.estimate(region, patch))

    def proposals(self, region: Region, estimate: Estimate) -> Proposals:
        """Puts an estimate into the form that is handed on."""
        side_log_odds = _SIDE_GAIN * math.log(estimate.density / estimate.other_density)
        right_log_odds = side_log_odds if estimate.side == "right" else -side_log_odds
        hypothesis = Hypothesis(estimate.side, candidates=estimate.joints[None], candidate_errors=TYPICAL_ERRORS[None])
        return Proposals(region, METHOD, float(self.cue_weights @ estimate.cues), right_log_odds, (hypothesis,))

    def estimate(self, region: Region, patch: Patch) -> Estimate:
        """Runs the three forests, whether or not the region is a hand."""
        aligned = aligned_patch(region, self.coarse.find(patch)[0].palm_to_camera)
        base, other = self.fine.find(aligned)
        joints, misses = self.angles.best_hand(aligned_patch(region, base.palm_to_camera, base.side), self.sharpness)
        verdict = hand_log_odds(self.fine.trees, self.fine.hand_shares, aligned.image, VERDICT_PIXELS)
        return Estimate(base.side, joints, base.density, other.density, verdict, misses)
