"""`method: paper`: the joint-vote forest on the region as it was found, once for each side."""

import math
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import numpy as np

from hand_tracker._util.arrays import Array
from hand_tracker.hand import Side
from hand_tracker.models.archive import load_archive
from hand_tracker.pose.glance import hand_log_odds, may_be_hand
from hand_tracker.pose.paper.joint_votes import KIND, JointVoteForest, Voter, cpu_voter
from hand_tracker.pose.patch import Patch, cut_patch
from hand_tracker.pose.proposals import Hypothesis, Proposals
from hand_tracker.segmentation.region import Region

FILE_NAME = "paper.npz"
METHOD = "paper"

_SIDE_GAIN = 10.0  # Log odds of a side, for each unit by which its `_agreement` is higher.
_VERDICT_PIXELS = 128


def hand_cues(forest: JointVoteForest, image: Array, scores: Array) -> Array:
    """What tells a hand from clutter, (3,): a constant, the leaves' verdict, and how well the votes agree."""
    return np.array([1.0, hand_log_odds(forest.trees, forest.hand_shares, image, _VERDICT_PIXELS), _agreement(scores)])


def _agreement(scores: Array) -> float:
    """Returns the logarithm of the mean score of each joint's best mode."""
    return math.log(float(scores[:, 0].mean()) + 1e-4)


class PaperModel(NamedTuple):
    """The forest, and the weights (3,) that turn `hand_cues` into log odds."""

    forest: JointVoteForest
    cue_weights: Array
    vote: Voter

    @classmethod
    def load(cls, folder: Path, make_voter: Callable[[JointVoteForest], Voter] = cpu_voter) -> "PaperModel":
        """Reads the model from a folder of models."""
        archive = load_archive(folder / FILE_NAME, KIND)
        forest = JointVoteForest.read(archive)
        return cls(forest, archive.array("cue_weights", np.float64, (3,)), make_voter(forest))

    def propose(self, region: Region, thorough: bool = False) -> Proposals | None:
        """Votes for both sides. Unless `thorough`, it returns None for a region that is plainly no hand."""
        right = cut_patch(region, region.center)
        if not thorough and not may_be_hand(self.forest.trees, self.forest.hand_shares, right.image):
            return None
        left = right.mirrored()
        as_right = self._hypothesis("right", right)
        as_left = self._hypothesis("left", left)
        right_log_odds = _SIDE_GAIN * (_agreement(as_right.scores) - _agreement(as_left.scores))
        if right_log_odds >= 0:
            cues = hand_cues(self.forest, right.image, as_right.scores)
        else:
            cues = hand_cues(self.forest, left.image, as_left.scores)
        return Proposals(region, METHOD, float(self.cue_weights @ cues), right_log_odds, (as_right, as_left))

    def _hypothesis(self, side: Side, patch: Patch) -> Hypothesis:
        modes, scores = self.vote(patch.image, patch.distance)
        return Hypothesis(side, patch.in_camera(modes), scores)
