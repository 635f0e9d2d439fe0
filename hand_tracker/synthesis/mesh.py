"""Hands of many shapes and sizes, with a forearm, skinned to the kinematic chain.

right_hand.npz holds 64 right hands cut from the MakeHuman-based body of NAVER's `anny` 0.6.2 (CC0).
"""

from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from hand_tracker._util.arrays import Array
from hand_tracker._util.compiled import kernel
from hand_tracker._util.geometry import apply, euler_zyx, inverse, rotate
from hand_tracker.anatomy.chain import ANGLE_COUNT, flat_shape, hand_length, pose_chain
from hand_tracker.anatomy.inverse import reach
from hand_tracker.anatomy.joints import JOINT_COUNT, WRIST
from hand_tracker.anatomy.palm import palm_frame

TRAINING_MESHES = range(56)
UNSEEN_MESHES = range(56, 64)
"""No shipped model is trained on these."""
HAND_LENGTHS = (0.14, 0.23)
RENDERS_PER_SHAPE = 50
"""Making a hand takes longer than rendering it."""

_FOREARM = JOINT_COUNT  # one more bone than the chain has; it turns about the wrist
_BONES_PER_VERTEX = 3


class HandMesh(NamedTuple):
    """A right hand and forearm, ready to pose."""

    shape: Array
    """(21, 3): the chain's shape."""
    offsets: Array
    """(vertices, 3, 3): each vertex in the frame of each of its bones."""
    bones: Array
    """(vertices, 3): the joint at which each of those bones starts."""
    weights: Array
    """(vertices, 3)."""
    faces: Array
    """(faces, 3), anticlockwise from outside."""


@cache
def _source() -> dict[str, Array]:
    with np.load(Path(__file__).with_name("right_hand.npz")) as file:
        source = dict(file)
    # The file's metacarpals move with our palm, and its two forearm bones as one.
    ours = np.full(len(source["parents"]), WRIST)
    ours[:2] = _FOREARM
    heads = np.flatnonzero(~source["kp_is_tail"])
    ours[source["kp_bone"][heads]] = heads
    weights = source["weights"].astype(float) @ np.eye(_FOREARM + 1)[ours]
    source["bones"] = np.ascontiguousarray(np.argsort(-weights, axis=1)[:, :_BONES_PER_VERTEX])
    weights = np.take_along_axis(weights, source["bones"], axis=1)
    source["weights"] = weights / weights.sum(axis=1, keepdims=True)
    return source


def random_hand(rng: np.random.Generator, meshes: range) -> HandMesh:
    """One of `meshes`, with its own length, breadth, finger length, arch, flesh and sleeve."""
    source, index = _source(), rng.choice(meshes)
    ends = np.where(source["kp_is_tail"][:, None], *(source[e][index, source["kp_bone"]] for e in ("tails", "heads")))
    points = np.vstack([ends, source["vertices"][index]]).astype(float)
    points = apply(inverse(palm_frame(points[:JOINT_COUNT], False)), points)
    points[:, 0] += rng.uniform(-0.15, 0.03) * np.maximum(points[:, 0] - points[9, 0], 0)
    ulnar = np.clip(-points[:, 1] / 0.04, 0, 1.3) * np.clip(points[:, 0] / 0.06 + 0.7, 0, 1)
    points[:, 2] -= rng.uniform(-0.002, 0.008) * ulnar**2  # the palm's arch
    points = apply(inverse(palm_frame(points[:JOINT_COUNT], False)), points)
    points *= (1.0, rng.uniform(0.95, 1.18), rng.uniform(0.92, 1.15))
    points *= rng.triangular(HAND_LENGTHS[0], 0.182, HAND_LENGTHS[1]) / hand_length(flat_shape(points[:JOINT_COUNT]))
    joints, vertices = points[:JOINT_COUNT], points[JOINT_COUNT:]

    behind_wrist = joints[WRIST, 0] - vertices[:, 0]
    sleeve = (behind_wrist > rng.uniform(0.01, 0.12)) * rng.uniform(0.003, 0.018) * (rng.random() < 0.4)
    vertices += _normals(vertices, source["faces"]) * (rng.uniform(-0.0003, 0.0024) + sleeve)[:, None]
    vertices[:, 0] -= 1.5 * np.maximum(behind_wrist - 0.13, 0)  # long enough to leave any crop

    shape = flat_shape(joints)
    _, rest_angles = reach(shape, np.eye(4), np.zeros(ANGLE_COUNT), joints, np.ones(JOINT_COUNT), 20)
    origins, frames = _bone_frames(shape, rest_angles, np.zeros(3))
    bones = source["bones"]
    offsets = np.einsum("vbij,vbi->vbj", frames[bones], vertices[:, None] - origins[bones])
    return HandMesh(shape, np.ascontiguousarray(offsets), bones, source["weights"], source["faces"])


def _normals(vertices: Array, faces: Array) -> Array:
    a, b, c = vertices[faces.T]
    normals = np.zeros_like(vertices)
    np.add.at(normals, faces, np.cross(b - a, c - a)[:, None])
    unit: Array = normals / np.linalg.norm(normals, axis=1, keepdims=True)
    return unit


@kernel
def _bone_frames(shape: Array, angles: Array, wrist_turns: Array) -> tuple[Array, Array]:
    origins, frames = np.empty((_FOREARM + 1, 3)), np.empty((_FOREARM + 1, 3, 3))
    origins[:_FOREARM], frames[:_FOREARM], _ = pose_chain(shape, angles)
    origins[_FOREARM], frames[_FOREARM] = shape[WRIST], euler_zyx(wrist_turns[0], wrist_turns[1], wrist_turns[2])
    return origins, frames


@kernel
def pose_mesh(mesh: HandMesh, angles: Array, wrist_turns: Array) -> tuple[Array, Array]:
    """Linear blend skinning: the vertices and the 21 joints, in the palm frame.

    `wrist_turns` (3,) turns the forearm about the palm's z, y and x.
    """
    origins, frames = _bone_frames(mesh.shape, angles, wrist_turns)
    vertices = np.zeros((len(mesh.offsets), 3))
    for vertex in range(len(vertices)):
        for k in range(_BONES_PER_VERTEX):
            bone, weight = mesh.bones[vertex, k], mesh.weights[vertex, k]
            if weight > 0:
                offset = mesh.offsets[vertex, k]
                turned = rotate(frames[bone], offset[0], offset[1], offset[2])
                for i in range(3):
                    vertices[vertex, i] += weight * (origins[bone, i] + turned[i])
    return vertices, origins[:JOINT_COUNT]
