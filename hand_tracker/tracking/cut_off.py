"""The parts of a hand that are out of the image, or behind something else.

The models read a finger that ends at the image's border as a bent one. So where the hand's surface is cut, the
last pose that was seen counts for more than the proposals.
"""

import math
from dataclasses import replace

import numpy as np

from hand_tracker._util.arrays import Array
from hand_tracker._util.compiled import kernel
from hand_tracker._util.geometry import Intrinsics, along_segment, apply, inverse
from hand_tracker.anatomy.chain import ANGLE_JOINTS
from hand_tracker.anatomy.joints import (
    DIGIT_BASES,
    INDEX_TIP,
    JOINT_COUNT,
    JOINTS_PER_DIGIT,
    PARENTS,
    THUMB_IP,
    THUMB_TIP,
    TIPS,
    WRIST,
    bone_lengths,
)
from hand_tracker.hand import Gesture, Hand
from hand_tracker.segmentation.region import Region
from hand_tracker.tracking.skeleton import Skeleton

_NEAR_CUT_M = 0.018  # Across the image. A joint lies about this far inside the outline of its flesh.
_CLEAR_OF_CUT_M = 0.036  # A held digit is let go only this far from the cut, since the palm drifts meanwhile.
_MOST_JOINTS_AT_CUT = 12  # The three outer joints of four fingers. With more, the skeleton slides up the arm.
_MOST_JOINTS_IN_EMPTY_SPACE = 3  # One finger, which may really have moved.
_TIP_OF_JOINT = np.array([WRIST, *np.repeat(TIPS, JOINTS_PER_DIGIT)])
_TIP_OF_ANGLE = _TIP_OF_JOINT[ANGLE_JOINTS]
_IS_OUTER = ~np.isin(np.arange(JOINT_COUNT), (WRIST, *DIGIT_BASES))
_KNUCKLES = list(DIGIT_BASES[1:])
_FINGERTIPS = list(TIPS[1:])
_NO_JOINTS = np.zeros(JOINT_COUNT, np.bool_)


class DigitHolder:
    """Holds one hand's cut-off digits, and remembers which they were."""

    def __init__(self) -> None:
        self._was_cut_off = _NO_JOINTS

    def hold(
        self, skeleton: Skeleton, palm: Array, region: Region, last: Hand | None, seconds: float, is_continuous: bool
    ) -> tuple[Skeleton, Array] | None:
        """Returns the skeleton with those digits held, and (21,) which joints are cut off; None if too many are.

        `last` is the hand as it was last published, `seconds` ago. `is_continuous` says that was in the last frame.
        """
        was_cut_off = self._was_cut_off
        self._was_cut_off = _NO_JOINTS
        if not region.blocked.size:
            return skeleton, _NO_JOINTS

        # The proposals may stop short of the cut, so other poses of the hand are tested too.
        at_cut = _joints_at_cut(skeleton.joints, region)
        if not is_continuous:
            at_cut |= _joints_at_cut(_with_straight_fingers(skeleton.joints, palm), region)
        # A hand that comes back in full view is not tested by its last pose, since its own arm may lie across that.
        if last and (is_continuous or _cut_off_joints(at_cut)[list(TIPS)].any()):
            at_cut |= _joints_at_cut(last.joints + last.linear_velocity * seconds, region)
        if not at_cut.any():
            return skeleton, _NO_JOINTS
        if _is_too_cut_off(at_cut):
            return None

        cut_off = _cut_off_joints(at_cut)
        if last:
            cut_off |= _still_cut_off(was_cut_off, last.joints, region)
            held = _with_held_digits(skeleton, palm, last, cut_off)
            if not _stand_in_empty_space(held.joints[cut_off], region):
                skeleton = held
            elif skeleton.has_steady_palm or _stand_in_empty_space(skeleton.joints[cut_off], region):
                return None
        self._was_cut_off = cut_off
        return skeleton, cut_off


def without_new_gestures(gesture: Gesture, last: Gesture, cut_off: Array) -> Gesture:
    """Lets a gesture go on or end, but not begin or grow, while a digit that it depends on is cut off."""
    if not cut_off[list(TIPS)].any():
        return gesture
    is_pinch_seen = not (cut_off[THUMB_TIP] or cut_off[INDEX_TIP])
    return replace(
        gesture,
        name=gesture.name if gesture.name == last.name else None,
        number_sign=gesture.number_sign if gesture.number_sign == last.number_sign else None,
        pinch=gesture.pinch if is_pinch_seen else min(gesture.pinch, last.pinch),
        grab=min(gesture.grab, last.grab),
    )


def _joints_at_cut(joints: Array, region: Region, near_m: float = _NEAR_CUT_M) -> Array:
    """Returns (21,) bool: which joints are where the region's surface is cut, or beyond."""
    at_cut: Array = _at_or_beyond_cut(joints, region.depth_mm, region.blocked, region.camera.intrinsics, near_m)
    return at_cut


def _cut_off_joints(at_cut: Array) -> Array:
    """Adds the rest of each digit that reaches the cut, but for its base: the models misread the whole digit."""
    cut_off = at_cut.copy()
    for base, tip in zip(DIGIT_BASES, TIPS, strict=True):
        # The thumb's knuckle is near the cut whenever the wrist is, so it does not count.
        first = THUMB_IP if tip == THUMB_TIP else base + 1
        if at_cut[first : tip + 1].any():
            cut_off[base + 1 : tip + 1] = True
    return cut_off


def _still_cut_off(was_cut_off: Array, last_joints: Array, region: Region) -> Array:
    """Returns (21,) bool: the outer joints that were cut off in the last frame, and are not yet clear of the cut."""
    if not was_cut_off.any():
        return was_cut_off
    still: Array = was_cut_off & _IS_OUTER & _cut_off_joints(_joints_at_cut(last_joints, region, _CLEAR_OF_CUT_M))
    return still


def _is_too_cut_off(at_cut: Array) -> bool:
    """Whether too little is left to place a hand. The models would go on, and draw one on the forearm."""
    return bool(at_cut.sum() > _MOST_JOINTS_AT_CUT or at_cut[_KNUCKLES].sum() > 1)


def _with_straight_fingers(joints: Array, palm: Array) -> Array:
    """Returns the joints with each finger pointing straight on from its knuckle, along the `palm` (4, 4)."""
    straight = joints.copy()
    lengths = bone_lengths(joints)
    for knuckle, tip in zip(_KNUCKLES, _FINGERTIPS, strict=True):
        outer = slice(knuckle + 1, tip + 1)
        straight[outer] = joints[knuckle] + np.outer(np.cumsum(lengths[outer]), palm[:3, 0])
    return straight


def _with_held_digits(skeleton: Skeleton, palm: Array, last: Hand, cut_off: Array) -> Skeleton:
    """Gives the digits that are cut off the pose that they had in `last`, on the new `palm` (4, 4)."""
    carried = apply(palm @ inverse(last.palm_to_camera), last.joints)
    is_held = cut_off[_TIP_OF_JOINT] & _IS_OUTER
    joints = np.where(is_held[:, None], carried, skeleton.joints)
    angles = skeleton.angles
    if len(angles):
        angles = np.where(cut_off[_TIP_OF_ANGLE], last.joint_angles, angles)
    return skeleton._replace(joints=joints, angles=angles)


def _stand_in_empty_space(held_joints: Array, region: Region) -> bool:
    """Whether several held joints (n, 3) are where the camera sees no hand, which shows that the palm is misplaced."""
    last_pixel = (region.camera.width - 1, region.camera.height - 1)
    columns, rows = region.camera.project(held_joints).round().clip(0, last_pixel).astype(int).T
    is_empty = (region.depth_mm[rows, columns] == 0) & (region.blocked[rows, columns] == 0)
    return bool(is_empty.sum() > _MOST_JOINTS_IN_EMPTY_SPACE)


@kernel
def _at_or_beyond_cut(joints: Array, depth_mm: Array, blocked: Array, intrinsics: Intrinsics, near_m: float) -> Array:
    """The cut is where the region's surface meets a blocked pixel. A finger that was drawn back in leaves none."""
    fx, fy, cx, cy = intrinsics
    height, width = depth_mm.shape
    pixels = np.zeros((JOINT_COUNT, 3))
    for joint in range(JOINT_COUNT):
        z = max(joints[joint, 2], 0.01)
        pixels[joint, 0] = joints[joint, 0] / z * fx + cx
        pixels[joint, 1] = joints[joint, 1] / z * fy + cy
    near_pixels = near_m * fx / max(joints[WRIST, 2], 0.01)

    is_at_cut = np.zeros(JOINT_COUNT, np.bool_)
    bone_crosses_cut = np.zeros(JOINT_COUNT, np.bool_)
    for row in range(height):
        for column in range(width):
            if not (blocked[row, column] and depth_mm[row, column]):
                continue
            for joint in range(JOINT_COUNT):
                if math.hypot(column - pixels[joint, 0], row - pixels[joint, 1]) < near_pixels:
                    is_at_cut[joint] = True
                parent = max(PARENTS[joint], WRIST)
                _, distance = along_segment((float(column), float(row), 0.0), pixels[parent], pixels[joint])
                if distance < near_pixels:
                    bone_crosses_cut[joint] = True

    result = np.zeros(JOINT_COUNT, np.bool_)
    for joint in range(JOINT_COUNT):
        row = round(min(max(pixels[joint, 1], 0), height - 1))
        column = round(min(max(pixels[joint, 0], 0), width - 1))
        is_beyond = blocked[row, column] and (joint == WRIST or bone_crosses_cut[joint] or result[PARENTS[joint]])
        result[joint] = is_at_cut[joint] or is_beyond
    return result
