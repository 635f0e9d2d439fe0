"""What is known over time about one region."""

import math

import numpy as np

from hand_tracker.anatomy.palm import palm_frame
from hand_tracker.hand import Hand, Side
from hand_tracker.pose.proposals import Proposals
from hand_tracker.tracking.mode_choice import ModeChooser
from hand_tracker.tracking.velocity import PalmVelocity
from hand_tracker.tracking.visibility import visible_joints

_CONFIDENCE_SECONDS, _SIDE_SECONDS = 0.06, 1.0
_SIDE_HYSTERESIS = 0.25
_SURE_SCORE = 0.015  # a joint with this score gets a confidence of 1 - 1/e


class Track:
    """Confidence, side and joints. It has a hand id only while it is reported."""

    def __init__(self) -> None:
        self.hand_id = 0
        self.confidence = 0.0
        self._side: Side | None = None
        self._rightness = self._side_weight = 0.0
        self._chooser, self._velocity = ModeChooser(), PalmVelocity()

    def weigh(self, options: list[Proposals], seconds: float) -> Proposals:
        """Take in one frame's evidence, and return its proposals for the side that this hand is."""
        latest = max(option.confidence for option in options)
        memory = math.exp(-seconds / _CONFIDENCE_SECONDS) if self._side else 0.0
        self.confidence = latest + (self.confidence - latest) * memory

        memory = math.exp(-seconds / _SIDE_SECONDS)
        evidence = options[0].side_evidence * (1 if options[0].side == "right" else -1)
        self._rightness = self._rightness * memory + latest * math.tanh(evidence / 2)
        self._side_weight = self._side_weight * memory + latest
        favoured: Side = "right" if self._rightness >= 0 else "left"
        if favoured != self._side and (not self._side or abs(self._rightness) > _SIDE_HYSTERESIS * self._side_weight):
            self._side = favoured
            self.forget_pose()
        return next((option for option in options if option.side == self._side), options[0])

    def forget_pose(self) -> None:
        """The next frame starts from nothing."""
        self._chooser, self._velocity = ModeChooser(), PalmVelocity()

    def hand(self, proposals: Proposals, seconds: float) -> Hand | None:
        """This frame's hand, or None if the proposals do not make one."""
        joints, scores = self._chooser.update(proposals.modes, proposals.scores, proposals.confidence, seconds)
        palm = palm_frame(joints, proposals.side == "left")
        if not np.isfinite(palm).all():
            return None
        region = proposals.region
        linear, angular = self._velocity.update(palm, seconds)
        return Hand(
            id=self.hand_id,
            side=proposals.side,
            confidence=self.confidence,
            joints=joints.copy(),
            joint_confidence=-np.expm1(-scores / _SURE_SCORE),
            joint_visible=visible_joints(joints, region.depth_mm, region.camera.intrinsics),
            palm_to_camera=palm.copy(),
            linear_velocity=linear,
            angular_velocity=angular,
            joint_angles=np.empty(0),
        )
