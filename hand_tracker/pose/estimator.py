"""The pose stage. It keeps nothing between frames."""

from pathlib import Path

import numpy as np

from hand_tracker.camera import Camera
from hand_tracker.models.archive import SHIPPED
from hand_tracker.pose.paper import PaperModel
from hand_tracker.pose.proposals import Proposals
from hand_tracker.segmentation.region import Region
from hand_tracker.settings import Settings


class PoseEstimator:
    """Loads the models of one method, and compiles its kernels so that the first real frame is not late."""

    def __init__(self, settings: Settings) -> None:
        self._model = PaperModel.load(Path(settings.model).expanduser() if settings.model else SHIPPED)
        square = np.full((16, 16), 500, np.uint16)
        self._model.propose(Region(0, 0, square, Camera(16, 16, 99.0, 99.0, 8.0, 8.0), np.array([0, 0, 0.5])), True)

    def update(self, regions: list[Region]) -> list[Proposals]:
        """In the regions' order. A region that is plainly no hand gets none."""
        return [proposals for region in regions for proposals in self._model.propose(region)]
