"""Whether a region is a hand, and of which side: what all three networks see in it, weighed as training has learned."""

import math
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

import numpy as np

from hand_tracker._util.arrays import Array
from hand_tracker.anatomy.palm import palm_frame
from hand_tracker.hand import SIDES, Side
from hand_tracker.models.archive import SHIPPED
from hand_tracker.pose.patch import Patch, aligned_patch
from hand_tracker.pose.unified import judge
from hand_tracker.pose.unified.judge import Judge
from hand_tracker.pose.unified.network import Network, Reading
from hand_tracker.pose.unified.tuning import TUNING
from hand_tracker.segmentation.region import Region

_TYPICAL_ERROR_M = 0.012


class View(NamedTuple):
    """The pose network's reading of a region, for one side and one alignment."""

    patch: Patch
    reading: Reading

    @property
    def palm(self) -> Array:
        """The (4, 4) frame to align by. Only its origin and x axis are used, and those do not depend on the side."""
        return palm_frame(self.reading.joints.astype(float), False)

    @property
    def sharpness(self) -> float:
        """A score for the error that the network expects of itself, which is small only on real fingers."""
        return -math.log(self.reading.mean_error / _TYPICAL_ERROR_M)


class Verdict(NamedTuple):
    """Calibrated log odds, among the regions that segmentation finds in generated scenes."""

    hand_log_odds: float
    right_log_odds: float = 0.0
    views: Mapping[Side, View] = {}
    """One for each side, or none if the judge alone rules out a hand."""
    hand_cues: tuple[float, ...] = ()
    side_cues: tuple[float, ...] = ()
    """These two are what the log odds are weighted sums of."""

    @property
    def likelier_side(self) -> Side:
        return "right" if self.right_log_odds >= 0 else "left"


class Examiner:
    """The judge and the pose network of a folder of models."""

    def __init__(self, folder: Path) -> None:
        """A folder without a judge gets the shipped models' verdicts, since a judge's weights suit its own folder."""
        self._network = Network(folder)
        self._judge = Judge(folder) if (folder / judge.FILE_NAME).exists() else Examiner(SHIPPED)

    def read(self, region: Region, side: Side, palm: Array) -> View:
        """Reads the region as a hand of this side, aligned to `palm` (4, 4)."""
        patch = aligned_patch(region, palm, side)
        return View(patch, self._network.read(patch))

    def examine(self, region: Region, look_number: int, followed: Mapping[Side, View]) -> Verdict:
        """Asks the judge, and reads both sides. `followed` are this frame's readings at the last frame's palms."""
        if isinstance(self._judge, Examiner):
            verdict = self._judge.examine(region, look_number, {})
            own_views = {side: self.read(region, side, view.palm) for side, view in verdict.views.items()}
            return verdict._replace(views=own_views)

        opinion = self._judge.look(region, look_number)
        if opinion.hand_log_odds < TUNING.hopeless_log_odds:
            return Verdict(opinion.hand_log_odds)

        views = self._both_sides(region, opinion.palm, followed)
        right = views["right"]
        left = views["left"]
        best = max(right, left, key=lambda view: view.sharpness)
        rare_sharpness = max(best.sharpness, 0.0)  # Clutter hardly ever reaches it, so it has its own weight.
        hand_cues = (opinion.hand_log_odds, region.log_odds, best.reading.hand_logit, best.sharpness, rare_sharpness, 1)
        side_cues = (opinion.right_log_odds, right.reading.side_logit - left.reading.side_logit)
        hand_log_odds = float(np.dot(self._judge.hand_weights, hand_cues))
        right_log_odds = float(np.dot(self._judge.side_weights, side_cues))
        return Verdict(hand_log_odds, right_log_odds, views, hand_cues, side_cues)

    def _both_sides(self, region: Region, judged_palm: Array, followed: Mapping[Side, View]) -> dict[Side, View]:
        """Reads both sides at the sharpest reading's palm. The judge's is tried if no reading points the same way."""
        tried = list(followed.values())
        if not any(view.palm[:3, 0] @ judged_palm[:3, 0] > TUNING.same_direction_cosine for view in tried):
            tried += [self.read(region, side, judged_palm) for side in SIDES]
        best = max(tried, key=lambda view: view.sharpness)
        return {side: best if followed.get(side) is best else self.read(region, side, best.palm) for side in SIDES}
