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
from hand_tracker.pose.glance import hand_odds, worth_a_look
from hand_tracker.pose.patch import Patch, aligned_patch, upended_patch
from hand_tracker.pose.proposals import Proposals, probability
from hand_tracker.segmentation.region import Region

FILE_NAME, KIND = "ghand.npz", "ghand cues"
VERDICT_PIXELS = 48

_SIDE_GAIN = 4.0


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
        """From a folder of models."""
        cue_weights = load_archive(folder / FILE_NAME, KIND).array("cue_weights", np.float64, (4,))
        return cls(*load_base_forests(folder), AngleForest.load(folder), cue_weights)

    def propose(self, region: Region, thorough: bool = False) -> list[Proposals]:
        """One whole hand, or nothing for a region that is plainly no hand (unless `thorough`)."""
        patch = upended_patch(region)
        if not (worth_a_look(self.coarse.trees, self.coarse.hand_shares, patch.image) or thorough):
            return []
        return self.proposals(region, self.estimate(region, patch))

    def proposals(self, region: Region, estimate: Estimate | None) -> list[Proposals]:
        """An estimate, if there is one, as it is handed on."""
        if estimate is None:
            return []
        confidence = probability(float(self.cue_weights @ estimate.cues))
        evidence = _SIDE_GAIN * math.log(estimate.density / estimate.other_density)
        joints, errors = estimate.joints[None], TYPICAL_ERRORS[None]
        return [Proposals(region, estimate.side, confidence, evidence, candidates=joints, candidate_errors=errors)]

    def estimate(self, region: Region, upended: Patch) -> Estimate:
        """Whether or not the region is a hand."""
        aligned = aligned_patch(region, self.coarse.find(upended)[0].palm_to_camera)
        base, other = self.fine.find(aligned)
        joints, misses = self.angles.best_hand(aligned_patch(region, base.palm_to_camera, base.side), self.sharpness)
        verdict = hand_odds(self.fine.trees, self.fine.hand_shares, aligned.image, VERDICT_PIXELS)
        return Estimate(base.side, joints, base.density, other.density, verdict, misses)
