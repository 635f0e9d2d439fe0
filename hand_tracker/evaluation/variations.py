"""The same samples as a turned or mirrored camera would give them, or one without colour."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np

from hand_tracker._util.arrays import Array
from hand_tracker.camera import Camera
from hand_tracker.errors import HandTrackerError
from hand_tracker.evaluation.sample import Label, Sample
from hand_tracker.frame import Frame
from hand_tracker.hand import SIDES

_QUARTER_TURN = np.array([[0.0, -1, 0], [1, 0, 0], [0, 0, 1]])  # clockwise in the image


def varied(samples: Iterable[Sample], turn: int = 0, mirror: bool = False, color: bool = True) -> Iterator[Sample]:
    """Mirrors left to right, then turns clockwise by `turn` degrees. The camera and the labels follow."""
    quarters, rest = divmod(turn, 90)
    if rest:
        raise HandTrackerError(f"cannot turn an image by {turn} degrees: give 0, 90, 180 or 270")
    transform = np.linalg.matrix_power(_QUARTER_TURN, quarters % 4) @ np.diag([-1.0 if mirror else 1.0, 1, 1])

    def image(pixels: Array) -> Array:
        return np.ascontiguousarray(np.rot90(pixels[:, ::-1] if mirror else pixels, -quarters))

    def label(old: Label) -> Label:
        joints = None if old.joints is None else old.joints @ transform.T
        side = SIDES[old.side == "right"] if mirror and old.side else old.side
        return replace(old, near=transform @ old.near, joints=joints, side=side)

    for frame, labels in samples:
        rgb = image(frame.registered_color) if color and frame.registered_color is not None else None
        camera = _camera(frame.camera, transform[:2, :2])
        yield Sample(Frame(frame.stamp, image(frame.depth), camera, rgb), labels and tuple(map(label, labels)))


def _camera(camera: Camera, transform: Array) -> Camera:
    """`transform` (2, 2) swaps and negates the image's axes."""
    size = np.array([camera.width, camera.height])
    middle, swap = (size - 1) / 2, abs(transform)
    center = swap @ middle + transform @ (np.array([camera.cx, camera.cy]) - middle)
    distortion = list(camera.distortion)
    if distortion:  # The tangential terms, taken as (p2, p1), turn as a vector does.
        distortion[3], distortion[2] = (transform @ (distortion[3], distortion[2])).tolist()
    width, height = (swap @ size).astype(int).tolist()
    fx, fy, cx, cy = np.r_[swap @ (camera.fx, camera.fy), center].tolist()
    return Camera(width, height, fx, fy, cx, cy, tuple(distortion))
