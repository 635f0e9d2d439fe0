"""The pose stage."""

import numpy as np

from hand_tracker.camera import Camera
from hand_tracker.clock import FrameClock
from hand_tracker.models.archive import model_folder
from hand_tracker.pose.ghand import GHandModel
from hand_tracker.pose.paper import PaperModel
from hand_tracker.pose.proposals import Proposals
from hand_tracker.pose.unified import UnifiedModel
from hand_tracker.segmentation.region import Region
from hand_tracker.settings import Settings

_THE_HAND = 0.7  # the papers' methods track one hand, so a region this sure ends the search


class PoseEstimator:
    """Loads the models of one method, and compiles its kernels so that the first real frame is not late."""

    def __init__(self, settings: Settings) -> None:
        folder = model_folder(settings.model)
        self._model: UnifiedModel | PaperModel | GHandModel
        if settings.method == "unified":
            self._model = UnifiedModel(folder)
        else:
            self._model = (PaperModel if settings.method == "paper" else GHandModel).load(folder)
        self._clock = FrameClock()
        camera, center = Camera(16, 16, 99.0, 99.0, 8.0, 8.0), np.array([0, 0, 0.5])
        self._propose([Region(0, 0, np.full((16, 16), 500, np.uint16), camera, center)], None, thorough=True)

    def update(self, regions: list[Region], stamp: float) -> list[Proposals]:
        """In the regions' order. A region that is plainly no hand gets none."""
        return self._propose(regions, self._clock.step(stamp), thorough=False)

    def _propose(self, regions: list[Region], seconds: float | None, thorough: bool) -> list[Proposals]:
        if isinstance(self._model, UnifiedModel):
            return self._model.propose(regions, seconds, thorough)
        proposals: list[Proposals] = []
        for region in regions:
            proposals += self._model.propose(region, thorough)
            if proposals and proposals[-1].confidence > _THE_HAND:
                break
        return proposals
