"""Turns a camera's messages into frames. The nodes, `doctor` and the bag reader share these rules."""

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

_SAME_INTRINSICS_PIXELS = 1.0
"""Two calibrations whose focal lengths and principal points agree this closely are of one camera."""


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
        if self.fixed:
            return self.fixed
        if self.info:
            return camera_from_info(self.info, self.rectified)
        return None


class FrameAssembler:
    """Holds all that came before a depth image. `report(subject, text)` hears why colour or a pose is left out."""

    def __init__(self, color_extrinsics: str, fixed_frame: str, report: Callable[[str, str], None]) -> None:
        self.depth = Calibration()
        self.color = Calibration()
        self.colors = ColorPairing()
        self.transforms = Transforms()
        self.needs_transforms = bool(fixed_frame)
        """Whether static transforms alone have failed to answer."""
        self._fixed_frame = fixed_frame
        self._report = report
        self._depth_to_color: Array | None = None
        if color_extrinsics:
            self._depth_to_color = inverse(parse_pose(color_extrinsics, "color_extrinsics"))
        self._decoded_image: Any = None
        self._decoded_rgb: Array = np.empty(0)

    def frame(self, image: Any) -> Frame:
        """Makes the frame of a depth image. Raises if the depth is unusable; anything else that is, is left out."""
        depth = depth_from_image(image)
        stamp = seconds(image.header.stamp)
        camera = self._depth_camera(depth)
        depth_frame = frame_name(image, self.depth.info)
        try:
            color = self._color(self.colors.match(stamp), camera, depth_frame, stamp)
        except HandTrackerError as error:
            color = None
            self._report("color", f"tracking without colour, as {error}")
        camera_to_world = self._camera_to_world(depth_frame, stamp)
        return Frame(stamp, depth, camera, color, camera_to_world, image.header, depth_frame or FRAME_ID)

    def _depth_camera(self, depth: Array) -> Camera:
        """Returns the calibration of this depth image, and raises `UncalibratedError` if none fits it."""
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
        return camera

    def _color(self, image: Any, depth_camera: Camera, depth_frame: str, stamp: float) -> Array | ColorView | None:
        """Returns the pixels of colour that is registered to the depth, and a `ColorView` of any other."""
        if image is None:
            return None
        color_frame = frame_name(image, self.color.info)
        camera = self._color_camera()
        depth_to_color = self._depth_to_color
        in_depth_frame = depth_frame != "" and color_frame == depth_frame
        if depth_to_color is None and in_depth_frame and not _rays_differ(camera, depth_camera):
            rgb = self._pixels(image)
            if rgb.shape[:2] == (depth_camera.height, depth_camera.width):
                return rgb
        if not camera:
            raise HandTrackerError(
                "it is not registered to the depth and has no calibration: publish its camera_info, or turn colour off"
            )
        if depth_to_color is None and color_frame and depth_frame:
            depth_to_color = self.transforms.lookup(color_frame, depth_frame, stamp)
        if depth_to_color is None:
            self.needs_transforms = True
            raise HandTrackerError(
                f"its frame {color_frame!r} is not linked to the depth's {depth_frame!r}: "
                "publish that transform, set color_extrinsics, or turn colour off"
            )
        return ColorView(self._pixels(image), camera, depth_to_color)

    def _color_camera(self) -> Camera | None:
        try:
            return self.color.camera
        except HandTrackerError:  # Registered colour is of use even so.
            return None

    def _pixels(self, image: Any) -> Array:
        """Decodes a colour image, only once if several depth images in a row are paired with it."""
        if image is not self._decoded_image:
            self._decoded_rgb = color_from_image(image)
            self._decoded_image = image
        return self._decoded_rgb

    def _camera_to_world(self, depth_frame: str, stamp: float) -> Array | None:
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


def _rays_differ(color: Camera | None, depth: Camera) -> bool:
    """Whether the calibrations show that the same pixel of the two images is not the same ray."""
    if color is None:
        return False
    # An OAK aligns undistorted depth to a colour image that is still distorted.
    if color.distortion and not depth.distortion:
        return True
    return not np.allclose(color.intrinsics, depth.intrinsics, atol=_SAME_INTRINSICS_PIXELS)
