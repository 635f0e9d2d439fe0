"""`method: ghand`: base forest, alignment, joint-angle forest and DOT, on each frame alone."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from hand_tracker._util.arrays import Array
from hand_tracker.hand import Side
from hand_tracker.pose.ghand.angles import SHARPNESS, TYPICAL_ERRORS, AngleForest
from hand_tracker.pose.ghand.base import BaseForest, load_base_forests
from hand_tracker.pose.patch import aligned_patch, principal_axis_patch
from hand_tracker.pose.proposals import Hypothesis, SidedRegion
from hand_tracker.segmentation.region import Region


class GHandModel(NamedTuple):
    """The three forests."""

    coarse: BaseForest
    fine: BaseForest
    angles: AngleForest
    sharpness: float = SHARPNESS

    @classmethod
    def load(cls, folder: Path) -> "GHandModel":
        """Reads the model from a folder of models."""
        return cls(*load_base_forests(folder), AngleForest.load(folder))

    def read(self, regions: Sequence[SidedRegion]) -> list[Hypothesis]:
        """Returns one whole hand for each region."""
        return [whole_hand(side, self.joints(region, side)) for region, side in regions]

    def joints(self, region: Region, side: Side) -> Array:
        """Returns the joints (21, 3) of a hand of this side, in the camera's frame."""
        coarse_palm = self.coarse.find_palm(principal_axis_patch(region), "right")  # It is the same for either side.
        palm = self.fine.find_palm(aligned_patch(region, coarse_palm), side)
        return self.angles.best_hand(aligned_patch(region, palm, side), self.sharpness)


def whole_hand(side: Side, joints: Array) -> Hypothesis:
    """Puts the joint-angle forest's joints (21, 3) into the form that is handed on."""
    return Hypothesis(side, candidates=joints[None], candidate_errors=TYPICAL_ERRORS[None])
