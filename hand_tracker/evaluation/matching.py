"""Compares one labelled hand with the reported hand nearest to it."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import cv2
import numpy as np

from hand_tracker._util.arrays import Array
from hand_tracker._util.geometry import along_segment
from hand_tracker.anatomy.chain import digit_of
from hand_tracker.anatomy.joints import DIGIT_BASES, JOINT_COUNT, JOINTS_PER_DIGIT, THUMB_CMC, TIPS, WRIST
from hand_tracker.anatomy.palm import palm_frame
from hand_tracker.evaluation.sample import Label
from hand_tracker.hand import Hand, Side

MISS_MM = 100.0
"""The error of every joint when no hand is reported, and the most that any joint counts for."""
FOUND_WITHIN_M = 0.1
"""A label is found if a reported hand's middle is nearer to it than this."""

_DISPUTED_JOINTS = (WRIST, THUMB_CMC)  # Data sets put these in different places.
_CHAINS = np.array([[WRIST, *range(base, base + JOINTS_PER_DIGIT)] for base in DIGIT_BASES])
"""(5, 5): for each digit, the joints from the wrist to its tip."""
_FINGER_CHAINS = _CHAINS[1:]  # Without the thumb.
_STRAIGHT_REACH_SHARE = 0.85  # Of its bones' length: a straight finger's tip is farther than this from the wrist.


class Match(NamedTuple):
    """A label, and how the tracker did on it."""

    label: Label
    hand: Hand | None
    """The nearest reported hand, however far it is."""
    found: bool
    errors_mm: Array
    """(21,); NaN where there is no label."""
    figures: dict[str, float]
    """The figures that the label allows, by name."""


def match(label: Label, hands: Sequence[Hand]) -> Match:
    """Scores the nearest of `hands` against a label. docs/evaluation.md defines the figures."""
    nearest = min(hands, key=lambda hand: separation(label, hand), default=None)
    is_found = nearest is not None and separation(label, nearest) < FOUND_WITHIN_M
    found = nearest if is_found else None
    figures = {"found": float(is_found), "hands_per_frame": float(len(hands))}
    errors_mm = np.full(JOINT_COUNT, np.nan)
    if label.joints is not None:
        errors_mm = _joint_errors_mm(label.joints, nearest)
        figures |= _joint_figures(label.joints, nearest, errors_mm)
        if found:
            figures["when_found_mm"] = figures["all_joints_mm"]
        if found and label.side:
            figures |= _palm_figures(label.joints, label.side, found)
    if label.side:
        figures["side_right"] = float(found is not None and found.side == label.side)
    if label.straight:
        figures["fingers_right"] = float(found is not None and straight_fingers(found.joints) == label.straight)
    return Match(label, nearest, is_found, errors_mm, figures)


def separation(label: Label, hand: Hand) -> float:
    """Returns the metres between the middles of a label and a hand, over the joints that both have."""
    joints = hand.joints if label.joints is None else hand.joints[_is_labelled(label.joints)]
    return float(np.linalg.norm(joints.mean(axis=0) - label.near))


def degrees_between(first: Array, second: Array) -> float:
    """Returns the angle of the rotation from one (4, 4) frame to another."""
    rotation_vector, _ = cv2.Rodrigues(first[:3, :3].T @ second[:3, :3])
    return float(np.degrees(np.linalg.norm(rotation_vector)))


def straight_fingers(joints: Array) -> str:
    """Says which fingers of a hand (21, 3) are straight, in the form of `Label.straight`."""
    fingers = joints[_FINGER_CHAINS]
    lengths = np.linalg.norm(np.diff(fingers, axis=1), axis=2).sum(axis=1)
    reaches = np.linalg.norm(fingers[:, -1] - fingers[:, 0], axis=1)
    return "".join("1" if straight else "0" for straight in reaches > _STRAIGHT_REACH_SHARE * lengths)


def _is_labelled(true_joints: Array) -> Array:
    is_labelled: Array = ~np.isnan(true_joints[:, 0])
    return is_labelled


def _joint_errors_mm(true_joints: Array, hand: Hand | None) -> Array:
    """Returns `Match.errors_mm`, in which no joint counts for more than `MISS_MM`."""
    is_labelled = _is_labelled(true_joints)
    errors_mm = np.full(JOINT_COUNT, np.nan)
    if hand:
        distances = np.linalg.norm(hand.joints - true_joints, axis=1)
        errors_mm[is_labelled] = _capped_mm(distances[is_labelled])
    else:
        errors_mm[is_labelled] = MISS_MM
    return errors_mm


def _joint_figures(true_joints: Array, hand: Hand | None, errors_mm: Array) -> dict[str, float]:
    is_labelled = _is_labelled(true_joints)
    undisputed = [joint for joint in range(JOINT_COUNT) if is_labelled[joint] and joint not in _DISPUTED_JOINTS]
    off_bone_mm = MISS_MM
    if hand:
        inner = [joint for joint in undisputed if joint not in TIPS]
        distances = [_distance_to_digit(hand.joints, joint, true_joints[joint]) for joint in inner]
        off_bone_mm = _capped_mm(np.array(distances)).mean()
    return {
        "all_joints_mm": errors_mm[is_labelled].mean(),
        "mean_mm": errors_mm[undisputed].mean(),
        "tips_mm": errors_mm[list(TIPS)].mean(),
        "off_bone_mm": off_bone_mm,
    }


def _palm_figures(true_joints: Array, side: Side, hand: Hand) -> dict[str, float]:
    true_palm = palm_frame(true_joints, side == "left")
    return {
        "palm_mm": 1000 * float(np.linalg.norm(hand.palm_to_camera[:3, 3] - true_palm[:3, 3])),
        "palm_degrees": degrees_between(hand.palm_to_camera, true_palm),
    }


def _distance_to_digit(joints: Array, joint: int, point: Array) -> float:
    """Returns the metres from `point` to the nearest bone of the digit that `joint` belongs to."""
    distances = []
    for start, end in pairwise(joints[_CHAINS[digit_of(joint)]]):
        _, distance = along_segment(point, start, end)
        distances.append(distance)
    return float(min(distances))


def _capped_mm(metres: Array) -> Array:
    capped: Array = np.minimum(1000 * metres, MISS_MM)
    return capped
