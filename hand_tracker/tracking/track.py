"""What is known over time about one region."""

import math
from collections.abc import Mapping

import numpy as np

from hand_tracker._util.arrays import Array
from hand_tracker.anatomy.palm import palm_frame
from hand_tracker.gestures.reader import GestureReader
from hand_tracker.gestures.templates import Template
from hand_tracker.hand import Hand, Side
from hand_tracker.pose.proposals import Proposals
from hand_tracker.tracking.fit.solver import FittedSolver
from hand_tracker.tracking.mrf.solver import ModeChooser
from hand_tracker.tracking.single_frame import SingleFrameSolver
from hand_tracker.tracking.skeleton import Solver
from hand_tracker.tracking.velocity import PalmVelocity
from hand_tracker.tracking.visibility import visible_joints

_CONFIDENCE_SECONDS, _SIDE_SECONDS = 0.06, 1.0
_SIDE_HYSTERESIS = 0.25
_HIDDEN_CONFIDENCE = 0.75  # times a hidden joint's


def _solver_for(proposals: Proposals) -> Solver:
    """The proposals say which method made them, so the nodes cannot disagree about it."""
    if not len(proposals.candidates):
        return ModeChooser()
    return FittedSolver() if proposals.scores.size else SingleFrameSolver()


class Track:
    """Confidence, side and joints. It has a hand id from when it is first reported."""

    def __init__(self, templates: Mapping[str, Template]) -> None:
        self._templates = templates
        self.hand_id = 0
        self.reported: Hand | None = None
        self.confidence = 0.0
        self.unseen = self.unreported = 0.0
        """Seconds since the last proposals, and since it was last reported."""
        self._side: Side | None = None
        self._rightness = self._side_weight = 0.0
        self._solver: Solver | None = None
        self._velocity, self._gestures = PalmVelocity(), GestureReader(templates)

    def weigh(self, options: list[Proposals]) -> Proposals:
        """Take in one frame's evidence, and return its proposals for the side that this hand is."""
        seconds, self.unseen = self.unseen, 0.0
        latest = max(option.confidence for option in options)
        memory = math.exp(-seconds / _CONFIDENCE_SECONDS) if self._side else 0.0
        self.confidence = latest + (self.confidence - latest) * memory

        memory = math.exp(-seconds / _SIDE_SECONDS)
        evidence = options[0].side_evidence * (1 if options[0].side == "right" else -1)
        self._rightness = self._rightness * memory + latest * math.tanh(evidence / 2)
        self._side_weight = self._side_weight * memory + latest
        side = self._side
        if not side or abs(self._rightness) > _SIDE_HYSTERESIS * self._side_weight:
            side = "right" if self._rightness >= 0 else "left"
        chosen = next((option for option in options if option.side == side), options[0])
        if chosen.side != self._side:
            self._side, self.hand_id = chosen.side, 0  # it may be the other hand, so an id never changes sides
            self.forget_pose()
        return chosen

    def forget_pose(self) -> None:
        """The next frame starts from nothing."""
        self._solver, self._velocity, self._gestures = None, PalmVelocity(), GestureReader(self._templates)

    def carry(self, camera_motion: Array) -> None:
        """Move what is remembered into the frame of a camera that has moved."""
        self._velocity.carry(camera_motion)
        if self._solver:
            self._solver.carry(camera_motion)

    def hand(self, proposals: Proposals, new_id: int) -> Hand | None:
        """This frame's hand, or None if the proposals do not make one."""
        self._solver = self._solver or _solver_for(proposals)
        skeleton = self._solver.update(proposals, self.unreported)
        palm, region = palm_frame(skeleton.joints, proposals.side == "left"), proposals.region
        if not np.isfinite(palm.sum() + skeleton.joints.sum()):
            return None
        linear, angular = self._velocity.update(palm, self.unreported)
        visible = visible_joints(skeleton.joints, region.depth_mm, region.camera.intrinsics)
        return Hand(
            id=self.hand_id or new_id,
            side=proposals.side,
            confidence=self.confidence * skeleton.support,
            joints=skeleton.joints.copy(),
            joint_confidence=skeleton.joint_confidence * np.where(visible, 1, _HIDDEN_CONFIDENCE),
            joint_visible=visible,
            palm_to_camera=palm.copy(),
            linear_velocity=linear,
            angular_velocity=angular,
            joint_angles=skeleton.angles,
            gesture=self._gestures.read(skeleton.joints, proposals.side == "left"),
        )
