"""The workbench from where its user stands, for each eye."""

import math
from collections.abc import Sequence

import cv2
import numpy as np

from hand_tracker._util.arrays import Array
from hand_tracker._util.compiled import kernel
from hand_tracker._util.geometry import apply
from hand_tracker.workbench.shapes import Label, Shapes

WIDTH = 640  # Pixels, of each eye's half.
HEIGHT = 720

_EYE_DISTANCE_METRES = 0.063  # Between the two eyes.
_VIEW_DISTANCE_METRES = 0.9  # From the eyes to the molecule's home.
_NEAR_PLANE_METRES = 0.1  # A ball that comes nearer to the eye is not drawn.
_FOCAL_PIXELS = 800.0

_BEAD_SPACING_RADII = 1.2  # The longest step between the balls that make up a line.
_MIN_RADIUS_PIXELS = 0.75  # A ball that would look smaller is drawn with this radius.

# Lambertian shading, in levels from 0 to 255. The light is above the viewer and to the left.
_AMBIENT_LEVEL = 70
_DIFFUSE_LEVEL = 185
_LIGHT_TOWARD = 0.85
_LIGHT_LEFT = 0.3
_LIGHT_UP = 0.4

_BACKGROUND_COLOR = (40, 40, 44)
_TEXT_COLOR = (235, 235, 235)
_FONT = cv2.FONT_HERSHEY_SIMPLEX
_FONT_SCALE = 0.7
_FONT_THICKNESS_PIXELS = 1


def side_by_side(shapes: Sequence[Shapes], labels: Sequence[Label], home: Array) -> Array:
    """Renders an RGB image (HEIGHT, 2 * WIDTH, 3), with the left eye's view on the left.

    The eyes look back toward the camera, and `home` appears in the plane of the screen.
    """
    left = view(shapes, labels, home, -_EYE_DISTANCE_METRES / 2)
    right = view(shapes, labels, home, _EYE_DISTANCE_METRES / 2)
    return np.hstack([left, right])


def view(shapes: Sequence[Shapes], labels: Sequence[Label], home: Array, rightward: float = 0.0) -> Array:
    """Renders an RGB image (HEIGHT, WIDTH, 3) for an eye that is `rightward` metres right of the middle."""
    camera_to_eye = np.diag([-1.0, 1.0, -1.0, 1.0])  # Half a turn about the vertical.
    home_from_eye = (-rightward, 0.0, _VIEW_DISTANCE_METRES)
    camera_to_eye[:3, 3] = home_from_eye - camera_to_eye[:3, :3] @ home
    # The projection is off-axis, so that `home` is in the middle of the image for either eye.
    principal_point = (WIDTH / 2 + _FOCAL_PIXELS * rightward / _VIEW_DISTANCE_METRES, HEIGHT / 2)

    image = np.empty((HEIGHT, WIDTH, 3), np.uint8)
    cv2.rectangle(image, (0, 0), (WIDTH, HEIGHT), _BACKGROUND_COLOR, cv2.FILLED)
    z_buffer = np.full((HEIGHT, WIDTH), np.inf, np.float32)
    for each in shapes:
        points = apply(camera_to_eye @ each.pose, each.points)
        _draw_shapes(image, z_buffer, principal_point, points, each.colors, each.size / 2, each.lines)
    for label in labels:
        _draw_text(image, principal_point, label.text, apply(camera_to_eye, label.place))
    return image


def _draw_text(image: Array, principal_point: tuple[float, float], text: str, place: Array) -> None:
    """Writes `text` with the middle of its baseline on `place` (3,), which is in metres in the eye's frame."""
    x, y, z = place
    (text_width, _), _ = cv2.getTextSize(text, _FONT, _FONT_SCALE, _FONT_THICKNESS_PIXELS)
    left = round(principal_point[0] + _FOCAL_PIXELS * x / z - text_width / 2)
    baseline = round(principal_point[1] + _FOCAL_PIXELS * y / z)
    cv2.putText(image, text, (left, baseline), _FONT, _FONT_SCALE, _TEXT_COLOR, _FONT_THICKNESS_PIXELS, cv2.LINE_AA)


@kernel
def _draw_shapes(
    image: Array,
    z_buffer: Array,
    principal_point: tuple[float, float],
    points: Array,
    colors: Array,
    radius: float,
    lines: bool,
) -> None:
    """Draws a ball at each point or, if `lines`, a row of balls from each even point to the next.

    `points` (n, 3) are in the eye's frame and, like `radius`, in metres. `colors` (n, 3) run from 0 to 1, and each
    half of a line has the colour of its end.
    """
    points_per_shape = 2 if lines else 1
    for first in range(0, len(points), points_per_shape):
        last = first + points_per_shape - 1  # A single ball is a line of no length.
        start = points[first]
        end = points[last]
        dx, dy, dz = end[0] - start[0], end[1] - start[1], end[2] - start[2]
        length = math.sqrt(dx**2 + dy**2 + dz**2)
        beads = int(length / (_BEAD_SPACING_RADII * radius)) + 1
        for bead in range(beads):
            share = (bead + 0.5) / beads
            x, y, z = start[0] + share * dx, start[1] + share * dy, start[2] + share * dz
            if z - radius > _NEAR_PLANE_METRES:
                u = principal_point[0] + _FOCAL_PIXELS * x / z
                v = principal_point[1] + _FOCAL_PIXELS * y / z
                nearer_end = last if share > 0.5 else first
                _draw_ball(image, z_buffer, (u, v, z), radius, colors[nearer_end])


@kernel
def _draw_ball(image: Array, z_buffer: Array, center: tuple[float, float, float], radius: float, color: Array) -> None:
    """Shades the pixels of `image` (HEIGHT, WIDTH, 3) where the ball is nearer than `z_buffer`, and updates that too.

    `center` is a column, a row and a depth. The depth, `radius` and `z_buffer` (HEIGHT, WIDTH) are in metres.
    """
    u, v, z = center
    radius_pixels = max(_FOCAL_PIXELS * radius / z, _MIN_RADIUS_PIXELS)
    for row in range(max(int(v - radius_pixels), 0), min(int(v + radius_pixels) + 2, HEIGHT)):
        for column in range(max(int(u - radius_pixels), 0), min(int(u + radius_pixels) + 2, WIDTH)):
            # The ball's unit normal at this pixel is (right, down, toward).
            right = (column - u) / radius_pixels
            down = (row - v) / radius_pixels
            toward_squared = 1 - right * right - down * down
            if toward_squared > 0 and z - radius < z_buffer[row, column]:
                toward = math.sqrt(toward_squared)
                surface_z = z - radius * toward
                if surface_z < z_buffer[row, column]:
                    z_buffer[row, column] = surface_z
                    diffuse = max(_LIGHT_TOWARD * toward - _LIGHT_LEFT * right - _LIGHT_UP * down, 0.0)
                    level = _AMBIENT_LEVEL + _DIFFUSE_LEVEL * diffuse
                    for channel in range(3):
                        image[row, column, channel] = level * color[channel]
