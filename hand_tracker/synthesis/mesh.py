"""Hands of many shapes and sizes, with a forearm, skinned to the kinematic chain.

right_hand.npz holds 64 right hands cut from the MakeHuman-based body of NAVER's `anny` 0.6.2 (CC0).
Lengths are in metres.
"""

from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from hand_tracker._util.arrays import Array
from hand_tracker._util.compiled import kernel
from hand_tracker._util.geometry import apply, euler_zyx, inverse, rotate
from hand_tracker.anatomy.chain import ANGLE_COUNT, digit_of, flat_shape, hand_length, pose_chain
from hand_tracker.anatomy.inverse import reach
from hand_tracker.anatomy.joints import DIGIT_BASES, JOINT_COUNT, MIDDLE_MCP, THUMB_CMC, THUMB_TIP, WRIST
from hand_tracker.anatomy.palm import palm_frame
from hand_tracker.synthesis.solids import ripples

TRAINING_MESHES = range(56)
"""The hands in the file that models learn from."""
UNSEEN_MESHES = range(56, 64)
"""No shipped model is trained on these."""
FOREARM_LENGTH_M = 0.27
"""From the wrist to the elbow."""
RENDERS_PER_SHAPE = 50
"""How often to use a hand before making another, since making one takes longer than rendering it."""

# The triangular distribution of the length from the wrist to the tip of the middle finger.
_SHORTEST_HAND_M = 0.13
_COMMONEST_HAND_M = 0.182
_LONGEST_HAND_M = 0.225
_SLEEVE_CHANCE = 0.45
_GLOVE_CHANCE = 0.12
_REST_POSE_STEPS = 20  # Of inverse kinematics, to find the pose in which the file holds a hand.

_FOREARM = JOINT_COUNT  # The index of one more bone than the chain has. It turns about the wrist.
_BONE_COUNT = JOINT_COUNT + 1
_BONES_PER_VERTEX = 3
_FILE_FOREARM_BONES = slice(0, 2)


class HandMesh(NamedTuple):
    """A right hand and forearm, ready to pose."""

    shape: Array
    """(21, 3): the chain's shape."""
    offsets: Array
    """(vertices, 3, 3): each vertex in the frame of each of its bones."""
    bones: Array
    """(vertices, 3): the joint at which each of those bones starts."""
    weights: Array
    """(vertices, 3): the skinning weight of each of those bones. They sum to 1."""
    faces: Array
    """(faces, 3), anticlockwise from outside."""


@cache
def _source() -> dict[str, Array]:
    """Loads right_hand.npz, with `bones` and `weights` converted to the form that `HandMesh` has.

    The file has its own skeleton, whose bones run from `heads` to `tails`. Each of our joints is an end of the bone
    `kp_bone`: the tail if `kp_is_tail`, and otherwise the head.
    """
    with np.load(Path(__file__).with_name("right_hand.npz")) as file:
        source = dict(file)

    # The file's metacarpals move with our palm, and its two forearm bones as one.
    our_bone_of = np.full(len(source["parents"]), WRIST)
    our_bone_of[_FILE_FOREARM_BONES] = _FOREARM
    joints_at_heads = np.flatnonzero(~source["kp_is_tail"])
    our_bone_of[source["kp_bone"][joints_at_heads]] = joints_at_heads
    weights = source["weights"].astype(float) @ np.eye(_BONE_COUNT)[our_bone_of]

    # How far each joint, and then each vertex, belongs to each digit.
    digit_of_bone = np.zeros((_BONE_COUNT, len(DIGIT_BASES)))
    for joint in range(THUMB_CMC, JOINT_COUNT):
        digit_of_bone[joint, digit_of(joint)] = 1
    source["digit_shares"] = np.vstack([digit_of_bone[:JOINT_COUNT], weights @ digit_of_bone])

    strongest_bones = np.argsort(-weights, axis=1)[:, :_BONES_PER_VERTEX]
    source["bones"] = np.ascontiguousarray(strongest_bones)
    weights = np.take_along_axis(weights, source["bones"], axis=1)
    source["weights"] = weights / weights.sum(axis=1, keepdims=True)
    return source


def random_hand(rng: np.random.Generator, meshes: range) -> HandMesh:
    """Draws one of `meshes`, and gives it its own length, breadth, finger length, arch, flesh and sleeve."""
    source = _source()
    points = _vary_proportions(rng, _joints_and_vertices(rng.choice(meshes)))
    joints = points[:JOINT_COUNT]
    vertices = points[JOINT_COUNT:]
    _vary_surface(rng, vertices, source["faces"], joints[WRIST])

    # Bind each vertex to its bones, in the pose that the hand is in.
    shape = flat_shape(joints)
    _, rest_angles = reach(shape, np.eye(4), np.zeros(ANGLE_COUNT), joints, np.ones(JOINT_COUNT), _REST_POSE_STEPS)
    origins, frames = _bone_frames(shape, rest_angles, np.zeros(3))
    bones = source["bones"]
    offsets = np.einsum("vbij,vbi->vbj", frames[bones], vertices[:, None] - origins[bones])
    return HandMesh(shape, np.ascontiguousarray(offsets), bones, source["weights"], source["faces"])


def _joints_and_vertices(index: int) -> Array:
    """Returns the 21 joints of one of the file's hands, followed by its vertices, in the palm frame."""
    source = _source()
    heads = source["heads"][index, source["kp_bone"]]
    tails = source["tails"][index, source["kp_bone"]]
    joints = np.where(source["kp_is_tail"][:, None], tails, heads)
    return _in_palm_frame(np.vstack([joints, source["vertices"][index]]).astype(float))


def _in_palm_frame(points: Array) -> Array:
    """Moves points (n, 3) into the palm frame of the right hand whose joints are the first 21 of them."""
    return apply(inverse(palm_frame(points[:JOINT_COUNT], False)), points)


def _vary_proportions(rng: np.random.Generator, points: Array) -> Array:
    """Returns the joints and vertices (n, 3) with a new finger length, arch, breadth, thickness and size."""
    points = points.copy()
    digit_shares = _source()["digit_shares"]
    for digit, base in enumerate(DIGIT_BASES):
        along_digit = points[base + THUMB_TIP - THUMB_CMC] - points[base]
        reached = ((points - points[base]) @ along_digit / (along_digit @ along_digit)).clip(0, None)
        points += np.outer(digit_shares[:, digit] * reached, rng.normal(0, 0.035) * along_digit)
    # In many hands the thumb starts nearer the middle of the palm, and its ball hardly stands out.
    points += np.outer(digit_shares[:, 0], rng.uniform((-0.004, -0.008, -0.004), (0.005, 0.002, 0.003)))

    beyond_knuckles = np.maximum(points[:, 0] - points[MIDDLE_MCP, 0], 0)
    points[:, 0] += rng.uniform(-0.15, 0.06) * beyond_knuckles

    # The arch bends the little finger's side toward the palm, and fades out toward the wrist.
    toward_little_finger = np.clip(-points[:, 1] / 0.04, 0, 1.3)
    away_from_wrist = np.clip(points[:, 0] / 0.06 + 0.7, 0, 1)
    points[:, 2] -= rng.triangular(-0.002, 0.004, 0.02) * (toward_little_finger * away_from_wrist) ** 2
    # That side's knuckles may also lie further back, and nearer the middle.
    points[:, 0] -= rng.triangular(-0.002, 0.003, 0.014) * toward_little_finger * away_from_wrist
    points[:, 1] += rng.uniform(-0.001, 0.004) * toward_little_finger * away_from_wrist**2
    points = _in_palm_frame(points)

    breadth_scale = rng.triangular(0.82, 1.0, 1.2)
    thickness_scale = rng.uniform(0.85, 1.18)
    points *= (1.0, breadth_scale, thickness_scale)
    length = rng.triangular(_SHORTEST_HAND_M, _COMMONEST_HAND_M, _LONGEST_HAND_M)
    points *= length / hand_length(flat_shape(points[:JOINT_COUNT]))
    return points


def _vary_surface(rng: np.random.Generator, vertices: Array, faces: Array, wrist: Array) -> None:
    """Adds flesh, and sometimes a glove or a sleeve, to `vertices` (n, 3) in place, and lengthens the forearm."""
    behind_wrist = wrist[0] - vertices[:, 0]
    on_digits = _source()["digit_shares"][JOINT_COUNT:, 1:].sum(axis=1)
    at_wrist = np.exp(-((behind_wrist / 0.03) ** 2))
    on_forearm = (behind_wrist / 0.06).clip(0, 1)

    thickness = rng.uniform(-0.0008, 0.002) + rng.uniform(-0.0008, 0.0008) * on_digits
    thickness += rng.uniform(-0.001, 0.006) * at_wrist + rng.uniform(-0.002, 0.007) * on_forearm
    thickness += 0.0012 * (1 - on_digits) * ripples(rng, vertices, wavelength=0.07)
    if rng.random() < _GLOVE_CHANCE:
        thickness += rng.uniform(0.0005, 0.0025) * (1 + 0.5 * ripples(rng, vertices, wavelength=0.04))
    if rng.random() < _SLEEVE_CHANCE:
        in_sleeve = behind_wrist > rng.uniform(-0.005, 0.12)
        thickness += in_sleeve * rng.uniform(0.002, 0.018) * (1 + 0.4 * ripples(rng, vertices, wavelength=0.09))
    vertices += _vertex_normals(vertices, faces) * thickness[:, None]
    vertices[:, 0] -= behind_wrist.clip(0, None) * (FOREARM_LENGTH_M / behind_wrist.max() - 1) * on_forearm


def _vertex_normals(vertices: Array, faces: Array) -> Array:
    """Returns outward unit normals (n, 3), from the faces about each vertex weighted by their areas."""
    a, b, c = vertices[faces.T]
    face_normals = np.cross(b - a, c - a)
    normals = np.zeros_like(vertices)
    np.add.at(normals, faces, face_normals[:, None])
    unit: Array = normals / np.linalg.norm(normals, axis=1, keepdims=True)
    return unit


@kernel
def _bone_frames(shape: Array, angles: Array, wrist_turns: Array) -> tuple[Array, Array]:
    """Returns the origins (22, 3) and rotations (22, 3, 3) of the chain's bones and the forearm, in the palm frame."""
    origins = np.empty((_BONE_COUNT, 3))
    frames = np.empty((_BONE_COUNT, 3, 3))
    joints, chain_frames, _ = pose_chain(shape, angles)
    origins[:JOINT_COUNT] = joints
    frames[:JOINT_COUNT] = chain_frames
    origins[_FOREARM] = shape[WRIST]
    frames[_FOREARM] = euler_zyx(wrist_turns[0], wrist_turns[1], wrist_turns[2])
    return origins, frames


@kernel
def pose_mesh(mesh: HandMesh, angles: Array, wrist_turns: Array) -> tuple[Array, Array]:
    """Poses the mesh by linear blend skinning, and returns its vertices (n, 3) and joints (21, 3) in the palm frame.

    `angles` (21,) are the chain's, and `wrist_turns` (3,) turns the forearm about the palm's z, y and x, in radians.
    """
    origins, frames = _bone_frames(mesh.shape, angles, wrist_turns)
    vertices = np.zeros((len(mesh.offsets), 3))
    for vertex in range(len(vertices)):
        for k in range(_BONES_PER_VERTEX):
            bone = mesh.bones[vertex, k]
            weight = mesh.weights[vertex, k]
            if weight > 0:
                offset = mesh.offsets[vertex, k]
                turned = rotate(frames[bone], offset[0], offset[1], offset[2])
                for axis in range(3):
                    vertices[vertex, axis] += weight * (origins[bone, axis] + turned[axis])
    return vertices, origins[:JOINT_COUNT]
