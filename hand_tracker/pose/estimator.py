"""The pose stage: what each region shows."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from hand_tracker._util.clock import FrameTime
from hand_tracker.camera import Camera
from hand_tracker.models.archive import model_folder
from hand_tracker.pose.ghand.model import GHandModel
from hand_tracker.pose.paper.joint_votes import JointVoteForest, Voter, cpu_voter
from hand_tracker.pose.paper.model import PaperModel
from hand_tracker.pose.proposals import Proposals
from hand_tracker.pose.unified.model import UnifiedModel
from hand_tracker.segmentation.region import Region
from hand_tracker.settings import Settings

_GPU_BATCH_FRAMES = 64


class PoseEstimator:
    """Loads the models of one method, and compiles its kernels so that the first real frame is not late."""

    def __init__(self, settings: Settings) -> None:
        folder = model_folder(settings.model)
        make_voter = partial(_voter_on, settings.device)
        camera = Camera(16, 16, 99.0, 99.0, 8.0, 8.0)
        trial = Region(0, np.full((16, 16), 500, np.uint16), camera, np.array([0, 0, 0.5]))
        self._model: UnifiedModel | PaperModel | GHandModel
        self._gpu = None
        if settings.method == "unified":
            self._model = UnifiedModel(folder, settings.proposals == "all", make_voter)
            self._model.compile(trial)
        elif settings.method == "paper":
            self._model = PaperModel.load(folder, make_voter)
            self._model.propose(trial, thorough=True)
        else:
            self._model = GHandModel.load(folder)
            self._model.propose(trial, thorough=True)
            if settings.device == "cuda":
                from hand_tracker.pose.cuda.ghand import CudaGHand

                self._gpu = CudaGHand(self._model)
                self._gpu.estimate([trial])

    @property
    def batch_size(self) -> int:
        """How many frames are worth giving to `update_all` at once."""
        return _GPU_BATCH_FRAMES if self._gpu else 1

    def update(self, regions: list[Region], time: FrameTime) -> list[Proposals]:
        """Returns proposals in the regions' order. A region that is not worth reading gets none."""
        return self.update_all([(regions, time)])[0]

    def update_all(self, frames: Sequence[tuple[list[Region], FrameTime]]) -> list[list[Proposals]]:
        """Does `update` for consecutive frames."""
        model = self._model
        if isinstance(model, UnifiedModel):
            return [model.propose(regions, time) for regions, time in frames]
        if self._gpu and isinstance(model, GHandModel):
            all_regions = [region for regions, _ in frames for region in regions]
            estimates = dict(zip(all_regions, self._gpu.estimate(all_regions), strict=True))
            read = {region: model.proposals(region, each) for region, each in estimates.items() if each is not None}
            return [[read[region] for region in regions if region in read] for regions, _ in frames]
        return [list(filter(None, map(model.propose, regions))) for regions, _ in frames]


def _voter_on(device: str, forest: JointVoteForest) -> Voter:
    if device == "cpu":
        return cpu_voter(forest)
    from hand_tracker.pose.cuda.joint_votes import CudaVoter

    return CudaVoter(forest)
