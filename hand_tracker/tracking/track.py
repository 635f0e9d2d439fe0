"""All that is known over time about one thing that may be a hand."""

import math
from collections.abc import Callable, Mapping
from dataclasses import replace
from enum import IntEnum

import numpy as np

from hand_tracker._util.arrays import Array
from hand_tracker._util.geometry import apply, quaternion_of
from hand_tracker.anatomy.palm import palm_frame
from hand_tracker.gestures.reader import GestureReader
from hand_tracker.gestures.templates import Template
from hand_tracker.hand import Gesture, Hand, Side
from hand_tracker.pose.proposals import Hypothesis, Proposals, probability
from hand_tracker.tracking.belief import HandBelief, SideBelief
from hand_tracker.tracking.cut_off import DigitHolder, without_new_gestures
from hand_tracker.tracking.fit.solver import FittedSolver
from hand_tracker.tracking.mrf.solver import ModeChooser
from hand_tracker.tracking.single_frame import SingleFrameSolver
from hand_tracker.tracking.skeleton import Solver
from hand_tracker.tracking.tuning import TUNING
from hand_tracker.tracking.velocity import updated_twist
from hand_tracker.tracking.visibility import visible_joints

SOLVERS: dict[str, Callable[[], Solver]] = {
    "unified": FittedSolver,
    "fused": FittedSolver,
    "paper": ModeChooser,
    "ghand": SingleFrameSolver,
}


class Status(IntEnum):
    """In order of their claim to a region, and to one of the `max_hands` places."""

    CONFIRMED = 0
    """Its hand was published in the last frame."""
    LOST = 1
    """Its hand was published a moment ago, and may come back."""
    TENTATIVE = 2
    """It has no id."""


class Track:
    """Owns a hand's id, side, confidence, shape and last pose. Times are `FrameTime.seconds`."""

    def __init__(self, proposals: Proposals, now: float, templates: Mapping[str, Template]) -> None:
        self.status = Status.TENTATIVE
        self.hand_id = 0
        self.region_id = proposals.region.id
        self.center = proposals.region.center
        """Of its region when it was last published; or last seen, while it is tentative."""
        self.anchored_at = now
        """The time of `center`."""
        self.belief = HandBelief()
        self.is_bystander = False
        """Whether it was refused a place while the hands that had one were elsewhere."""
        self._published_region_id = 0
        self._seen_at = now
        self._first_joints_at = math.inf
        self._side = SideBelief()
        self._templates = templates
        self._solver: Solver | None = None
        self._gestures = GestureReader(templates)
        self.last_hand: Hand | None = None
        """As last published, but in the frame of the camera as it is now."""
        self._holder = DigitHolder()
        self._last_quaternion: list[float] | None = None

    @property
    def side(self) -> Side | None:
        return self._side.side

    @property
    def confidence(self) -> float:
        return probability(self.belief.log_odds)

    def gate_m(self, now: float) -> float:
        """Returns how far its hand can have moved since it was last published."""
        return min(TUNING.gate_m + TUNING.gate_m_per_s * (now - self.anchored_at), TUNING.widest_gate_m)

    def needed_confidence(self, proposals: Proposals, min_confidence: float) -> float:
        """Returns the confidence at which these proposals are published. It is lower for a hand in its own region."""
        return min_confidence * TUNING.keep_share if self._is_own_region(proposals) else min_confidence

    def may_publish(self, proposals: Proposals, min_confidence: float, now: float) -> bool:
        """Whether the evidence allows a hand. A new one needs sustained evidence, and waits briefly for its side."""
        if not proposals.hypotheses:
            return False
        if self._is_own_region(proposals):
            return self.confidence >= self.needed_confidence(proposals, min_confidence)
        is_waiting = not self._side.is_clear and now - self._first_joints_at < TUNING.side_wait_s
        if is_waiting and self.status == Status.TENTATIVE:
            return False
        return self.belief.new_hand_probability() >= min_confidence

    def observe(self, proposals: Proposals, belief: HandBelief, now: float) -> None:
        """Takes in the proposals that were assigned to it, and the belief that they lead to."""
        side_before = self.side
        self._side = self._side.updated(proposals, now - self._seen_at, is_published=self.status != Status.TENTATIVE)
        if side_before not in (None, self.side):
            self.give_up_id()  # It may be the other hand now, so an id never changes sides.
        self.belief = belief
        if proposals.hypotheses:
            self._first_joints_at = min(self._first_joints_at, now)
        self.region_id = proposals.region.id
        self._seen_at = now
        if self.status == Status.TENTATIVE:
            self.center = proposals.region.center
            self.anchored_at = now

    def move_camera(self, camera_motion: Array) -> None:
        """Moves what it remembers into the frame of a camera that has moved."""
        self.center = apply(camera_motion, self.center)
        if self._solver:
            self._solver.move_camera(camera_motion)
        if self.last_hand:
            rotation = camera_motion[:3, :3]
            self.last_hand = replace(
                self.last_hand,
                joints=apply(camera_motion, self.last_hand.joints),
                palm_to_camera=camera_motion @ self.last_hand.palm_to_camera,
                linear_velocity=rotation @ self.last_hand.linear_velocity,
                angular_velocity=rotation @ self.last_hand.angular_velocity,
            )

    def solve(self, proposals: Proposals, hand_id: int, now: float) -> Hand | None:
        """Returns this frame's hand, or None if the proposals do not make one."""
        hypothesis = self._own_hypothesis(proposals)
        is_left = hypothesis.side == "left"
        region = proposals.region
        seconds = now - self.anchored_at
        last = self.last_hand if self.status == Status.CONFIRMED else None
        self._solver = self._solver or SOLVERS[proposals.method]()
        skeleton = self._solver.update(proposals, hypothesis, last.joints if last else None, seconds)
        palm = palm_frame(skeleton.joints, is_left)
        if not np.isfinite(palm.sum() + skeleton.joints.sum()):
            return None
        if last and math.dist(last.joints.mean(axis=0), skeleton.joints.mean(axis=0)) > self.gate_m(now):
            return None  # Its region has slipped onto something else, such as what has just covered it.

        held = self._holder.hold(skeleton, palm, region, self.last_hand, seconds, is_continuous=last is not None)
        if held is None:
            return None
        skeleton, cut_off = held

        visible = visible_joints(skeleton.joints, region.depth_mm, region.camera.intrinsics) & ~cut_off
        joint_confidence = skeleton.joint_confidence * np.where(visible, 1, TUNING.hidden_confidence_share)
        if last is None:
            self._gestures = GestureReader(self._templates)
        gesture = self._gestures.read(skeleton.joints, is_left)
        if cut_off.any():
            joint_confidence[cut_off] = np.minimum(joint_confidence[cut_off], TUNING.cut_off_confidence)
            gesture = without_new_gestures(gesture, last.gesture if last else Gesture(), cut_off)
        linear_velocity, angular_velocity = _twist(last, palm, seconds)
        return Hand(
            id=hand_id,
            side=hypothesis.side,
            confidence=self.confidence * skeleton.support,
            joints=skeleton.joints,
            joint_confidence=joint_confidence,
            joint_visible=visible,
            palm_to_camera=palm,
            linear_velocity=linear_velocity,
            angular_velocity=angular_velocity,
            joint_angles=skeleton.angles,
            gesture=gesture,
            quaternion_sign=self._quaternion_sign(palm),
        )

    def confirm(self, hand: Hand, proposals: Proposals, now: float) -> None:
        """Notes that this hand is published."""
        self.status = Status.CONFIRMED
        self.hand_id = hand.id
        self._published_region_id = proposals.region.id
        self.center = proposals.region.center
        self.anchored_at = now
        self.is_bystander = False
        self._last_quaternion = hand.palm_quaternion.tolist()
        self.last_hand = replace(  # Users may change the arrays that they are given.
            hand,
            joints=hand.joints.copy(),
            palm_to_camera=hand.palm_to_camera.copy(),
            linear_velocity=hand.linear_velocity.copy(),
            angular_velocity=hand.angular_velocity.copy(),
            joint_angles=hand.joint_angles.copy(),
        )

    def miss(self) -> None:
        """Notes that this frame publishes no hand of its."""
        if self.status == Status.CONFIRMED:
            self.status = Status.LOST
        elif self.status == Status.TENTATIVE:
            self._solver = None  # What it learned may be the shape of clutter.

    def give_up_id(self) -> None:
        """Makes it tentative again. It keeps only its evidence."""
        self.status = Status.TENTATIVE
        self.hand_id = 0
        self.anchored_at = self._seen_at
        self._solver = None
        self.last_hand = None
        self._last_quaternion = None

    def _is_own_region(self, proposals: Proposals) -> bool:
        return self.status != Status.TENTATIVE and proposals.region.id == self._published_region_id

    def _own_hypothesis(self, proposals: Proposals) -> Hypothesis:
        """If only the other side was read, its joints stand in: one frame does not overturn the track's side."""
        own = [hypothesis for hypothesis in proposals.hypotheses if hypothesis.side == self.side]
        return own[0] if own else replace(proposals.hypotheses[0], side=self.side or "right")

    def _quaternion_sign(self, palm: Array) -> float:
        if self._last_quaternion is None:
            return 1.0
        return math.copysign(1.0, sum(a * b for a, b in zip(quaternion_of(palm), self._last_quaternion, strict=True)))


def _twist(last: Hand | None, palm: Array, seconds: float) -> Array:
    """Returns the palm's linear and angular velocity (2, 3), which are zero in a hand's first frame."""
    if last is None:
        return np.zeros((2, 3))
    twist = np.array([last.linear_velocity, last.angular_velocity])
    return updated_twist(twist, last.palm_to_camera, palm, seconds, TUNING.velocity_memory_s)
