"""Compares one labelled hand with the reported hand nearest to it."""

from collections.abc import Sequence
from typing import NamedTuple

import cv2
import numpy as np

from hand_tracker._util.arrays import Array
from hand_tracker._util.geometry import along_segment
from hand_tracker.anatomy.joints import JOINT_COUNT, TIPS, WRIST
from hand_tracker.anatomy.palm import palm_frame
from hand_tracker.evaluation.sample import Label
from hand_tracker.hand import Hand

MISS_MM = 100.0
"""The error of every joint when no hand is reported, and the most that any joint counts for."""
FOUND_WITHIN = 0.1

_AGREED = range(2, JOINT_COUNT)  # data sets put the wrist and the base of the thumb in different places
_CHAINS = np.array([[WRIST, *range(tip - 3, tip + 1)] for tip in TIPS])
_STRAIGHT_REACH = 0.85


class Match(NamedTuple):
    """A label, and how the tracker did on it."""

    label: Label
    hand: Hand | None
    """The nearest, however far."""
    found: bool
    errors_mm: Array
    """(21,); NaN where there is no label."""
    figures: dict[str, float]
    """Those that the label allows."""


def match(label: Label, hands: Sequence[Hand]) -> Match:
    """docs/evaluation.md defines the figures."""
    hand = min(hands, key=lambda hand: separation(label, hand), default=None)
    found = hand if hand and separation(label, hand) < FOUND_WITHIN else None
    figures = {"found": float(bool(found)), "hands_per_frame": float(len(hands))}
    errors = np.full(JOINT_COUNT, np.nan)
    if label.joints is not None:
        known = ~np.isnan(label.joints[:, 0])
        errors[known] = _capped_mm(np.linalg.norm(hand.joints - label.joints, axis=1)[known] if hand else np.inf)
        agreed = [joint for joint in _AGREED if known[joint]]
        inner = [joint for joint in agreed if joint not in TIPS]
        figures["all_joints_mm"] = errors[known].mean()
        figures["mean_mm"] = errors[agreed].mean()
        figures["tips_mm"] = errors[list(TIPS)].mean()
        off_bone = [_off_bone(hand.joints, joint, label.joints[joint]) for joint in inner] if hand else np.inf
        figures["off_bone_mm"] = _capped_mm(np.array(off_bone)).mean()
        if found:
            figures["when_found_mm"] = figures["all_joints_mm"]
        if found and label.side:
            palm = palm_frame(label.joints, label.side == "left")
            figures["palm_mm"] = 1000 * float(np.linalg.norm(found.palm_to_camera[:3, 3] - palm[:3, 3]))
            figures["palm_degrees"] = degrees_between(found.palm_to_camera, palm)
    if label.side:
        figures["side_right"] = float(found is not None and found.side == label.side)
    if label.straight:
        figures["fingers_right"] = float(found is not None and straight_fingers(found.joints) == label.straight)
    return Match(label, hand, bool(found), errors, figures)


def separation(label: Label, hand: Hand) -> float:
    """Metres between their middles, over the joints that both have."""
    joints = hand.joints if label.joints is None else hand.joints[~np.isnan(label.joints[:, 0])]
    return float(np.linalg.norm(joints.mean(axis=0) - label.near))


def degrees_between(first: Array, second: Array) -> float:
    """The turn from one (4, 4) frame to another."""
    return float(np.degrees(np.linalg.norm(cv2.Rodrigues(first[:3, :3].T @ second[:3, :3])[0])))


def straight_fingers(joints: Array) -> str:
    """As `Label.straight`. A finger is straight if its tip is most of its bones' length from the wrist."""
    fingers = joints[_CHAINS[1:]]
    lengths = np.linalg.norm(np.diff(fingers, axis=1), axis=2).sum(axis=1)
    reaches = np.linalg.norm(fingers[:, -1] - fingers[:, 0], axis=1)
    return "".join("1" if straight else "0" for straight in reaches > _STRAIGHT_REACH * lengths)


def _off_bone(joints: Array, joint: int, point: Array) -> float:
    chain = joints[_CHAINS[(joint - 1) // 4]]
    return float(min(along_segment(point, chain[bone], chain[bone + 1])[1] for bone in range(4)))


def _capped_mm(metres: Array | float) -> Array:
    capped: Array = np.minimum(1000 * metres, MISS_MM)
    return capped
