"""JSON Lines: tracked hands, and the labels of generated sequences."""

import json
from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from hand_tracker.errors import HandTrackerError
from hand_tracker.hand import Event, Hand

LABELS_FILE = "labels.jsonl"
DECIMALS = 6
"""A micrometre: far below any sensor's noise, and half the size of full precision."""


def tracks_line(index: int, stamp: float, hands: Iterable[Hand], events: Iterable[Event] = ()) -> str:
    """The line of `hand-tracker track`'s output for one depth frame."""
    record = {"frame": index, "stamp": stamp, "hands": [hand_record(hand) for hand in hands]}
    happened = [_event_record(event) for event in events]
    return _line(record | {"events": happened} if happened else record)


def labels_line(index: int, stamp: float, side: str, joints: ArrayLike) -> str:
    """The line of `labels.jsonl` for one generated frame."""
    return _line({"frame": index, "stamp": stamp, "side": side, "joints": _rounded(joints)})


def hand_record(hand: Hand) -> dict[str, Any]:
    """A hand as plain values."""
    gesture = hand.gesture
    return {
        "id": int(hand.id),
        "side": hand.side,
        "confidence": _rounded(hand.confidence),
        "joints": _rounded(hand.joints),
        "joint_confidence": _rounded(hand.joint_confidence),
        "joint_visible": hand.joint_visible.tolist(),
        "palm": {
            "position": _rounded(hand.palm_to_camera[:3, 3]),
            "orientation": _rounded(hand.palm_quaternion),
        },
        "palm_velocity": {"linear": _rounded(hand.linear_velocity), "angular": _rounded(hand.angular_velocity)},
        "joint_angles": _rounded(hand.joint_angles),
        "gesture": gesture.name,
        "number_sign": gesture.number_sign,
        "pinch": _rounded(gesture.pinch),
        "grab": _rounded(gesture.grab),
        "straight": list(map(bool, gesture.straight)),
        "ray": {"origin": _rounded(gesture.ray_origin), "direction": _rounded(gesture.ray_direction)},
    }


def _event_record(event: Event) -> dict[str, Any]:
    return {
        "id": int(event.hand_id),
        "side": event.side,
        "kind": event.kind,
        "name": event.name,
        "started": event.started,
        "lost": event.lost,
        "position": _rounded(event.position),
    }


def _rounded(values: ArrayLike) -> Any:
    return np.asarray(values, np.float64).round(DECIMALS).tolist()


def _line(record: dict[str, Any]) -> str:
    try:
        return json.dumps(record, allow_nan=False) + "\n"
    except ValueError as error:
        raise HandTrackerError(
            f"frame {record['frame']} gave a number that is not finite: this is a bug, please report it"
        ) from error
