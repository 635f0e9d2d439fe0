"""A z-buffer for triangle meshes."""

import math

import numpy as np

from hand_tracker._util.arrays import Array
from hand_tracker._util.compiled import kernel
from hand_tracker._util.geometry import Intrinsics

_NEAR_PLANE_M = 0.05  # A triangle with a corner nearer than this is left out, not clipped.
_EDGE_TOLERANCE = 1e-9  # In barycentric coordinates. A pixel on an edge counts as inside, despite rounding.


@kernel
def rasterize(vertices: Array, faces: Array, intrinsics: Intrinsics, depth: Array) -> None:
    """Draws the outside of a mesh into `depth`, which holds float32 metres, and 0 where nothing is drawn yet.

    The vertices (n, 3) are in metres, in the camera's frame. The faces (m, 3) run anticlockwise from outside.
    """
    fx, fy, cx, cy = intrinsics
    height, width = depth.shape
    screen = np.empty((len(vertices), 3))  # The column x, the row y, and w = 1 / z, which is linear across a triangle.
    for i in range(len(vertices)):
        w = 1 / vertices[i, 2] if vertices[i, 2] > _NEAR_PLANE_M else 0.0
        screen[i, 0] = vertices[i, 0] * w * fx + cx
        screen[i, 1] = vertices[i, 1] * w * fy + cy
        screen[i, 2] = w

    for face in range(len(faces)):
        a = faces[face, 0]
        b = faces[face, 1]
        c = faces[face, 2]
        a_x, a_y, a_w = screen[a, 0], screen[a, 1], screen[a, 2]
        b_x, b_y, b_w = screen[b, 0], screen[b, 1], screen[b, 2]
        c_x, c_y, c_w = screen[c, 0], screen[c, 1], screen[c, 2]
        twice_area = (b_x - a_x) * (c_y - a_y) - (b_y - a_y) * (c_x - a_x)  # Negative if it faces the camera.
        if twice_area >= 0 or min(a_w, b_w, c_w) == 0:
            continue
        per_twice_area = 1 / twice_area
        left = max(math.ceil(min(a_x, b_x, c_x)), 0)
        right = min(math.floor(max(a_x, b_x, c_x)), width - 1)
        top = max(math.ceil(min(a_y, b_y, c_y)), 0)
        bottom = min(math.floor(max(a_y, b_y, c_y)), height - 1)
        for row in range(top, bottom + 1):
            was_inside = False
            for column in range(left, right + 1):
                # The pixel's barycentric coordinates are u for a, v for b, and 1 - u - v for c.
                u = ((b_x - column) * (c_y - row) - (b_y - row) * (c_x - column)) * per_twice_area
                v = ((c_x - column) * (a_y - row) - (c_y - row) * (a_x - column)) * per_twice_area
                if min(u, v, 1 - u - v) >= -_EDGE_TOLERANCE:
                    z = 1 / (u * a_w + v * b_w + (1 - u - v) * c_w)
                    if depth[row, column] == 0 or z < depth[row, column]:
                        depth[row, column] = z
                    was_inside = True
                elif was_inside:
                    break
