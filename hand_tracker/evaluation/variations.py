"""The same samples as a turned or mirrored camera would give them, or one without colour."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np

from hand_tracker._util.arrays import Array
from hand_tracker.camera import Camera
from hand_tracker.errors import HandTrackerError
from hand_tracker.evaluation.sample import Label, Sample
from hand_tracker.frame import Frame
from hand_tracker.hand import Side

_QUARTER_TURN = np.array([[0.0, -1, 0], [1, 0, 0], [0, 0, 1]])  # Clockwise in the image.
_OTHER_SIDE: dict[Side, Side] = {"left": "right", "right": "left"}

# Where the tangential terms lie among the distortion coefficients.
_P1 = 2
_P2 = 3


def varied(samples: Iterable[Sample], turn: int = 0, mirror: bool = False, color: bool = True) -> Iterator[Sample]:
    """Mirrors left to right, then turns clockwise by `turn` degrees. The camera and the labels follow."""
    quarters, rest = divmod(turn, 90)
    if rest:
        raise HandTrackerError(f"cannot turn an image by {turn} degrees: give 0, 90, 180 or 270")
    mirroring = np.diag([-1.0, 1, 1]) if mirror else np.eye(3)
    transform = np.linalg.matrix_power(_QUARTER_TURN, quarters % 4) @ mirroring

    def varied_image(image: Array) -> Array:
        if mirror:
            image = image[:, ::-1]
        return np.ascontiguousarray(np.rot90(image, -quarters))

    def varied_label(label: Label) -> Label:
        joints = None if label.joints is None else label.joints @ transform.T
        side = _OTHER_SIDE[label.side] if mirror and label.side else label.side
        return replace(label, near=transform @ label.near, joints=joints, side=side)

    for frame, labels in samples:
        rgb = None
        if color and frame.registered_color is not None:
            rgb = varied_image(frame.registered_color)
        camera = _varied_camera(frame.camera, transform[:2, :2])
        varied_labels = None if labels is None else tuple(varied_label(label) for label in labels)
        yield Sample(Frame(frame.stamp, varied_image(frame.depth), camera, rgb), varied_labels)


def _varied_camera(camera: Camera, transform: Array) -> Camera:
    """Returns the camera whose image has its axes swapped and negated by `transform` (2, 2)."""
    swap = abs(transform)
    size = np.array([camera.width, camera.height])
    middle = (size - 1) / 2
    principal_offset = np.array([camera.cx, camera.cy]) - middle
    width, height = (swap @ size).astype(int).tolist()
    fx, fy = (swap @ (camera.fx, camera.fy)).tolist()
    cx, cy = (swap @ middle + transform @ principal_offset).tolist()
    distortion = list(camera.distortion)
    if distortion:  # The tangential terms, taken as (p2, p1), turn as a vector does.
        tangential = transform @ (distortion[_P2], distortion[_P1])
        distortion[_P2], distortion[_P1] = tangential.tolist()
    return Camera(width, height, fx, fy, cx, cy, tuple(distortion))
