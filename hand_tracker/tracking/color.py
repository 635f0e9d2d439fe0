"""How far the colour's landmarks are trusted: for the joints, and for whether there is a hand, and of which side."""

import math
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from hand_tracker._util.arrays import Array
from hand_tracker.anatomy.joints import JOINT_COUNT
from hand_tracker.pose.proposals import Landmarks, Proposals

_NEGLIGIBLE_TRUST = 0.01


@dataclass(frozen=True)
class ColorTuning:
    """Colour only ever adds to the depth's evidence, since darkness or a glove hides a hand from it."""

    untrusted_log_odds: float = 2.0
    """Of the landmark network's, that it sees a hand. It gives this much for a hand that is badly blurred."""
    trusted_log_odds: float = 3.3
    hand_bonus_log_odds: float = 1.5
    """What trusted landmarks add to the depth's log odds of a hand. It is too little to make one of a photograph."""
    side_weight: float = 1.0
    """Of their log odds of a side."""
    trust_memory_s: float = 0.08
    """The time constant with which their pull on the joints comes and goes."""
    target_weight: float = 3.0
    """Of that pull in the fit, where the pose network's has a weight of 1."""
    blurry_error_m: float = 0.012
    """Where the pose network expects a smaller error than this, the pull falls with the square of that error."""
    shift_per_error: float = 0.8
    """Colour that is late or badly registered shifts all landmarks alike. Half of such a shift is taken out if it is
    this many times the error that the pose network expects of itself, and more of a larger one."""


TUNING = ColorTuning()


class ColorTargets(NamedTuple):
    """Each joint on its landmark's ray, as far along it as the depth says. The colour's own depths are too rough."""

    joints: Array
    """(21, 3) metres."""
    weight: float
    """0 without colour."""


NO_TARGETS = ColorTargets(np.zeros((JOINT_COUNT, 3)), 0.0)


def trust_in(landmarks: Landmarks | None) -> float:
    """Returns a number from 0 to 1."""
    if landmarks is None:
        return 0.0
    span = TUNING.trusted_log_odds - TUNING.untrusted_log_odds
    return min(max((landmarks.hand_log_odds - TUNING.untrusted_log_odds) / span, 0.0), 1.0)


def with_color_evidence(proposals: Proposals) -> Proposals:
    """Returns the proposals with the colour's word added to their log odds."""
    landmarks = proposals.landmarks
    if landmarks is None:
        return proposals
    trust = trust_in(landmarks)
    return replace(
        proposals,
        hand_log_odds=proposals.hand_log_odds + trust * TUNING.hand_bonus_log_odds,
        right_log_odds=proposals.right_log_odds + trust * TUNING.side_weight * landmarks.right_log_odds,
    )


class ColorGuide:
    """Keeps one hand's landmarks as offsets from the depth's joints, so that they can fade out when colour fails."""

    def __init__(self) -> None:
        self._offsets = np.zeros((JOINT_COUNT, 3))
        self._trust = 0.0

    def update(self, landmarks: Landmarks | None, joints: Array, errors: Array, seconds: float) -> ColorTargets:
        """Takes the pose network's joints (21, 3) and their expected errors (21,). `seconds` may be infinite."""
        mean_error_m = float(errors.mean())
        trust = trust_in(landmarks)
        if landmarks and trust:
            offsets = _offsets_to_rays(joints, landmarks.joints.astype(float), landmarks.viewpoint)
            self._offsets = offsets - _false_shift(offsets, mean_error_m)
        self._trust = trust + (self._trust - trust) * math.exp(-seconds / TUNING.trust_memory_s)
        if self._trust < _NEGLIGIBLE_TRUST:
            return NO_TARGETS
        need = min(mean_error_m / TUNING.blurry_error_m, 1.0) ** 2
        weight = self._trust * need * TUNING.target_weight
        return ColorTargets(joints + self._trust * self._offsets, weight)


def _offsets_to_rays(joints: Array, landmarks: Array, viewpoint: Array) -> Array:
    """Returns the shortest way (21, 3) from each joint to the ray through its landmark."""
    rays = landmarks - viewpoint
    rays /= np.linalg.norm(rays, axis=1, keepdims=True)
    from_viewpoint = joints - viewpoint
    offsets: Array = (from_viewpoint * rays).sum(axis=1, keepdims=True) * rays - from_viewpoint
    return offsets


def _false_shift(offsets: Array, mean_error_m: float) -> Array:
    """Returns the part (3,) that all the offsets (21, 3) share and that is put down to the colour."""
    shift: Array = np.median(offsets, axis=0)
    squared = float(shift @ shift)
    return shift * squared / (squared + (TUNING.shift_per_error * mean_error_m) ** 2)
