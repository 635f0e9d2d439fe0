"""Figures that take a whole clip: steadiness, lag, recovery and identity."""

import math
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from hand_tracker._util.arrays import Array
from hand_tracker.evaluation.matching import FOUND_WITHIN, Match, degrees_between, separation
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
    """The joints' mean of each one's root-mean-square distance from its mean place; NaN if not found twice."""
    joints = np.array([hand.joints for hand in _found(clip)])
    return float(1000 * np.sqrt(joints.var(axis=0).sum(axis=1)).mean()) if len(joints) > 1 else math.nan


def lags(clip: Sequence[Step], least_speed: float) -> list[float]:
    """Seconds by which the found hand trails the true one, in each frame where that moves at `least_speed` or more."""
    seconds = []
    for before, now in pairwise(clip):
        label, hand = now.matches[0].label, now.matches[0].hand
        velocity = (label.near - before.matches[0].label.near) / (now.stamp - before.stamp)
        if hand and now.matches[0].found and np.linalg.norm(velocity) >= least_speed:
            seconds.append(float((label.near - hand.joints.mean(axis=0)) @ velocity / (velocity @ velocity)))
    return seconds


def frames_to_recover(clip: Sequence[Step]) -> float:
    """1 if the hand is right in its first frame back in view; infinite if it never is."""
    back = max(index for index, step in enumerate(clip) if not step.matches) + 1
    right = (step.matches[0].figures["all_joints_mm"] < RIGHT_MM for step in clip[back:])
    return next((count for count, is_right in enumerate(right, 1) if is_right), math.inf)


def largest_turn(clip: Sequence[Step]) -> float:
    """Degrees that the palm turns from one frame in which it is found to the next; NaN if never found twice."""
    palms: list[Array] = [hand.palm_to_camera for hand in _found(clip)]
    return max((degrees_between(*pair) for pair in pairwise(palms)), default=math.nan)


def id_changes(clip: Sequence[Step]) -> int:
    """How often a true hand is found under another id than it last had."""
    return sum(a.id != b.id for index in range(len(clip[0].matches)) for a, b in pairwise(_found(clip, index)))


def has_duplicate(step: Step) -> bool:
    """Whether two reported hands lie on the same true one."""
    gaps = [[separation(each.label, hand) for each in step.matches] for hand in step.hands]
    owners = [np.argmin(row) for row in gaps if min(row, default=math.inf) < FOUND_WITHIN]
    return len(set(owners)) < len(owners)


def _found(clip: Sequence[Step], index: int = 0) -> list[Hand]:
    return [each.hand for step in clip if (each := step.matches[index]).found and each.hand]
