"""A TF tree that works on live and on recorded messages, since tf2_ros needs a ROS install."""

import math
from bisect import bisect_left
from collections import deque
from typing import Any, NamedTuple

import numpy as np
from scipy.spatial.transform import Rotation

from hand_tracker._util.arrays import Array
from hand_tracker._util.clock import LONGEST_GAP
from hand_tracker._util.geometry import inverse, rigid
from hand_tracker.errors import HandTrackerError
from hand_tracker.messages.decoding import seconds

TF_TOPIC, STATIC_TF_TOPIC = "/tf", "/tf_static"
MAX_AGE_S = 0.25
"""A moving frame's pose is unknown farther than this outside the times that were published."""
_KEPT_POSES, _MOST_FRAMES = 1000, 1000


class _Link(NamedTuple):
    parent: str
    poses: deque[tuple[float, tuple[float, ...]]]
    """By stamp: a position and a quaternion. A static link has one, stamped NaN."""


class Transforms:
    """Give it every `TFMessage`. A lookup takes what is there already, and never waits."""

    def __init__(self) -> None:
        self._links: dict[str, _Link] = {}

    def add(self, message: Any, static: bool) -> None:
        """Transforms that are not finite, or have no rotation, are left out."""
        for each in message.transforms:
            parent, child = each.header.frame_id.lstrip("/"), each.child_frame_id.lstrip("/")
            shift, turn = each.transform.translation, each.transform.rotation
            pose = (shift.x, shift.y, shift.z, turn.x, turn.y, turn.z, turn.w)
            if not (math.hypot(*pose) < 1e9 and math.hypot(*pose[3:]) > 0.1):
                continue
            stamp = math.nan if static else seconds(each.header.stamp)
            link = self._links.pop(child, None)
            # Also false for a static link, and when a bag has looped.
            if not (link and link.parent == parent and stamp > link.poses[-1][0] - LONGEST_GAP):
                link = _Link(parent, deque(maxlen=_KEPT_POSES))
            if not link.poses or stamp > link.poses[-1][0]:
                link.poses.append((stamp, pose))
            self._links[child] = link
            if len(self._links) > _MOST_FRAMES:
                del self._links[next(name for name, old in self._links.items() if not _is_static(old) or name == child)]

    def lookup(self, target: str, source: str, stamp: float) -> Array | None:
        """The (4, 4) transform that takes points in `source` to `target` at this time, if it is known."""
        from_source, from_target = self._ancestry(source.lstrip("/")), self._ancestry(target.lstrip("/"))
        common = next((name for name in from_source if name in from_target), None)
        if common is None:
            return None
        to_common = []
        for chain in (from_source, from_target):
            transform = np.eye(4)
            for name in chain[: chain.index(common)]:
                if (pose := _pose_at(self._links[name], stamp)) is None:
                    return None
                transform = pose @ transform
            to_common.append(transform)
        result: Array = inverse(to_common[1]) @ to_common[0]
        return result

    def _ancestry(self, name: str) -> list[str]:
        chain = [name]
        while (link := self._links.get(chain[-1])) and link.parent not in chain:
            chain.append(link.parent)
        return chain


def parse_pose(text: str, name: str) -> Array:
    """The (4, 4) transform of `x y z`, `x y z roll pitch yaw` or `x y z qx qy qz qw`, in metres and radians."""
    try:
        numbers = np.array(text.strip("[] ").replace(",", " ").split(), float)
        if len(numbers) not in (3, 6, 7) or not (np.isfinite(numbers).all() and abs(numbers[:3]).max() < 1):
            raise ValueError(text)
        turn = numbers[3:] if len(numbers) > 3 else np.zeros(3)
        rotation = Rotation.from_quat(turn) if len(turn) == 4 else Rotation.from_euler("xyz", turn)
    except ValueError as error:
        raise HandTrackerError(
            f"{name} is {text!r}: give x y z in metres, each under 1, then optionally roll pitch yaw or qx qy qz qw"
        ) from error
    return rigid(rotation.as_matrix(), numbers[:3])


def _is_static(link: _Link) -> bool:
    return math.isnan(link.poses[0][0])


def _pose_at(link: _Link, stamp: float) -> Array | None:
    """Interpolated; past either end, carried on for at most one more interval."""
    poses = link.poses
    if stamp < poses[0][0] - MAX_AGE_S or stamp > poses[-1][0] + MAX_AGE_S:
        return None
    pose = np.array(poses[-1][1])
    if len(poses) > 1:
        index = min(max(bisect_left(poses, (stamp,)), 1), len(poses) - 1)
        (start, before), (end, after) = poses[index - 1], poses[index]
        pose, step = np.array(before), np.array(after)
        step[3:] *= math.copysign(1, pose[3:] @ step[3:])
        pose += (step - pose) * min(max((stamp - start) / (end - start), 0), 2)
    return rigid(Rotation.from_quat(pose[3:] + 1e-12).as_matrix(), pose[:3])
