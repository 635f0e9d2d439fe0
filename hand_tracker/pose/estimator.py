"""The pose stage."""

from collections.abc import Iterable, Sequence
from functools import partial

import numpy as np

from hand_tracker._util.clock import FrameClock
from hand_tracker.camera import Camera
from hand_tracker.models.archive import model_folder
from hand_tracker.pose.ghand.model import GHandModel
from hand_tracker.pose.paper.joint_votes import JointVoteForest, Voter, cpu_voter
from hand_tracker.pose.paper.model import PaperModel
from hand_tracker.pose.proposals import Proposals
from hand_tracker.pose.unified.model import UnifiedModel
from hand_tracker.segmentation.region import Region
from hand_tracker.settings import Settings

_THE_HAND = 0.7  # the papers' methods track one hand, so a region this sure ends the search


class PoseEstimator:
    """Loads the models of one method, and compiles its kernels so that the first real frame is not late."""

    def __init__(self, settings: Settings) -> None:
        folder, self._clock, self._gpu = model_folder(settings.model), FrameClock(), None
        camera, center = Camera(16, 16, 99.0, 99.0, 8.0, 8.0), np.array([0, 0, 0.5])
        trial = Region(0, 0, np.full((16, 16), 500, np.uint16), camera, center)
        self._model: UnifiedModel | PaperModel | GHandModel
        if settings.method == "unified":
            self._model = UnifiedModel(folder, settings.proposals == "all", partial(_voter_on, settings.device))
            self._model.propose([trial], None, thorough=True)
        else:
            self._model = (
                PaperModel.load(folder, partial(_voter_on, settings.device))
                if settings.method == "paper"
                else GHandModel.load(folder)
            )
            self._model.propose(trial, thorough=True)
        if isinstance(self._model, GHandModel) and settings.device == "cuda":
            from hand_tracker.pose.cuda.ghand import CudaGHand

            self._gpu = CudaGHand(self._model)
            self._gpu.estimate([trial])

    @property
    def batch_size(self) -> int:
        """How many frames are worth giving to `update_all` at once."""
        return 64 if self._gpu else 1

    def update(self, regions: list[Region], stamp: float) -> list[Proposals]:
        """In the regions' order. A region that is plainly no hand gets none."""
        return self.update_all([(regions, stamp)])[0]

    def update_all(self, frames: Sequence[tuple[list[Region], float]]) -> list[list[Proposals]]:
        """`update` for consecutive frames."""
        model = self._model
        if isinstance(model, UnifiedModel):
            return [model.propose(regions, self._clock.step(stamp)) for regions, stamp in frames]
        if not (self._gpu and isinstance(model, GHandModel)):
            return [_until_sure(map(model.propose, regions)) for regions, _ in frames]
        estimates = iter(self._gpu.estimate([region for regions, _ in frames for region in regions]))
        return [_until_sure([model.proposals(region, next(estimates)) for region in regions]) for regions, _ in frames]


def _until_sure(each_region: Iterable[list[Proposals]]) -> list[Proposals]:
    proposals: list[Proposals] = []
    for own in each_region:
        proposals += own
        if own and own[-1].confidence > _THE_HAND:
            break
    return proposals


def _voter_on(device: str, forest: JointVoteForest) -> Voter:
    """`device` is the setting."""
    if device == "cpu":
        return cpu_voter(forest)
    from hand_tracker.pose.cuda.joint_votes import CudaVoter

    return CudaVoter(forest)
