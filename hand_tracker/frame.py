"""A depth image with its calibration, colour and camera pose."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from hand_tracker._util.arrays import Array
from hand_tracker.camera import Camera
from hand_tracker.errors import HandTrackerError

FRAME_ID = "camera_depth_optical_frame"
"""The TF frame of depth that names none of its own."""


@dataclass(frozen=True, eq=False)
class ColorView:
    """Colour that need not be registered to the depth."""

    rgb: Array
    """(camera.height, camera.width, 3) uint8."""
    camera: Camera
    depth_to_color: Array = field(default_factory=lambda: np.eye(4))
    """(4, 4): takes points from the depth camera's optical frame to the colour camera's."""

    def __post_init__(self) -> None:
        rgb = np.asarray(self.rgb)
        camera = self.camera
        if rgb.shape != (camera.height, camera.width, 3) or rgb.dtype != np.uint8:
            raise HandTrackerError(
                f"the colour image is {rgb.dtype} {rgb.shape}: "
                f"give uint8 RGB of {camera.width}x{camera.height}, as its calibration says, or none"
            )

    def at(self, points: Array) -> Array:
        """Looks up the colours (m, 3) of points (n, 3) in the depth camera's frame. Points out of view are left out."""
        in_color_frame = points @ self.depth_to_color[:3, :3].T + self.depth_to_color[:3, 3]
        in_front = in_color_frame[in_color_frame[:, 2] > 0]
        pixels = np.rint(self.camera.project_raw(in_front))
        image_size = (self.camera.width, self.camera.height)
        inside = ((pixels >= 0) & (pixels < image_size)).all(axis=1)
        columns, rows = pixels[inside].astype(int).T
        colors: Array = self.rgb[rows, columns]
        return colors


@dataclass(frozen=True, eq=False)
class Frame:
    """One depth image, and what goes with it."""

    stamp: float
    """Seconds."""
    depth: Array
    """(height, width) uint16 millimetres or float32 metres."""
    camera: Camera
    color: Array | ColorView | None = None
    """An array is (height, width, 3) uint8 RGB, registered to the depth."""
    camera_to_world: Array | None = None
    """(4, 4), for a camera that moves."""
    header: Any = None
    """The header of the depth message, if there was one."""
    frame_id: str = FRAME_ID

    @property
    def registered_color(self) -> Array | None:
        """The colour, if its pixels are the depth's."""
        return None if isinstance(self.color, ColorView) else self.color

    def __post_init__(self) -> None:
        height, width = self.depth.shape
        if (width, height) != (self.camera.width, self.camera.height):
            raise HandTrackerError(
                f"the depth image is {width}x{height} but the calibration is for "
                f"{self.camera.width}x{self.camera.height}: give the depth camera's own with --calibration"
            )
