"""A colour image, and where its camera is."""

from dataclasses import dataclass, field

import numpy as np

from hand_tracker.arrays import Array
from hand_tracker.camera import Camera
from hand_tracker.errors import HandTrackerError


@dataclass(frozen=True, eq=False)
class ColorView:
    """Colour that need not be registered to the depth."""

    rgb: Array
    """(camera.height, camera.width, 3) uint8."""
    camera: Camera
    depth_to_color: Array = field(default_factory=lambda: np.eye(4))
    """(4, 4): takes points from the depth camera's optical frame to the colour camera's."""

    def __post_init__(self) -> None:
        rgb, camera = np.asarray(self.rgb), self.camera
        if rgb.shape != (camera.height, camera.width, 3) or rgb.dtype != np.uint8:
            raise HandTrackerError(
                f"the colour image is {rgb.dtype} {rgb.shape}: "
                f"give uint8 RGB of {camera.width}x{camera.height}, as its calibration says, or none"
            )

    def at(self, points: Array) -> Array:
        """The colours (m, 3) of those of the depth camera's points (n, 3) that are in this view."""
        moved = points @ self.depth_to_color[:3, :3].T + self.depth_to_color[:3, 3]
        pixels = np.rint(self.camera.project_raw(moved[moved[:, 2] > 0]))
        inside = ((pixels >= 0) & (pixels < (self.camera.width, self.camera.height))).all(axis=1)
        columns, rows = pixels[inside].astype(int).T
        colors: Array = self.rgb[rows, columns]
        return colors
