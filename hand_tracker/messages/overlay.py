"""Draws skeletons on a frame."""

from collections.abc import Iterable

import cv2
import numpy as np

from hand_tracker._util.arrays import Array
from hand_tracker.anatomy.chain import digit_of
from hand_tracker.anatomy.joints import BONES
from hand_tracker.camera import MAX_IMAGE_SIDE, Camera
from hand_tracker.frame import Frame
from hand_tracker.segmentation.crop import REGION_RADIUS

DIGIT_BGR = ((60, 60, 255), (0, 200, 255), (80, 230, 80), (255, 200, 0), (255, 90, 220))
"""The colour of each digit, from thumb to little finger."""
JOINT_BGR = (255, 255, 255)
OUTLINE_BGR = (0, 0, 0)

# The ends of the depth colour scale. It is fixed, so that a video does not flicker, and logarithmic.
NEAR_M = 0.15
FAR_M = 4.0

_IMAGE_WIDTH_IN_LINE_WIDTHS = 320
_SQUARE_CORNERS = np.array([[-1, -1, 0], [1, -1, 0], [1, 1, 0], [-1, 1, 0]])


def draw_skeletons(frame: Frame, skeletons: Iterable[Array]) -> Array:
    """Returns a new BGR picture of (21, 3) skeletons over the frame's colour, or over its depth if it has none."""
    rgb = frame.registered_color
    picture = _colorize(frame.depth) if rgb is None else cv2.cvtColor(rgb, cv2.COLOR_RGB2BGR)
    thickness = max(1, round(frame.camera.width / _IMAGE_WIDTH_IN_LINE_WIDTHS))
    for joints in skeletons:
        pixels = raw_pixels(joints, frame.camera)
        for parent, joint in BONES:
            digit = digit_of(joint)
            cv2.line(picture, pixels[parent], pixels[joint], OUTLINE_BGR, thickness + 1, cv2.LINE_AA)
            cv2.line(picture, pixels[parent], pixels[joint], DIGIT_BGR[digit], thickness, cv2.LINE_AA)
        for pixel in pixels:
            cv2.circle(picture, pixel, thickness, JOINT_BGR, cv2.FILLED, cv2.LINE_AA)
    return picture


def draw_regions(picture: Array, camera: Camera, centers: Iterable[Array]) -> None:
    """Draws a box on `picture` around the region at each of these centres (3,)."""
    for center in centers:
        corners = raw_pixels(center + REGION_RADIUS * _SQUARE_CORNERS, camera)
        cv2.polylines(picture, [np.array(corners, np.int32)], isClosed=True, color=JOINT_BGR)


def raw_pixels(points: Array, camera: Camera) -> list[list[int]]:
    """Projects points (n, 3) into the image as recorded, as whole numbers that OpenCV can draw at."""
    limit = 2 * MAX_IMAGE_SIDE
    projected = np.nan_to_num(camera.project_raw(points)).clip(-limit, limit)
    pixels: list[list[int]] = projected.round().astype(int).tolist()
    return pixels


def _colorize(depth: Array) -> Array:
    """Paints depth as BGR: near is bright, far is dark, and no reading is black."""
    units_per_metre = 1000 if depth.dtype == np.uint16 else 1
    metres = depth.astype(np.float32) / units_per_metre
    valid = np.isfinite(metres) & (metres > 0)
    clipped = np.where(valid, metres, FAR_M).clip(NEAR_M, FAR_M)
    nearness = np.log(FAR_M / clipped) / np.log(FAR_M / NEAR_M)  # 0 at FAR_M, 1 at NEAR_M
    picture: Array = cv2.applyColorMap((255 * nearness).astype(np.uint8), cv2.COLORMAP_CIVIDIS)
    picture[~valid] = 0
    return picture
