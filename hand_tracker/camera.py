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

MAX_IMAGE_SIDE, MAX_ANGLE, MAX_FOCAL_LENGTH = 4096, 80, 20_000
DISTORTION_MODELS = ("plumb_bob", "rational_polynomial", "Brown Conrady", "")
"""Those that use OpenCV's coefficients. Drivers mislabel them or name none, so the count decides between them."""
_SPELLINGS = {
    "width": ("image_width", "width"),
    "height": ("image_height", "height"),
    "k": ("camera_matrix", "k"),
    "d": ("distortion_coefficients", "d"),
    "p": ("projection_matrix", "p"),
}
"""In a calibration file, and in a `CameraInfo` saved by `ros2 topic echo`."""
_ROI = ("x_offset", "y_offset", "width", "height")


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
        """From row-major K, D and the name of its model, as in `sensor_msgs/CameraInfo`.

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
        if any(coefficients) and model not in DISTORTION_MODELS:
            raise HandTrackerError(
                f"the calibration's distortion model is {model!r}: use rectified images, "
                "or calibrate with plumb_bob or rational_polynomial"
            )
        return cls(int(width), int(height), fx, fy, cx, cy, coefficients if any(coefficients) else ())

    @classmethod
    def from_yaml(cls, path: str | Path, rectified: bool = False) -> Camera:
        """From a ROS calibration file or a saved `CameraInfo`; for its raw or its rectified images."""
        fields = {name.lower(): value for name, value in read_yaml(path, "calibration file").items()}
        try:
            refuse_typos(fields, [*(names[0] for names in _SPELLINGS.values()), "distortion_model"], "field")
            width, height, k, d, p = (_numbers(fields, *names) for names in _SPELLINGS.values())
            for name, numbers in (("image_width", width), ("image_height", height), ("camera_matrix", k)):
                if not numbers:
                    raise KeyError(name)
            model = fields.get("distortion_model", "")
            full = cls.from_matrix(int(*width), int(*height), k, d, model, p if rectified else None)
            binning = [int(fields.get(f"binning_{axis}", 0)) for axis in "xy"]
            return full.binned(binning, [int(fields.get("roi", {}).get(name, 0)) for name in _ROI])
        except HandTrackerError as error:
            raise HandTrackerError(f"{path}: {error}") from error
        except (AttributeError, KeyError, OverflowError, TypeError, ValueError) as error:
            cause = f"it lacks {error}" if isinstance(error, KeyError) else error
            raise HandTrackerError(
                f"{path} is not a ROS calibration file ({cause}): it needs "
                "image_width, image_height and a camera_matrix with nine finite numbers under data"
            ) from error

    def binned(self, binning: Sequence[int], roi: Sequence[int]) -> Camera:
        """The camera of an image that is cut to `roi` (x, y, width, height) and then binned (x, y), as in REP 104."""
        left, top, width, height = roi if all(roi[2:]) else (0, 0, self.width, self.height)
        across, down = (max(size, 1) for size in binning)
        if not (across <= width <= self.width - left and down <= height <= self.height - top):
            raise HandTrackerError("the calibration's ROI or binning does not fit in its image: check the driver")
        columns, rows = range(left, left + width - across + 1, across), range(top, top + height - down + 1, down)
        camera = replace(self.window(rows, columns), distortion=self.distortion)
        camera.check_view()
        return camera

    def check_view(self) -> None:
        """Raises unless a depth camera could have this field of view. The cost of a search grows with it."""
        across, down = max(self.cx, self.width - self.cx) / self.fx, max(self.cy, self.height - self.cy) / self.fy
        if max(across, down) > math.tan(math.radians(MAX_ANGLE)) or max(self.fx, self.fy) > MAX_FOCAL_LENGTH:
            raise HandTrackerError(
                f"the calibration is implausible (fx={self.fx:g}, fy={self.fy:g}, cx={self.cx:g}, cy={self.cy:g}): "
                f"give them in pixels, for a view within {MAX_ANGLE} degrees of the axis and a focal length "
                f"up to {MAX_FOCAL_LENGTH}"
            )

    def to_yaml(self) -> str:
        """The text of a ROS calibration file."""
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
        model = "rational_polynomial" if len(self.distortion) == 8 else "plumb_bob"
        return model, (*self.distortion, *[0.0] * (5 - len(self.distortion)))

    @property
    def projection(self) -> Array:
        """P, (3, 4)."""
        return np.hstack([self.matrix, np.zeros((3, 1))])

    @property
    def matrix(self) -> Array:
        """K, (3, 3)."""
        return np.array([[self.fx, 0.0, self.cx], [0.0, self.fy, self.cy], [0.0, 0.0, 1.0]])

    @property
    def intrinsics(self) -> tuple[float, float, float, float]:
        """(fx, fy, cx, cy), as compiled code takes them."""
        return float(self.fx), float(self.fy), float(self.cx), float(self.cy)

    def project(self, points: Array) -> Array:
        """Points (..., 3) in the optical frame to undistorted pixels (..., 2)."""
        pixels: Array = points[..., :2] / points[..., 2:] * (self.fx, self.fy) + (self.cx, self.cy)
        return pixels

    def project_raw(self, points: Array) -> Array:
        """Points (n, 3) to pixels (n, 2) of the image as recorded, that is, with its distortion."""
        if not (self.distortion and len(points)):
            return self.project(points)
        import cv2  # Only here, so that reading a calibration does not load OpenCV.

        still = np.zeros(3)
        pixels, _ = cv2.projectPoints(np.array(points, float), still, still, self.matrix, np.array(self.distortion))
        return pixels.reshape(-1, 2)

    def window(self, rows: range, columns: range) -> Camera:
        """The pinhole camera whose image is these rows and columns of the undistorted image."""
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


def _numbers(fields: dict[str, Any], *names: str) -> list[float]:
    """Those under the first of these names, whether one, a list, a list of rows, or a matrix with `data`."""
    value = next((fields[name] for name in names if name in fields), "")
    numbers: list[float] = np.array((value["data"] if isinstance(value, dict) else value) or [], float).ravel().tolist()
    return numbers
