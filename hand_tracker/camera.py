"""The depth camera's calibration."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import yaml

from hand_tracker._util.arrays import Array
from hand_tracker._util.typed import read_yaml, refuse_typos
from hand_tracker.errors import HandTrackerError

MAX_IMAGE_SIDE = 4096
"""The largest width or height of an image that is accepted, in pixels."""
MAX_VIEW_ANGLE_DEGREES = 80
"""How far from the optical axis the edge of a plausible image can be."""
MAX_FOCAL_LENGTH_PIXELS = 20_000
"""The longest focal length that is plausible."""
DISTORTION_MODELS = ("plumb_bob", "rational_polynomial", "Brown Conrady", "")
"""The models that use OpenCV's coefficients. Drivers mislabel them or name none, so the count decides between them."""
_PLUMB_BOB_COEFFICIENTS = 5
_RATIONAL_COEFFICIENTS = 8
_SPELLINGS = {
    "width": ("image_width", "width"),
    "height": ("image_height", "height"),
    "k": ("camera_matrix", "k"),
    "d": ("distortion_coefficients", "d"),
    "p": ("projection_matrix", "p"),
}
"""Each field's name in a calibration file, and in a `CameraInfo` saved by `ros2 topic echo`."""
_ROI_FIELDS = ("x_offset", "y_offset", "width", "height")


def check_image_size(width: int, height: int, what: str) -> None:
    """Raises unless `what` has a size that is allowed."""
    if not (0 < width <= MAX_IMAGE_SIDE and 0 < height <= MAX_IMAGE_SIDE):
        raise HandTrackerError(f"{what} is {width}x{height}: each side must be 1 to {MAX_IMAGE_SIDE} pixels")


@dataclass(frozen=True)
class Camera:
    """Pinhole intrinsics in pixels, and OpenCV's distortion coefficients (none, 4, 5 or 8)."""

    width: int
    height: int
    fx: float
    fy: float
    cx: float
    cy: float
    distortion: tuple[float, ...] = ()

    def __post_init__(self) -> None:
        numbers = (self.fx, self.fy, self.cx, self.cy, *self.distortion)
        if not all(map(math.isfinite, numbers)) or min(self.fx, self.fy) <= 0:
            raise HandTrackerError(
                f"the calibration is unusable (fx={self.fx}, fy={self.fy}, cx={self.cx}, cy={self.cy}): "
                "calibrate the camera, so that its numbers are finite and its focal lengths positive"
            )
        check_image_size(self.width, self.height, "the calibration's image")
        if len(self.distortion) not in (0, 4, 5, 8):
            raise HandTrackerError(
                f"the calibration has {len(self.distortion)} distortion coefficients: give none, 4, 5 or 8"
            )

    @classmethod
    def from_matrix(
        cls,
        width: int,
        height: int,
        matrix: Sequence[float],
        distortion: Sequence[float] = (),
        model: str = "",
        projection: Sequence[float] | None = None,
    ) -> Camera:
        """Makes a camera from row-major K, D and the name of D's model, as in `sensor_msgs/CameraInfo`.

        Give `projection`, P, for rectified images: D then no longer applies, nor does K unless P is unset.
        """
        if projection is not None:
            distortion = ()
            if any(map(float, projection)):
                matrix = np.reshape(projection, (3, 4))[:, :3].ravel().tolist()
        fx, _, cx, _, fy, cy, *last_row = map(float, matrix)
        if len(last_row) != 3 or any(last_row[:2]):
            raise HandTrackerError("the camera matrix must be nine numbers, row by row: fx, 0, cx, 0, fy, cy, 0, 0, 1")
        coefficients = tuple(map(float, distortion))
        if not any(coefficients):
            coefficients = ()
        if coefficients and model not in DISTORTION_MODELS:
            raise HandTrackerError(
                f"the calibration's distortion model is {model!r}: use rectified images, "
                "or calibrate with plumb_bob or rational_polynomial"
            )
        return cls(int(width), int(height), fx, fy, cx, cy, coefficients)

    @classmethod
    def from_yaml(cls, path: str | Path, rectified: bool = False) -> Camera:
        """Reads a ROS calibration file or a saved `CameraInfo`, as the camera of its raw or its rectified images."""
        fields = {name.lower(): value for name, value in read_yaml(path, "calibration file").items()}
        try:
            return cls._from_fields(fields, rectified)
        except HandTrackerError as error:
            raise HandTrackerError(f"{path}: {error}") from error
        except (AttributeError, KeyError, OverflowError, TypeError, ValueError) as error:
            cause = f"it lacks {error}" if isinstance(error, KeyError) else error
            raise HandTrackerError(
                f"{path} is not a ROS calibration file ({cause}): it needs "
                "image_width, image_height and a camera_matrix with nine finite numbers under data"
            ) from error

    @classmethod
    def _from_fields(cls, fields: dict[str, Any], rectified: bool) -> Camera:
        """Makes the camera of a YAML file's fields. `from_yaml` explains the errors that malformed ones raise."""
        file_names = [file_name for file_name, _ in _SPELLINGS.values()]
        refuse_typos(fields, [*file_names, "distortion_model"], "field")
        width = _numbers(fields, _SPELLINGS["width"])
        height = _numbers(fields, _SPELLINGS["height"])
        matrix = _numbers(fields, _SPELLINGS["k"])
        distortion = _numbers(fields, _SPELLINGS["d"])
        projection = _numbers(fields, _SPELLINGS["p"])
        for name, numbers in (("image_width", width), ("image_height", height), ("camera_matrix", matrix)):
            if not numbers:
                raise KeyError(name)
        model = fields.get("distortion_model", "")
        full_sensor = cls.from_matrix(
            int(*width), int(*height), matrix, distortion, model, projection if rectified else None
        )
        binning = [int(fields.get(name, 0)) for name in ("binning_x", "binning_y")]
        roi_fields = fields.get("roi", {})
        roi = [int(roi_fields.get(name, 0)) for name in _ROI_FIELDS]
        return full_sensor.binned(binning, roi)

    def binned(self, binning: Sequence[int], roi: Sequence[int]) -> Camera:
        """Returns the camera of an image that is cut to `roi` (x, y, width, height) and then binned (x, y).

        As in REP 104, an empty `roi` stands for the whole image, and a binning of 0 for 1.
        """
        left, top, width, height = roi
        if width == 0 or height == 0:
            left = 0
            top = 0
            width = self.width
            height = self.height
        bin_width, bin_height = (max(size, 1) for size in binning)
        fits_across = bin_width <= width <= self.width - left
        fits_down = bin_height <= height <= self.height - top
        if not (fits_across and fits_down):
            raise HandTrackerError("the calibration's ROI or binning does not fit in its image: check the driver")
        columns = range(left, left + width - bin_width + 1, bin_width)
        rows = range(top, top + height - bin_height + 1, bin_height)
        camera = replace(self.window(rows, columns), distortion=self.distortion)
        camera.check_view()
        return camera

    def check_view(self) -> None:
        """Raises unless a depth camera could have this field of view. The cost of a search grows with it."""
        tangent_across = max(self.cx, self.width - self.cx) / self.fx
        tangent_down = max(self.cy, self.height - self.cy) / self.fy
        too_wide = max(tangent_across, tangent_down) > math.tan(math.radians(MAX_VIEW_ANGLE_DEGREES))
        too_narrow = max(self.fx, self.fy) > MAX_FOCAL_LENGTH_PIXELS
        if too_wide or too_narrow:
            raise HandTrackerError(
                f"the calibration is implausible (fx={self.fx:g}, fy={self.fy:g}, cx={self.cx:g}, cy={self.cy:g}): "
                f"give them in pixels, for a view within {MAX_VIEW_ANGLE_DEGREES} degrees of the axis "
                f"and a focal length up to {MAX_FOCAL_LENGTH_PIXELS}"
            )

    def to_yaml(self) -> str:
        """Returns the text of a ROS calibration file for this camera."""
        model, coefficients = self.ros_distortion
        fields = {
            "image_width": self.width,
            "image_height": self.height,
            "camera_name": "camera",
            "camera_matrix": _yaml_matrix(self.matrix),
            "distortion_model": model,
            "distortion_coefficients": _yaml_matrix(np.array([coefficients])),
            "rectification_matrix": _yaml_matrix(np.eye(3)),
            "projection_matrix": _yaml_matrix(self.projection),
        }
        return yaml.safe_dump(fields, sort_keys=False, default_flow_style=None, width=1000)

    @property
    def ros_distortion(self) -> tuple[str, tuple[float, ...]]:
        """The model's name and D, padded to the five or eight coefficients that ROS tools expect."""
        if len(self.distortion) == _RATIONAL_COEFFICIENTS:
            return "rational_polynomial", tuple(self.distortion)
        padding = [0.0] * (_PLUMB_BOB_COEFFICIENTS - len(self.distortion))
        return "plumb_bob", (*self.distortion, *padding)

    @property
    def projection(self) -> Array:
        """The projection matrix P, (3, 4)."""
        return np.hstack([self.matrix, np.zeros((3, 1))])

    @property
    def matrix(self) -> Array:
        """The intrinsic matrix K, (3, 3)."""
        return np.array([[self.fx, 0.0, self.cx], [0.0, self.fy, self.cy], [0.0, 0.0, 1.0]])

    @property
    def intrinsics(self) -> tuple[float, float, float, float]:
        """The tuple (fx, fy, cx, cy) that compiled code takes."""
        return float(self.fx), float(self.fy), float(self.cx), float(self.cy)

    def project(self, points: Array) -> Array:
        """Projects points (..., 3) in the optical frame to undistorted pixels (..., 2)."""
        pixels: Array = points[..., :2] / points[..., 2:] * (self.fx, self.fy) + (self.cx, self.cy)
        return pixels

    def project_raw(self, points: Array) -> Array:
        """Projects points (n, 3) to pixels (n, 2) of the image as recorded, that is, with its distortion."""
        if not self.distortion or len(points) == 0:
            return self.project(points)
        import cv2  # Only here, so that reading a calibration does not load OpenCV.

        no_rotation = np.zeros(3)
        no_translation = np.zeros(3)
        pixels, _ = cv2.projectPoints(
            np.array(points, float), no_rotation, no_translation, self.matrix, np.array(self.distortion)
        )
        return pixels.reshape(-1, 2)

    def window(self, rows: range, columns: range) -> Camera:
        """Returns the pinhole camera whose image is these rows and columns of the undistorted image."""
        return Camera(
            len(columns),
            len(rows),
            self.fx / columns.step,
            self.fy / rows.step,
            (self.cx - columns.start) / columns.step,
            (self.cy - rows.start) / rows.step,
        )


def _yaml_matrix(matrix: Array) -> dict[str, object]:
    return {"rows": matrix.shape[0], "cols": matrix.shape[1], "data": matrix.ravel().tolist()}


def _numbers(fields: dict[str, Any], spellings: Sequence[str]) -> list[float]:
    """Returns the numbers under the first of these names that is there, or none.

    The field may hold one number, a list, a list of rows, or a matrix with `data`.
    """
    value = next((fields[name] for name in spellings if name in fields), None)
    if isinstance(value, dict):
        value = value["data"]
    if not value:
        return []
    numbers: list[float] = np.array(value, float).ravel().tolist()
    return numbers
