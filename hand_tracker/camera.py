"""The depth camera's calibration."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import yaml

from hand_tracker.arrays import Array
from hand_tracker.errors import HandTrackerError

MAX_IMAGE_SIDE = 4096
DISTORTION_MODELS = ("plumb_bob", "rational_polynomial", "")
"""Those that use OpenCV's coefficients. Drivers mislabel them or name none, so the count decides between them."""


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
        if not (0 < self.width <= MAX_IMAGE_SIDE and 0 < self.height <= MAX_IMAGE_SIDE):
            raise HandTrackerError(
                f"the calibration is for {self.width}x{self.height} images: "
                f"each side must be 1 to {MAX_IMAGE_SIDE} pixels"
            )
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
        """From a ROS calibration file, as `camera_calibration` writes it; for its raw or its rectified images."""
        try:
            fields = yaml.safe_load(Path(path).read_bytes()) or {}
            return cls.from_matrix(
                fields["image_width"],
                fields["image_height"],
                fields["camera_matrix"]["data"],
                _optional_matrix(fields, "distortion_coefficients"),
                fields.get("distortion_model") or "",
                _optional_matrix(fields, "projection_matrix") if rectified else None,
            )
        except HandTrackerError as error:
            raise HandTrackerError(f"{path}: {error}") from error
        except OSError as error:
            raise HandTrackerError(
                f"cannot read the calibration {path} ({error.strerror}): give a ROS camera_info.yaml"
            ) from error
        except yaml.YAMLError as error:
            raise HandTrackerError(f"{path} is not valid YAML ({_yaml_problem(error)}): correct it") from error
        except (KeyError, OverflowError, TypeError, ValueError) as error:
            cause = f"it lacks {error}" if isinstance(error, KeyError) else error
            raise HandTrackerError(
                f"{path} is not a ROS calibration file ({cause}): it needs "
                "image_width, image_height and a camera_matrix with nine numbers under data"
            ) from error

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


def _optional_matrix(fields: dict[str, Any], name: str) -> Sequence[float]:
    return (fields[name]["data"] or ()) if fields.get(name) else ()


def _yaml_problem(error: yaml.YAMLError) -> str:
    if isinstance(error, yaml.MarkedYAMLError) and error.problem_mark:
        return f"near line {error.problem_mark.line + 1}: {error.problem}"
    return " ".join(str(error).split())
