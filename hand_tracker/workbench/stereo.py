"""The workbench from where its user stands, for each eye."""

import math
from collections.abc import Sequence

import cv2
import numpy as np

from hand_tracker._util.arrays import Array
from hand_tracker._util.compiled import kernel
from hand_tracker._util.geometry import apply
from hand_tracker.workbench.shapes import Label, Shapes

WIDTH, HEIGHT = 640, 720
"""Of each eye's half."""
EYE_DISTANCE = 0.063

_FOCAL, _VIEW_DISTANCE, _NEAREST = 800.0, 0.9, 0.1
_BACKGROUND = (40, 40, 44)


def side_by_side(shapes: Sequence[Shapes], labels: Sequence[Label], home: Array) -> Array:
    """RGB, the left eye's view on the left. The eyes look back toward the camera, and `home` is on the screen."""
    return np.hstack([view(shapes, labels, home, side * EYE_DISTANCE / 2) for side in (-1, 1)])


def view(shapes: Sequence[Shapes], labels: Sequence[Label], home: Array, rightward: float = 0.0) -> Array:
    """From an eye that many metres right of the middle."""
    to_eye = np.diag([-1.0, 1.0, -1.0, 1.0])
    to_eye[:3, 3] = (-rightward, 0.0, _VIEW_DISTANCE) - to_eye[:3, :3] @ home
    middle = (WIDTH / 2 + _FOCAL * rightward / _VIEW_DISTANCE, HEIGHT / 2)
    image, depth = np.empty((HEIGHT, WIDTH, 3), np.uint8), np.full((HEIGHT, WIDTH), np.inf, np.float32)
    cv2.rectangle(image, (0, 0), (WIDTH, HEIGHT), _BACKGROUND, cv2.FILLED)
    for each in shapes:
        _draw(image, depth, middle, apply(to_eye @ each.pose, each.points), each.colors, each.size / 2, each.lines)
    for label in labels:
        x, y, z = apply(to_eye, label.place)
        width = cv2.getTextSize(label.text, cv2.FONT_HERSHEY_SIMPLEX, 0.7, 1)[0][0]
        corner = round(middle[0] + _FOCAL * x / z - width / 2), round(middle[1] + _FOCAL * y / z)
        cv2.putText(image, label.text, corner, cv2.FONT_HERSHEY_SIMPLEX, 0.7, (235, 235, 235), 1, cv2.LINE_AA)
    return image


@kernel
def _draw(
    image: Array, depth: Array, middle: tuple[float, float], points: Array, colors: Array, radius: float, lines: bool
) -> None:
    """Shaded balls, in the eye's frame. A line is a row of them."""
    for i in range(0, len(points), 1 + lines):
        a, b = points[i], points[i + lines]
        beads = int(math.sqrt((b[0] - a[0]) ** 2 + (b[1] - a[1]) ** 2 + (b[2] - a[2]) ** 2) / (1.2 * radius)) + 1
        for bead in range(beads):
            share = (bead + 0.5) / beads
            x, y, z = a[0] + share * (b[0] - a[0]), a[1] + share * (b[1] - a[1]), a[2] + share * (b[2] - a[2])
            if z - radius > _NEAREST:
                center = (middle[0] + _FOCAL * x / z, middle[1] + _FOCAL * y / z, z)
                _ball(image, depth, center, radius, colors[i + (lines and share > 0.5)])


@kernel
def _ball(image: Array, depth: Array, center: tuple[float, float, float], radius: float, color: Array) -> None:
    u, v, z = center
    reach = max(_FOCAL * radius / z, 0.75)
    for row in range(max(int(v - reach), 0), min(int(v + reach) + 2, HEIGHT)):
        for column in range(max(int(u - reach), 0), min(int(u + reach) + 2, WIDTH)):
            right, down = (column - u) / reach, (row - v) / reach
            facing = 1 - right * right - down * down
            if facing > 0 and z - radius < depth[row, column]:
                toward = math.sqrt(facing)
                if z - radius * toward < depth[row, column]:
                    depth[row, column] = z - radius * toward
                    light = 70 + 185 * max(0.85 * toward - 0.3 * right - 0.4 * down, 0.0)
                    for k in range(3):
                        image[row, column, k] = light * color[k]
