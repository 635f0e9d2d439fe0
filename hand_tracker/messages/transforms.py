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

TF_TOPIC = "/tf"
STATIC_TF_TOPIC = "/tf_static"
MAX_AGE_S = 0.25
"""A moving frame's pose is unknown farther than this outside the times that were published."""

# These two bound the memory that the tree takes.
_KEPT_POSES = 1000  # for each frame
_MOST_FRAMES = 1000

# A published transform outside these limits is left out.
_LARGEST_POSE_NORM = 1e9
_SMALLEST_QUATERNION_NORM = 0.1

_LARGEST_OFFSET_M = 1
"""`parse_pose` takes positions under this on each axis."""


class _StampedPose(NamedTuple):
    stamp: float
    """Seconds, or NaN for a static link."""
    pose: tuple[float, ...]
    """A position and a quaternion: (x, y, z, qx, qy, qz, qw)."""


class _Link(NamedTuple):
    parent: str
    poses: deque[_StampedPose]
    """The child's poses in the parent, oldest first. A static link has one."""


class Transforms:
    """Collects `TFMessage`s into a tree. A lookup takes what is there already, and never waits."""

    def __init__(self) -> None:
        self._links: dict[str, _Link] = {}
        """The link of each child frame, the least recently published first."""

    def add(self, message: Any, static: bool) -> None:
        """Stores the transforms of a `TFMessage`. Those that are not finite, or have no rotation, are left out."""
        for stamped in message.transforms:
            position = stamped.transform.translation
            rotation = stamped.transform.rotation
            quaternion = (rotation.x, rotation.y, rotation.z, rotation.w)
            pose = (position.x, position.y, position.z, *quaternion)
            # NaN fails both comparisons.
            if math.hypot(*pose) < _LARGEST_POSE_NORM and math.hypot(*quaternion) > _SMALLEST_QUATERNION_NORM:
                parent = stamped.header.frame_id.lstrip("/")
                child = stamped.child_frame_id.lstrip("/")
                stamp = math.nan if static else seconds(stamped.header.stamp)
                self._add_pose(parent, child, stamp, pose)

    def lookup(self, target: str, source: str, stamp: float) -> Array | None:
        """Returns the (4, 4) transform that takes points in `source` to `target` at this time, if it is known."""
        source_ancestry = self._ancestry(source.lstrip("/"))
        target_ancestry = self._ancestry(target.lstrip("/"))
        common = next((name for name in source_ancestry if name in target_ancestry), None)
        if common is None:
            return None
        source_to_common = self._to_ancestor(source_ancestry, common, stamp)
        if source_to_common is None:
            return None
        target_to_common = self._to_ancestor(target_ancestry, common, stamp)
        if target_to_common is None:
            return None
        source_to_target: Array = inverse(target_to_common) @ source_to_common
        return source_to_target

    def _add_pose(self, parent: str, child: str, stamp: float, pose: tuple[float, ...]) -> None:
        link = self._links.pop(child, None)
        if link is None or not _continues(link, parent, stamp):
            link = _Link(parent, deque(maxlen=_KEPT_POSES))
        if not link.poses or stamp > link.poses[-1].stamp:
            link.poses.append(_StampedPose(stamp, pose))
        self._links[child] = link
        if len(self._links) > _MOST_FRAMES:
            # Static links are published only once, so the stalest moving link goes, or else the new one.
            moving = (name for name, other in self._links.items() if not _is_static(other))
            del self._links[next(moving, child)]

    def _ancestry(self, name: str) -> list[str]:
        """Lists a frame and its ancestors, up to the root or until they form a loop."""
        ancestry = [name]
        while name in self._links:
            name = self._links[name].parent
            if name in ancestry:
                break
            ancestry.append(name)
        return ancestry

    def _to_ancestor(self, ancestry: list[str], ancestor: str, stamp: float) -> Array | None:
        """Returns the (4, 4) transform from the first frame of `ancestry` to `ancestor`, if every link is known."""
        transform: Array = np.eye(4)
        for name in ancestry[: ancestry.index(ancestor)]:
            child_to_parent = _pose_at(self._links[name], stamp)
            if child_to_parent is None:
                return None
            transform = child_to_parent @ transform
        return transform


def parse_pose(text: str, name: str) -> Array:
    """Parses `x y z`, `x y z roll pitch yaw` or `x y z qx qy qz qw`, in metres and radians, to a (4, 4) transform."""
    try:
        numbers = np.array(text.strip("[] ").replace(",", " ").split(), float)
        if len(numbers) not in (3, 6, 7) or not np.isfinite(numbers).all():
            raise ValueError(text)
        position = numbers[:3]
        if abs(position).max() >= _LARGEST_OFFSET_M:
            raise ValueError(text)
        if len(numbers) == 7:
            rotation = Rotation.from_quat(numbers[3:])
        elif len(numbers) == 6:
            rotation = Rotation.from_euler("xyz", numbers[3:])
        else:
            rotation = Rotation.identity()
    except ValueError as error:
        raise HandTrackerError(
            f"{name} is {text!r}: give x y z in metres, each under 1, then optionally roll pitch yaw or qx qy qz qw"
        ) from error
    return rigid(rotation.as_matrix(), position)


def _is_static(link: _Link) -> bool:
    return math.isnan(link.poses[0].stamp)


def _continues(link: _Link, parent: str, stamp: float) -> bool:
    """Whether a new pose belongs to this link's history: not if a bag has looped, nor if either is static (NaN)."""
    return link.parent == parent and stamp > link.poses[-1].stamp - LONGEST_GAP


def _pose_at(link: _Link, stamp: float) -> Array | None:
    """Interpolates a link's (4, 4) transform at this time, or returns None if its poses are too far from it.

    Before the first pose it stands still. After the last, it is extrapolated for at most one more interval.
    """
    poses = link.poses
    if stamp < poses[0].stamp - MAX_AGE_S or stamp > poses[-1].stamp + MAX_AGE_S:
        return None
    if len(poses) == 1:
        pose = np.array(poses[0].pose)
    else:
        index = bisect_left(poses, (stamp,))
        index = min(max(index, 1), len(poses) - 1)
        pose = _interpolate(poses[index - 1], poses[index], stamp)
    quaternion = pose[3:] + 1e-12  # SciPy refuses one of zero length.
    return rigid(Rotation.from_quat(quaternion).as_matrix(), pose[:3])


def _interpolate(before: _StampedPose, after: _StampedPose, stamp: float) -> Array:
    """Blends two poses linearly into a position and a quaternion that is not normalised, (7,)."""
    start = np.array(before.pose)
    end = np.array(after.pose)
    end[3:] *= math.copysign(1, start[3:] @ end[3:])  # q and -q are one rotation: take the shorter way.
    intervals = (stamp - before.stamp) / (after.stamp - before.stamp)
    pose: Array = start + (end - start) * min(max(intervals, 0), 2)
    return pose
