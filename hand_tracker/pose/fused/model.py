"""Adds what the colour shows to the proposals from depth, which also tell the landmark network where to look."""

import math
from dataclasses import replace
from pathlib import Path

import numpy as np

from hand_tracker._util.arrays import Array
from hand_tracker._util.clock import FrameTime
from hand_tracker._util.geometry import apply, inverse, unproject
from hand_tracker.frame import ColorView
from hand_tracker.pose.fused.network import LandmarkNetwork, Sighting
from hand_tracker.pose.proposals import Landmarks, Proposals
from hand_tracker.pose.unified.model import UnifiedModel
from hand_tracker.segmentation.region import Region

METHOD = "fused"

_NEAREST_JOINT_M = 0.05  # To the colour camera. A nearer joint cannot be projected.
_SEEN_LOG_ODDS = 1.5  # From here up, a sighting frames the region's next one, and its side is read in the depth too.
_SUREST = 1e-4  # The network's probabilities are kept this far from 0 and 1.


class FusedModel:
    """Remembers where each region's landmarks last were, since they frame a hand better than a blob of depth does."""

    def __init__(self, depth_model: UnifiedModel, network_path: Path) -> None:
        self._depth_model = depth_model
        self._network = LandmarkNetwork(network_path)
        self._last_offsets: dict[int, Array] = {}
        """(21, 3) metres from the region's centre, under its id."""
        self._time: FrameTime | None = None

    def propose(self, regions: list[Region], time: FrameTime) -> list[Proposals]:
        """Reads one frame's regions. The colour of one that is no hand in the depth is not looked at."""
        last_offsets = self._last_offsets if time.since(self._time) is not None else {}
        self._time = time
        self._last_offsets = {}
        fused = []
        for proposals in self._depth_model.propose(regions, time):
            region = proposals.region
            if region.color and proposals.hypotheses:
                proposals = self._with_landmarks(proposals, region.color, last_offsets.get(region.id), time.seconds)
            fused.append(replace(proposals, method=METHOD, region=replace(region, color=None)))
        return fused

    def _with_landmarks(
        self, proposals: Proposals, color: ColorView, last_offsets: Array | None, now: float
    ) -> Proposals:
        region = proposals.region
        from_depth = proposals.hypotheses[0].candidates[0]
        expected = apply(color.depth_to_color, from_depth if last_offsets is None else region.center + last_offsets)
        if expected[:, 2].min() < _NEAREST_JOINT_M:
            return proposals
        distance = apply(color.depth_to_color, from_depth)[:, 2].mean()
        sighting = self._network.look(color.rgb, color.camera.project(expected))
        landmarks = _lifted(sighting, color, distance)
        if not np.isfinite(landmarks.joints).all():
            return proposals

        hypotheses = proposals.hypotheses
        if landmarks.hand_log_odds >= _SEEN_LOG_ODDS:
            self._last_offsets[region.id] = landmarks.joints - region.center
            if all(hypothesis.side != landmarks.side for hypothesis in hypotheses):
                hypotheses += (self._depth_model.read_other_side(region, landmarks.side, now),)
        return replace(proposals, hypotheses=hypotheses, landmarks=landmarks)


def _lifted(sighting: Sighting, color: ColorView, distance: float) -> Landmarks:
    """Puts the landmarks on their rays, with the network's relative depths, at a mean depth of `distance` metres."""
    columns, rows, behind_pixels = sighting.landmarks.T
    depths = distance * (1 + (behind_pixels - behind_pixels.mean()) / color.camera.fx)
    to_depth = inverse(color.depth_to_color)
    joints = apply(to_depth, np.array(unproject(color.camera.intrinsics, columns, rows, depths)).T)
    return Landmarks(
        joints.astype(np.float32),
        viewpoint=to_depth[:3, 3].astype(np.float32),
        hand_log_odds=_log_odds(sighting.hand_probability),
        right_log_odds=_log_odds(sighting.right_probability),
    )


def _log_odds(probability: float) -> float:
    bounded = min(max(probability, _SUREST), 1 - _SUREST)
    return math.log(bounded / (1 - bounded))
