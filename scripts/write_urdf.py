"""Writes urdf/ from the kinematic chain. Run it after a change to hand_tracker/anatomy/chain.py."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
from scipy.spatial.transform import Rotation

from hand_tracker._util.arrays import Array
from hand_tracker.anatomy import chain
from hand_tracker.anatomy.joints import JOINT_NAMES, PARENTS, TIPS, WRIST, bone_lengths

BONE_RADIUS = 0.008
SKIN = '<material name="skin"/>'


def numbers(values: Array) -> str:
    return " ".join(f"{value + 0.0:g}" for value in np.round(values, 5))


def bone(start: Array, end: Array) -> str:
    x, y, z = end - start
    pitch_yaw = np.array([0, np.arctan2(np.hypot(x, y), z), np.arctan2(y, x)])
    return (
        f'<visual><origin xyz="{numbers((start + end) / 2)}" rpy="{numbers(pitch_yaw)}"/><geometry>'
        f'<cylinder radius="{BONE_RADIUS}" length="{np.linalg.norm(end - start):.4f}"/></geometry>{SKIN}</visual>'
    )


def elements(side: str) -> Iterator[str]:
    """A left hand is a right one mirrored in the palm's y."""
    root, mirror = f"hand_{side}", np.array([1, -1 if side == "left" else 1, 1])
    shape, frames, _ = chain.pose_chain(chain.AVERAGE_SHAPE, np.zeros(chain.ANGLE_COUNT))
    shape, frames, lengths = shape * mirror, frames * np.outer(mirror, mirror), bone_lengths(shape)
    yield '<material name="skin"><color rgba="0.8 0.8 0.8 1"/></material>'
    yield f'<link name="{root}">'
    yield from (f"  {bone(shape[WRIST], base)}" for base in shape[PARENTS == WRIST])
    yield "</link>"
    for joint, name in list(enumerate(JOINT_NAMES))[1:]:
        if PARENTS[joint] == WRIST:
            rpy = Rotation.from_matrix(frames[joint]).as_euler("xyz")
            parent, origin = root, f'<origin xyz="{numbers(shape[joint])}" rpy="{numbers(rpy)}"/>'
        else:
            origin = f'<origin xyz="{lengths[joint]:.5f} 0 0"/>'
        link, angles = f"{root}_{name}_link", np.flatnonzero(joint == chain.ANGLE_JOINTS)
        if joint in TIPS:
            yield f'<joint name="{root}_{name}" type="fixed">'
            yield f'  <parent link="{parent}"/><child link="{link}"/>{origin}'
            yield from ("</joint>", f'<link name="{link}"/>')
        for angle in angles:
            is_last, angle_name = angle == angles[-1], f"{root}_{chain.ANGLE_NAMES[angle]}"
            child, axis = link if is_last else f"{angle_name}_link", np.eye(3)[chain.ANGLE_AXES[angle]]
            limits = f'lower="{chain.LOWER_LIMITS[angle]:.5f}" upper="{chain.UPPER_LIMITS[angle]:.5f}"'
            yield f'<joint name="{angle_name}" type="revolute">'
            yield f'  <parent link="{parent}"/><child link="{child}"/>{origin}'
            yield f'  <axis xyz="{numbers(axis * mirror * mirror[1])}"/><limit {limits} effort="1" velocity="20"/>'
            visual = bone(np.zeros(3), np.array([lengths[joint + 1], 0, 0])) if is_last else ""
            yield from ("</joint>", f'<link name="{child}">{visual}</link>')
            parent, origin = child, ""


if __name__ == "__main__":
    for side in ("left", "right"):
        head = ['<?xml version="1.0"?>', "<!-- Written by scripts/write_urdf.py. -->", f'<robot name="hand_{side}">']
        lines = [*head, *(f"  {element}" for element in elements(side)), "</robot>", ""]
        (Path(__file__).parents[1] / "urdf" / f"hand_{side}.urdf").write_text("\n".join(lines))
