"""Writes urdf/ from the kinematic chain. Run it after a change to hand_tracker/anatomy/chain.py."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
from scipy.spatial.transform import Rotation

from hand_tracker._util.arrays import Array
from hand_tracker.anatomy import chain
from hand_tracker.anatomy.joints import DIGIT_BASES, JOINT_NAMES, TIPS, WRIST, bone_lengths

URDF_FOLDER = Path(__file__).parents[1] / "urdf"
BONE_RADIUS_M = 0.008  # Of the cylinder that shows a bone.
SKIN = '<material name="skin"/>'
MIRRORS = {"left": np.array([1, -1, 1]), "right": np.array([1, 1, 1])}
"""Factors for x, y and z. A left hand is a right one mirrored in the palm's y."""


def numbers(values: Array) -> str:
    """Formats a vector as the value of an attribute."""
    rounded = np.round(values, 5) + 0.0  # Adding zero turns -0 into 0.
    return " ".join(f"{value:g}" for value in rounded)


def bone_visual(start: Array, end: Array) -> str:
    """Returns the element that draws a cylinder between two points (3,) of a link's frame, in metres."""
    x, y, z = end - start
    pitch = np.arctan2(np.hypot(x, y), z)
    yaw = np.arctan2(y, x)
    origin = f'<origin xyz="{numbers((start + end) / 2)}" rpy="{numbers(np.array([0, pitch, yaw]))}"/>'
    cylinder = f'<cylinder radius="{BONE_RADIUS_M}" length="{np.linalg.norm(end - start):.4f}"/>'
    return f"<visual>{origin}<geometry>{cylinder}</geometry>{SKIN}</visual>"


def axis_and_limits(angle: int, side: str) -> str:
    """Returns the elements that say how one of the chain's angles turns."""
    axis = np.eye(3)[chain.ANGLE_AXES[angle]]
    if side == "left":
        axis = -axis * MIRRORS[side]  # A mirror also reverses the sense of a rotation.
    limits = f'lower="{chain.LOWER_LIMITS[angle]:.5f}" upper="{chain.UPPER_LIMITS[angle]:.5f}"'
    return f'<axis xyz="{numbers(axis)}"/><limit {limits} effort="1" velocity="20"/>'


def digit_elements(side: str, base: int, tip: int, base_origin: str, lengths: Array) -> Iterator[str]:
    """Yields the lines for the digit with the joints from `base` to `tip`.

    `base_origin` places the digit on the palm, and `lengths` (21,) are each joint's metres from its parent.
    """
    root = f"hand_{side}"
    parent = root
    origin = base_origin
    for joint in range(base, tip):
        bone_length = lengths[joint + 1]
        # A URDF joint turns about one axis, so a joint with two angles gets an invisible link between them.
        angles = np.flatnonzero(joint == chain.ANGLE_JOINTS)
        for angle in angles:
            name = f"{root}_{chain.ANGLE_NAMES[angle]}"
            if angle == angles[-1]:
                child = f"{root}_{JOINT_NAMES[joint]}_link"
                visual = bone_visual(np.zeros(3), np.array([bone_length, 0, 0]))
                next_origin = f'<origin xyz="{bone_length:.5f} 0 0"/>'
            else:
                child = f"{name}_link"
                visual = ""
                next_origin = ""
            yield f'<joint name="{name}" type="revolute">'
            yield f'  <parent link="{parent}"/><child link="{child}"/>{origin}'
            yield f"  {axis_and_limits(angle, side)}"
            yield "</joint>"
            yield f'<link name="{child}">{visual}</link>'
            parent = child
            origin = next_origin

    tip_name = f"{root}_{JOINT_NAMES[tip]}"
    yield f'<joint name="{tip_name}" type="fixed">'
    yield f'  <parent link="{parent}"/><child link="{tip_name}_link"/>{origin}'
    yield "</joint>"
    yield f'<link name="{tip_name}_link"/>'


def elements(side: str) -> Iterator[str]:
    """Yields the lines inside the robot element, for an average hand of this side."""
    right_joints, right_frames, _ = chain.pose_chain(chain.AVERAGE_SHAPE, np.zeros(chain.ANGLE_COUNT))
    lengths = bone_lengths(right_joints)
    mirror = MIRRORS[side]
    joints = right_joints * mirror
    frames = right_frames * np.outer(mirror, mirror)

    yield '<material name="skin"><color rgba="0.8 0.8 0.8 1"/></material>'
    yield f'<link name="hand_{side}">'
    for base in DIGIT_BASES:
        yield f"  {bone_visual(joints[WRIST], joints[base])}"
    yield "</link>"
    for base, tip in zip(DIGIT_BASES, TIPS, strict=True):
        roll_pitch_yaw = Rotation.from_matrix(frames[base]).as_euler("xyz")
        base_origin = f'<origin xyz="{numbers(joints[base])}" rpy="{numbers(roll_pitch_yaw)}"/>'
        yield from digit_elements(side, base, tip, base_origin, lengths)


def write_urdf(side: str) -> None:
    """Writes urdf/hand_left.urdf or urdf/hand_right.urdf."""
    lines = ['<?xml version="1.0"?>', "<!-- Written by scripts/write_urdf.py. -->", f'<robot name="hand_{side}">']
    lines += [f"  {element}" for element in elements(side)]
    lines.append("</robot>")
    (URDF_FOLDER / f"hand_{side}.urdf").write_text("\n".join(lines) + "\n")


if __name__ == "__main__":
    write_urdf("left")
    write_urdf("right")
