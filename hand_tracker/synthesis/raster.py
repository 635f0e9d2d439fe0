"""A z-buffer for triangle meshes."""

import math

import numpy as np

from hand_tracker._util.arrays import Array
from hand_tracker._util.compiled import kernel
from hand_tracker._util.geometry import Intrinsics

_NEAREST = 0.05  # a triangle with a corner nearer than this is left out, not clipped


@kernel
def rasterize(vertices: Array, faces: Array, intrinsics: Intrinsics, depth: Array) -> None:
    """Draw the outside of a mesh (camera frame) into `depth`: float32 metres, 0 where nothing is drawn yet."""
    fx, fy, cx, cy = intrinsics
    height, width = depth.shape
    screen = np.empty((len(vertices), 3))  # column, row, and 1/z, which is linear across a triangle
    for i in range(len(vertices)):
        w = 1 / vertices[i, 2] if vertices[i, 2] > _NEAREST else 0.0
        screen[i, 0], screen[i, 1], screen[i, 2] = vertices[i, 0] * w * fx + cx, vertices[i, 1] * w * fy + cy, w
    for face in range(len(faces)):
        a, b, c = faces[face, 0], faces[face, 1], faces[face, 2]
        ax, ay, aw = screen[a, 0], screen[a, 1], screen[a, 2]
        bx, by, bw = screen[b, 0], screen[b, 1], screen[b, 2]
        px, py, pw = screen[c, 0], screen[c, 1], screen[c, 2]
        area = (bx - ax) * (py - ay) - (by - ay) * (px - ax)
        if area >= 0 or min(aw, bw, pw) == 0:
            continue
        per_area = 1 / area
        left, right = max(math.ceil(min(ax, bx, px)), 0), min(math.floor(max(ax, bx, px)), width - 1)
        for row in range(max(math.ceil(min(ay, by, py)), 0), min(math.floor(max(ay, by, py)), height - 1) + 1):
            for column in range(left, right + 1):
                u = ((bx - column) * (py - row) - (by - row) * (px - column)) * per_area
                v = ((px - column) * (ay - row) - (py - row) * (ax - column)) * per_area
                if min(u, v, 1 - u - v) >= -1e-9:
                    z = 1 / (u * aw + v * bw + (1 - u - v) * pw)
                    if depth[row, column] == 0 or z < depth[row, column]:
                        depth[row, column] = z
