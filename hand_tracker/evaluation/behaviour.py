"""Figures that take a whole clip: steadiness, lag, recovery and identity."""

import math
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from hand_tracker.evaluation.matching import FOUND_WITHIN_M, Match, degrees_between, separation
from hand_tracker.hand import Hand

RIGHT_MM = 20.0
"""A hand whose mean joint error is below this counts as right."""


class Step(NamedTuple):
    """One frame of a clip."""

    stamp: float
    hands: Sequence[Hand]
    matches: Sequence[Match]
    """In the same order in each frame; empty while no hand is in view."""


def jitter_mm(clip: Sequence[Step]) -> float:
    """Returns each joint's root-mean-square distance from its mean place, averaged over the joints.

    It is NaN if the hand is not found twice.
    """
    joints = np.array([hand.joints for hand in _found(clip)])
    if len(joints) < 2:
        return math.nan
    rms_distances = np.sqrt(joints.var(axis=0).sum(axis=1))
    return float(1000 * rms_distances.mean())


def lags(clip: Sequence[Step], least_speed: float) -> list[float]:
    """Returns the seconds by which the found hand trails the true one, in frames of `least_speed` m/s or more."""
    seconds = []
    for before, now in pairwise(clip):
        current = now.matches[0]
        velocity = (current.label.near - before.matches[0].label.near) / (now.stamp - before.stamp)
        if current.hand and current.found and np.linalg.norm(velocity) >= least_speed:
            behind = current.label.near - current.hand.joints.mean(axis=0)
            seconds.append(float(behind @ velocity / (velocity @ velocity)))
    return seconds


def frames_to_recover(clip: Sequence[Step]) -> float:
    """Counts the frames until a hidden hand is right again: 1 for its first frame back in view, infinite for never."""
    last_hidden = max(index for index, step in enumerate(clip) if not step.matches)
    for count, step in enumerate(clip[last_hidden + 1 :], 1):
        if step.matches[0].figures["all_joints_mm"] < RIGHT_MM:
            return count
    return math.inf


def largest_turn(clip: Sequence[Step]) -> float:
    """Returns the most degrees that the palm turns between frames in which it is found; NaN if not found twice."""
    palms = [hand.palm_to_camera for hand in _found(clip)]
    return max((degrees_between(before, after) for before, after in pairwise(palms)), default=math.nan)


def id_changes(clip: Sequence[Step]) -> int:
    """Counts how often a true hand is found under another id than it last had."""
    changes = 0
    for index in range(len(clip[0].matches)):
        for before, after in pairwise(_found(clip, index)):
            if before.id != after.id:
                changes += 1
    return changes


def has_duplicate(step: Step) -> bool:
    """Says whether two reported hands lie on the same true one."""
    nearest_labels = []
    for hand in step.hands:
        separations = [separation(match.label, hand) for match in step.matches]
        if separations and min(separations) < FOUND_WITHIN_M:
            nearest_labels.append(np.argmin(separations))
    return len(set(nearest_labels)) < len(nearest_labels)


def _found(clip: Sequence[Step], index: int = 0) -> list[Hand]:
    """Returns the hands that were reported for the true hand `index`, in the frames where it was found."""
    matches = [step.matches[index] for step in clip]
    return [match.hand for match in matches if match.found and match.hand]
