"""A camera's messages to frames. The nodes, `doctor` and the bag reader share these rules, and so their results."""

from collections.abc import Callable
from typing import Any

import numpy as np

from hand_tracker._util.arrays import Array
from hand_tracker._util.geometry import inverse
from hand_tracker.camera import Camera
from hand_tracker.errors import HandTrackerError
from hand_tracker.frame import FRAME_ID, ColorView, Frame
from hand_tracker.messages.decoding import camera_from_info, color_from_image, depth_from_image, frame_name, seconds
from hand_tracker.messages.pairing import ColorPairing
from hand_tracker.messages.transforms import Transforms, parse_pose


class UncalibratedError(HandTrackerError):
    """No calibration fits the depth image. One may be about to arrive."""


class Calibration:
    """The latest `CameraInfo` of one image topic, or a camera that stands in for it."""

    def __init__(self) -> None:
        self.info: Any = None
        self.rectified = False
        self.fixed: Camera | None = None

    @property
    def camera(self) -> Camera | None:
        return self.fixed or (self.info and camera_from_info(self.info, self.rectified))


class FrameAssembler:
    """Holds all that came before a depth image. `report(subject, text)` hears why colour or a pose is left out."""

    def __init__(self, color_extrinsics: str, fixed_frame: str, report: Callable[[str, str], None]) -> None:
        self.depth, self.color = Calibration(), Calibration()
        self.colors, self.transforms = ColorPairing(), Transforms()
        self.needs_transforms = bool(fixed_frame)
        """Whether static transforms alone have failed to answer."""
        self._fixed_frame, self._report = fixed_frame, report
        self._depth_to_color = inverse(parse_pose(color_extrinsics, "color_extrinsics")) if color_extrinsics else None
        self._decoded: tuple[Any, Array] = (None, np.empty(0))

    def frame(self, image: Any) -> Frame:
        """Raises if the depth is unusable. Anything else that is unusable is left out."""
        depth, stamp = depth_from_image(image), seconds(image.header.stamp)
        try:
            camera = self.depth.camera
        except HandTrackerError as error:
            raise UncalibratedError(str(error)) from error
        if not camera:
            raise UncalibratedError("no calibration has come")
        if depth.shape != (camera.height, camera.width):
            raise UncalibratedError(
                f"the depth image is {depth.shape[1]}x{depth.shape[0]} "
                f"but the calibration is for {camera.width}x{camera.height}"
            )
        name = frame_name(image, self.depth.info)
        try:
            color = self._color(self.colors.match(stamp), camera, name, stamp)
        except HandTrackerError as error:
            color = None
            self._report("color", f"tracking without colour, as {error}")
        return Frame(stamp, depth, camera, color, self._pose(name, stamp), image.header, name or FRAME_ID)

    def _color(self, image: Any, depth_camera: Camera, depth_frame: str, stamp: float) -> Array | ColorView | None:
        if image is None:
            return None
        name, camera = frame_name(image, self.color.info), self._color_camera()
        transform = self._depth_to_color
        if transform is None and name == depth_frame != "" and not _differ(camera, depth_camera):
            rgb = self._pixels(image)
            if rgb.shape[:2] == (depth_camera.height, depth_camera.width):
                return rgb
        if not camera:
            raise HandTrackerError(
                "it is not registered to the depth and has no calibration: publish its camera_info, or turn colour off"
            )
        if transform is None and name and depth_frame:
            transform = self.transforms.lookup(name, depth_frame, stamp)
        if transform is None:
            self.needs_transforms = True
            raise HandTrackerError(
                f"its frame {name!r} is not linked to the depth's {depth_frame!r}: "
                "publish that transform, set color_extrinsics, or turn colour off"
            )
        return ColorView(self._pixels(image), camera, transform)

    def _color_camera(self) -> Camera | None:
        try:
            return self.color.camera
        except HandTrackerError:  # Registered colour is of use even so.
            return None

    def _pixels(self, image: Any) -> Array:
        if self._decoded[0] is not image:
            self._decoded = image, color_from_image(image)
        return self._decoded[1]

    def _pose(self, depth_frame: str, stamp: float) -> Array | None:
        if not self._fixed_frame:
            return None
        pose = self.transforms.lookup(self._fixed_frame, depth_frame, stamp)
        if pose is None:
            self._report(
                "pose",
                f"taking the camera as still, as TF does not link {depth_frame!r} to {self._fixed_frame!r} "
                "at the images' stamps: publish that transform, or correct fixed_frame",
            )
        return pose


def _differ(color: Camera | None, depth: Camera) -> bool:
    """Whether the calibrations show that the same pixel of the two images is not the same ray."""
    if color is None:
        return False
    # An OAK aligns undistorted depth to a colour image that is still distorted.
    is_distorted_alone = bool(color.distortion) and not depth.distortion
    return is_distorted_alone or not np.allclose(color.intrinsics, depth.intrinsics, atol=1.0)
