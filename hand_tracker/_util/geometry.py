"""Small rotations and vectors for compiled code, where NumPy's general routines cost more than the sums."""

import math

import numpy as np

from hand_tracker._util.arrays import Array, Scalar
from hand_tracker._util.compiled import helper, kernel

Intrinsics = tuple[float, float, float, float]
"""(fx, fy, cx, cy), in pixels."""
Vector = tuple[float, float, float]

_EPSILON = 1e-12
"""Added to a squared length, so that a length of zero does not divide by zero."""


@helper
def unproject(intrinsics: Intrinsics, column: Scalar, row: Scalar, z: Scalar) -> Vector:
    """Returns the point that a pixel sees at depth `z`, in the camera's optical frame and in the unit of `z`."""
    fx, fy, cx, cy = intrinsics
    return (column - cx) * z / fx, (row - cy) * z / fy, z


@helper
def squared_distance(a: Array | Vector, b: Array | Vector) -> float:
    """Returns the squared Euclidean distance between two points (3,)."""
    return (a[0] - b[0]) ** 2 + (a[1] - b[1]) ** 2 + (a[2] - b[2]) ** 2


@helper
def rotate(rotation: Array, x: Scalar, y: Scalar, z: Scalar) -> Vector:
    """Multiplies a vector by the upper left (3, 3) of `rotation`."""
    return (
        rotation[0, 0] * x + rotation[0, 1] * y + rotation[0, 2] * z,
        rotation[1, 0] * x + rotation[1, 1] * y + rotation[1, 2] * z,
        rotation[2, 0] * x + rotation[2, 1] * y + rotation[2, 2] * z,
    )


@helper
def to_frame(frame: Array, x: float, y: float, z: float) -> Vector:
    """Returns a point's coordinates in a frame, by applying the inverse of the frame's rigid (4, 4) pose."""
    x, y, z = x - frame[0, 3], y - frame[1, 3], z - frame[2, 3]
    return (
        frame[0, 0] * x + frame[1, 0] * y + frame[2, 0] * z,
        frame[0, 1] * x + frame[1, 1] * y + frame[2, 1] * z,
        frame[0, 2] * x + frame[1, 2] * y + frame[2, 2] * z,
    )


@helper
def cross(a: Array | Vector, b: Array | Vector) -> Vector:
    """Returns the cross product a x b of two vectors (3,)."""
    return a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]


@helper
def along_segment(point: Array | Vector, start: Array, end: Array) -> tuple[float, float]:
    """Returns where a segment comes nearest to a point (0 at its start, 1 at its end), and the distance there."""
    dx, dy, dz = end[0] - start[0], end[1] - start[1], end[2] - start[2]
    px, py, pz = point[0] - start[0], point[1] - start[1], point[2] - start[2]
    projection = (px * dx + py * dy + pz * dz) / (dx * dx + dy * dy + dz * dz + _EPSILON)
    share = min(max(projection, 0.0), 1.0)
    return share, math.sqrt(squared_distance((px, py, pz), (share * dx, share * dy, share * dz)))


@helper
def turn_in_place(frame: Array, axis: int, angle: float) -> None:
    """Turns a frame, whose columns are its axes, by `angle` radians about its own x (0), y (1) or z (2) axis."""
    first = (axis + 1) % 3
    second = (axis + 2) % 3
    cos = math.cos(angle)
    sin = math.sin(angle)
    for row in range(3):
        old_first = frame[row, first]
        old_second = frame[row, second]
        frame[row, first] = cos * old_first + sin * old_second
        frame[row, second] = cos * old_second - sin * old_first


def euler_zyx_uncompiled(about_z: float, about_y: float, about_x: float) -> Array:
    """Returns the rotation Rz · Ry · Rx, (3, 3), of three angles in radians.

    It is not compiled, so that constants cost no time on import. `euler_zyx` is the compiled form.
    """
    frame = np.eye(3)
    turn_in_place(frame, 2, about_z)
    turn_in_place(frame, 1, about_y)
    turn_in_place(frame, 0, about_x)
    return frame


euler_zyx = kernel(euler_zyx_uncompiled)


@helper
def face(frame: Array, point: Array | Vector) -> None:
    """Gives `frame` the rotation of a camera that turns by the shortest way to put `point` on its optical axis."""
    length = math.sqrt(point[0] ** 2 + point[1] ** 2 + point[2] ** 2)
    x, y, z = point[0] / length, point[1] / length, point[2] / length
    # Rodrigues' formula for the rotation that takes (0, 0, 1) to (x, y, z).
    k = 1 / (1 + z)
    frame[0, 0] = 1 - k * x * x
    frame[0, 1] = -k * x * y
    frame[0, 2] = x

    frame[1, 0] = -k * x * y
    frame[1, 1] = 1 - k * y * y
    frame[1, 2] = y

    frame[2, 0] = -x
    frame[2, 1] = -y
    frame[2, 2] = z


@kernel
def looking_at(point: Array) -> Array:
    """Returns the shortest rotation (3, 3) that turns the optical axis toward `point` (3,)."""
    rotation = np.empty((3, 3))
    face(rotation, point)
    return rotation


def rigid(rotation: Array, position: Array) -> Array:
    """Builds a (4, 4) transform from a rotation (3, 3) and a position (3,)."""
    transform = np.eye(4)
    transform[:3, :3] = rotation
    transform[:3, 3] = position
    return transform


def apply(transform: Array, points: Array) -> Array:
    """Applies a (4, 4) transform to points (..., 3)."""
    moved: Array = points @ transform[:3, :3].T + transform[:3, 3]
    return moved


def inverse(transform: Array) -> Array:
    """Inverts a (4, 4) transform that turns, mirrors and moves, but does not scale."""
    inverse_rotation = transform[:3, :3].T
    return rigid(inverse_rotation, -inverse_rotation @ transform[:3, 3])


@helper
def set_pose(matrix: Array, pose: Array) -> None:
    """Fills the top three rows of a transform from a position and a quaternion (x, y, z, w) of any length, (7,)."""
    x = pose[3]
    y = pose[4]
    z = pose[5]
    w = pose[6]
    k = 2 / (x * x + y * y + z * z + w * w + _EPSILON)

    matrix[0, 0] = 1 - k * (y * y + z * z)
    matrix[0, 1] = k * (x * y - z * w)
    matrix[0, 2] = k * (x * z + y * w)

    matrix[1, 0] = k * (x * y + z * w)
    matrix[1, 1] = 1 - k * (x * x + z * z)
    matrix[1, 2] = k * (y * z - x * w)

    matrix[2, 0] = k * (x * z - y * w)
    matrix[2, 1] = k * (y * z + x * w)
    matrix[2, 2] = 1 - k * (x * x + y * y)

    matrix[0, 3], matrix[1, 3], matrix[2, 3] = pose[0], pose[1], pose[2]


@kernel
def pose_matrix(pose: Array) -> Array:
    """Returns the (4, 4) transform of a position and a quaternion (x, y, z, w) of any length, (7,)."""
    matrix = np.eye(4)
    set_pose(matrix, pose)
    return matrix


def quaternion_of(transform: Array) -> list[float]:
    """Returns the unit quaternion (x, y, z, w) of a rotation or a transform. SciPy takes a tenth of a frame's time."""
    (xx, xy, xz), (yx, yy, yz), (zx, zy, zz) = transform[:3, :3].tolist()
    # These rows are the quaternion times 4x, 4y, 4z and 4w. The largest factor gives the least rounding error.
    multiples = (
        (1 + xx - yy - zz, xy + yx, xz + zx, zy - yz),
        (xy + yx, 1 - xx + yy - zz, yz + zy, xz - zx),
        (xz + zx, yz + zy, 1 - xx - yy + zz, yx - xy),
        (zy - yz, xz - zx, yx - xy, 1 + xx + yy + zz),
    )
    largest = max(range(4), key=lambda i: multiples[i][i])
    quaternion = multiples[largest]
    length = math.hypot(*quaternion)
    return [part / length for part in quaternion]
