"""The pose stage: what each region shows."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import Protocol

import numpy as np

from hand_tracker._util.clock import FrameTime
from hand_tracker.camera import Camera
from hand_tracker.models.archive import folder_with, model_folder
from hand_tracker.models.landmark_file import landmark_path
from hand_tracker.pose.fused.model import FusedModel
from hand_tracker.pose.ghand.model import GHandModel
from hand_tracker.pose.paper.joint_votes import JointVoteForest, Voter, cpu_voter
from hand_tracker.pose.paper.model import PaperModel
from hand_tracker.pose.proposals import Hypothesis, Proposals, SidedRegion
from hand_tracker.pose.unified import judge
from hand_tracker.pose.unified.model import UnifiedModel
from hand_tracker.segmentation.region import Region
from hand_tracker.settings import Settings

_GPU_BATCH_FRAMES = 64


class Forests(Protocol):
    """The forests of one of the two papers."""

    def read(self, regions: Sequence[SidedRegion]) -> list[Hypothesis]:
        """Returns where each region's joints may be."""


class PoseEstimator:
    """In every method the networks say what is a hand, and of which side. A paper's forests then give the joints."""

    def __init__(self, settings: Settings) -> None:
        """Loads the models, and compiles their kernels so that the first real frame is not late."""
        folder = model_folder(settings.model)
        camera = Camera(16, 16, 99.0, 99.0, 8.0, 8.0)
        trial = Region(0, np.full((16, 16), 500, np.uint16), camera, np.array([0, 0, 0.5]))
        self._method = settings.method
        self._forests: Forests | None = None
        if settings.is_a_papers_method:
            self._forests = _forests_of(settings, folder)
            self._forests.read([SidedRegion(trial, "right"), SidedRegion(trial, "left")])
            unified = UnifiedModel(folder_with(judge.FILE_NAME, folder))
        else:
            unified = UnifiedModel(folder, settings.proposals == "all", partial(_voter_on, settings.device))
        self._networks: UnifiedModel | FusedModel = unified
        if settings.method == "fused":
            self._networks = FusedModel(unified, landmark_path(settings.landmark_model))
        unified.compile(trial)
        self.batch_size = _GPU_BATCH_FRAMES if (settings.method, settings.device) == ("ghand", "cuda") else 1
        """How many frames are worth giving to `update_all` at once."""

    def update(self, regions: list[Region], time: FrameTime) -> list[Proposals]:
        """Returns proposals in the regions' order. A region that is not worth reading gets none."""
        return self.update_all([(regions, time)])[0]

    def update_all(self, frames: Sequence[tuple[list[Region], FrameTime]]) -> list[list[Proposals]]:
        """Does `update` for consecutive frames."""
        judged = [self._networks.propose(regions, time) for regions, time in frames]
        if self._forests is None:
            return judged
        hands = [SidedRegion(each.region, hand.side) for each in chain(*judged) for hand in each.hypotheses]
        hypotheses = iter(self._forests.read(hands))

        def with_forests_joints(proposals: Proposals) -> Proposals:
            own = tuple(islice(hypotheses, len(proposals.hypotheses)))
            return replace(proposals, method=self._method, hypotheses=own)

        return [[with_forests_joints(each) for each in frame] for frame in judged]


def _forests_of(settings: Settings, folder: Path) -> Forests:
    if settings.method == "paper":
        return PaperModel.load(folder, partial(_voter_on, settings.device))
    model = GHandModel.load(folder)
    if settings.device == "cpu":
        return model
    from hand_tracker.pose.cuda.ghand import CudaGHand

    return CudaGHand(model)


def _voter_on(device: str, forest: JointVoteForest) -> Voter:
    if device == "cpu":
        return cpu_voter(forest)
    from hand_tracker.pose.cuda.joint_votes import CudaVoter

    return CudaVoter(forest)
