"""`method: paper`: the joint-vote forest on the region as it was found."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from hand_tracker.hand import Side
from hand_tracker.models.archive import load_archive
from hand_tracker.pose.paper.joint_votes import KIND, JointVoteForest, Voter, cpu_voter
from hand_tracker.pose.patch import Patch, cut_patch
from hand_tracker.pose.proposals import Hypothesis, SidedRegion
from hand_tracker.segmentation.region import Region

FILE_NAME = "paper.npz"

_BACK_AGREEMENT_RATIO = 1.15  # A palm is what the method is for, so it gets the benefit of the doubt.


class PaperModel(NamedTuple):
    """The forest, and what runs it."""

    forest: JointVoteForest
    vote: Voter

    @classmethod
    def load(cls, folder: Path, make_voter: Callable[[JointVoteForest], Voter] = cpu_voter) -> "PaperModel":
        """Reads the model from a folder of models."""
        forest = JointVoteForest.read(load_archive(folder / FILE_NAME, KIND))
        return cls(forest, make_voter(forest))

    def read(self, regions: Sequence[SidedRegion]) -> list[Hypothesis]:
        """Returns the modes of each region's joints."""
        return [self._hypothesis(region, side) for region, side in regions]

    def _hypothesis(self, region: Region, side: Side) -> Hypothesis:
        """The forest knows only a right palm, and a hand's back has the outline of the other hand's palm.

        So the patch is read as it is and mirrored, and the reading whose votes agree better is kept.
        """
        as_right = cut_patch(region, region.center)
        as_left = as_right.mirrored()
        patches = (as_right, as_left) if side == "right" else (as_left, as_right)
        as_palm, as_back = (self._votes_on(patch, side) for patch in patches)
        return as_back if _agreement(as_back) > _BACK_AGREEMENT_RATIO * _agreement(as_palm) else as_palm

    def _votes_on(self, patch: Patch, side: Side) -> Hypothesis:
        modes, scores = self.vote(patch.image, patch.distance)
        return Hypothesis(side, patch.in_camera(modes), scores)


def _agreement(hypothesis: Hypothesis) -> float:
    """Returns the mean score of each joint's best mode."""
    return float(hypothesis.scores[:, 0].mean())
