"""`method: paper`: the joint-vote forest on the region as it was found, once for each side."""

import math
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import numpy as np

from hand_tracker._util.arrays import Array
from hand_tracker.hand import SIDES
from hand_tracker.models.archive import load_archive
from hand_tracker.pose.glance import hand_odds, worth_a_look
from hand_tracker.pose.paper.joint_votes import KIND, JointVoteForest, Voter, cpu_voter
from hand_tracker.pose.patch import cut_patch
from hand_tracker.pose.proposals import Proposals, probability
from hand_tracker.segmentation.region import Region

FILE_NAME = "paper.npz"

_SIDE_GAIN = 10.0


def hand_cues(forest: JointVoteForest, image: Array, scores: Array) -> Array:
    """What tells a hand from clutter, (3,): a constant, the leaves' verdict, and how well the votes agree."""
    return np.array([1.0, hand_odds(forest.trees, forest.hand_shares, image, 128), _agreement(scores)])


def _agreement(scores: Array) -> float:
    return math.log(float(scores[:, 0].mean()) + 1e-4)


class PaperModel(NamedTuple):
    """The forest, and the weights (3,) that turn `hand_cues` into log odds."""

    forest: JointVoteForest
    cue_weights: Array
    vote: Voter

    @classmethod
    def load(cls, folder: Path, make_voter: Callable[[JointVoteForest], Voter] = cpu_voter) -> "PaperModel":
        """From a folder of models."""
        archive = load_archive(folder / FILE_NAME, KIND)
        forest = JointVoteForest.read(archive)
        return cls(forest, archive.array("cue_weights", np.float64, (3,)), make_voter(forest))

    def propose(self, region: Region, thorough: bool = False) -> list[Proposals]:
        """For both sides, or nothing for a region that is plainly no hand (unless `thorough`)."""
        right = cut_patch(region, region.center)
        if not thorough and not worth_a_look(self.forest.trees, self.forest.hand_shares, right.image):
            return []
        patches = (right, right.mirrored())
        votes = [self.vote(patch.image, patch.distance) for patch in patches]
        evidence = _SIDE_GAIN * (_agreement(votes[0][1]) - _agreement(votes[1][1]))
        better = int(evidence < 0)
        log_odds = float(self.cue_weights @ hand_cues(self.forest, patches[better].image, votes[better][1]))
        confidence = probability(log_odds)
        return [
            Proposals(region, side, confidence, sign * evidence, patch.in_camera(modes), scores)
            for side, sign, patch, (modes, scores) in zip(SIDES, (1, -1), patches, votes, strict=True)
        ]
