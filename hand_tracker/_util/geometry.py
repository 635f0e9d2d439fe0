"""Small rotations and vectors for compiled code, where NumPy's general routines cost more than the sums."""

import math

import numpy as np

from hand_tracker._util.arrays import Array, Scalar
from hand_tracker._util.compiled import helper, kernel

Intrinsics = tuple[float, float, float, float]
Vector = tuple[float, float, float]


@helper
def unproject(intrinsics: Intrinsics, column: Scalar, row: Scalar, z: Scalar) -> Vector:
    """The point at depth `z` behind a pixel."""
    fx, fy, cx, cy = intrinsics
    return (column - cx) * z / fx, (row - cy) * z / fy, z


@helper
def squared_distance(a: Array | Vector, b: Array | Vector) -> float:
    """Between two 3D points."""
    return (a[0] - b[0]) ** 2 + (a[1] - b[1]) ** 2 + (a[2] - b[2]) ** 2


@helper
def rotate(rotation: Array, x: Scalar, y: Scalar, z: Scalar) -> Vector:
    """The upper left (3, 3) of `rotation` times a vector."""
    return (
        rotation[0, 0] * x + rotation[0, 1] * y + rotation[0, 2] * z,
        rotation[1, 0] * x + rotation[1, 1] * y + rotation[1, 2] * z,
        rotation[2, 0] * x + rotation[2, 1] * y + rotation[2, 2] * z,
    )


@helper
def to_frame(frame: Array, x: float, y: float, z: float) -> Vector:
    """A point's coordinates in a (4, 4) frame."""
    x, y, z = x - frame[0, 3], y - frame[1, 3], z - frame[2, 3]
    return (
        frame[0, 0] * x + frame[1, 0] * y + frame[2, 0] * z,
        frame[0, 1] * x + frame[1, 1] * y + frame[2, 1] * z,
        frame[0, 2] * x + frame[1, 2] * y + frame[2, 2] * z,
    )


@helper
def cross(a: Array | Vector, b: Array | Vector) -> Vector:
    """a x b."""
    return a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]


@helper
def along_segment(point: Array | Vector, start: Array, end: Array) -> tuple[float, float]:
    """Where a segment comes nearest to a point (0 at its start, 1 at its end), and the distance there."""
    dx, dy, dz = end[0] - start[0], end[1] - start[1], end[2] - start[2]
    px, py, pz = point[0] - start[0], point[1] - start[1], point[2] - start[2]
    share = min(max((px * dx + py * dy + pz * dz) / (dx * dx + dy * dy + dz * dz + 1e-12), 0.0), 1.0)
    return share, math.sqrt(squared_distance((px, py, pz), (share * dx, share * dy, share * dz)))


@helper
def turn_in_place(frame: Array, axis: int, angle: float) -> None:
    """Turn a frame (columns are its axes) about its own x, y or z axis."""
    first, second = (axis + 1) % 3, (axis + 2) % 3
    cos, sin = math.cos(angle), math.sin(angle)
    for i in range(3):
        a, b = frame[i, first], frame[i, second]
        frame[i, first], frame[i, second] = cos * a + sin * b, cos * b - sin * a


def turned_zyx(about_z: float, about_y: float, about_x: float) -> Array:
    """Rz · Ry · Rx, (3, 3). Not compiled, so that constants cost no time on import; `euler_zyx` is."""
    frame = np.eye(3)
    turn_in_place(frame, 2, about_z)
    turn_in_place(frame, 1, about_y)
    turn_in_place(frame, 0, about_x)
    return frame


euler_zyx = kernel(turned_zyx)


@helper
def face(frame: Array, point: Array | Vector) -> None:
    """Give `frame` the rotation of a camera that turns by the shortest way to put `point` on its optical axis."""
    length = math.sqrt(point[0] ** 2 + point[1] ** 2 + point[2] ** 2)
    x, y, z = point[0] / length, point[1] / length, point[2] / length
    k = 1 / (1 + z)
    frame[0, 0], frame[0, 1], frame[0, 2] = 1 - k * x * x, -k * x * y, x
    frame[1, 0], frame[1, 1], frame[1, 2] = -k * x * y, 1 - k * y * y, y
    frame[2, 0], frame[2, 1], frame[2, 2] = -x, -y, z


@kernel
def looking_at(point: Array) -> Array:
    """The rotation (3, 3) that `face` gives."""
    rotation = np.empty((3, 3))
    face(rotation, point)
    return rotation


def rigid(rotation: Array, position: Array) -> Array:
    """A (4, 4) transform."""
    transform = np.eye(4)
    transform[:3, :3], transform[:3, 3] = rotation, position
    return transform


def apply(transform: Array, points: Array) -> Array:
    """A (4, 4) transform applied to points (..., 3)."""
    moved: Array = points @ transform[:3, :3].T + transform[:3, 3]
    return moved


def inverse(transform: Array) -> Array:
    """Of a (4, 4) transform that turns, mirrors and moves, but does not scale."""
    back = transform[:3, :3].T
    return rigid(back, -back @ transform[:3, 3])


@helper
def set_pose(matrix: Array, pose: Array) -> None:
    """Fill the top three rows of a transform from a position and a quaternion (x, y, z, w) of any length, (7,)."""
    x, y, z, w = pose[3], pose[4], pose[5], pose[6]
    k = 2 / (x * x + y * y + z * z + w * w + 1e-12)
    matrix[0, 0], matrix[0, 1], matrix[0, 2] = 1 - k * (y * y + z * z), k * (x * y - z * w), k * (x * z + y * w)
    matrix[1, 0], matrix[1, 1], matrix[1, 2] = k * (x * y + z * w), 1 - k * (x * x + z * z), k * (y * z - x * w)
    matrix[2, 0], matrix[2, 1], matrix[2, 2] = k * (x * z - y * w), k * (y * z + x * w), 1 - k * (x * x + y * y)
    matrix[0, 3], matrix[1, 3], matrix[2, 3] = pose[0], pose[1], pose[2]


@kernel
def pose_matrix(pose: Array) -> Array:
    """The (4, 4) transform that `set_pose` gives."""
    matrix = np.eye(4)
    set_pose(matrix, pose)
    return matrix


def quaternion_of(transform: Array) -> list[float]:
    """The (x, y, z, w) of a rotation or a transform. SciPy's takes a tenth of a frame's time."""
    (xx, xy, xz), (yx, yy, yz), (zx, zy, zz) = transform[:3, :3].tolist()
    multiples = (
        (1 + xx - yy - zz, xy + yx, xz + zx, zy - yz),
        (xy + yx, 1 - xx + yy - zz, yz + zy, xz - zx),
        (xz + zx, yz + zy, 1 - xx - yy + zz, yx - xy),
        (zy - yz, xz - zx, yx - xy, 1 + xx + yy + zz),
    )
    surest = multiples[max(range(4), key=lambda i: multiples[i][i])]
    length = math.hypot(*surest)
    return [part / length for part in surest]
