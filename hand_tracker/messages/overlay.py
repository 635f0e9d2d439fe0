"""Draws skeletons on a frame."""

from collections.abc import Iterable

import cv2
import numpy as np

from hand_tracker._util.arrays import Array
from hand_tracker.anatomy.joints import BONES
from hand_tracker.camera import MAX_IMAGE_SIDE, Camera
from hand_tracker.frame import Frame
from hand_tracker.segmentation.crop import REGION_RADIUS

DIGIT_BGR = ((60, 60, 255), (0, 200, 255), (80, 230, 80), (255, 200, 0), (255, 90, 220))
"""Thumb to little finger."""
JOINT_BGR, OUTLINE_BGR = (255, 255, 255), (0, 0, 0)
NEAR_M, FAR_M = 0.15, 4.0
"""The ends of the depth colour scale. It is fixed, so that a video does not flicker, and logarithmic."""


def draw_skeletons(frame: Frame, skeletons: Iterable[Array]) -> Array:
    """A new BGR picture: each (21, 3) set of joints over the frame's colour, or over its depth if it has none."""
    rgb = frame.registered_color
    picture = _colorize(frame.depth) if rgb is None else cv2.cvtColor(rgb, cv2.COLOR_RGB2BGR)
    thickness = max(1, round(frame.camera.width / 320))
    for joints in skeletons:
        pixels = raw_pixels(joints, frame.camera)
        for parent, joint in BONES:
            cv2.line(picture, pixels[parent], pixels[joint], OUTLINE_BGR, thickness + 1, cv2.LINE_AA)
            cv2.line(picture, pixels[parent], pixels[joint], DIGIT_BGR[(joint - 1) // 4], thickness, cv2.LINE_AA)
        for pixel in pixels:
            cv2.circle(picture, pixel, thickness, JOINT_BGR, cv2.FILLED, cv2.LINE_AA)
    return picture


def draw_regions(picture: Array, camera: Camera, centers: Iterable[Array]) -> None:
    """Boxes the regions about these points (3,), in place."""
    for center in centers:
        corners = raw_pixels(
            center + REGION_RADIUS * np.array([[-1, -1, 0], [1, -1, 0], [1, 1, 0], [-1, 1, 0]]), camera
        )
        cv2.polylines(picture, [np.array(corners, np.int32)], True, JOINT_BGR)


def raw_pixels(points: Array, camera: Camera) -> list[list[int]]:
    """Where points (n, 3) are in the image as recorded, as whole numbers that OpenCV can draw at."""
    limit = 2 * MAX_IMAGE_SIDE
    pixels: list[list[int]] = np.nan_to_num(camera.project_raw(points)).clip(-limit, limit).round().astype(int).tolist()
    return pixels


def _colorize(depth: Array) -> Array:
    """BGR: near is bright, far is dark, and no reading is black."""
    metres = depth.astype(np.float32) / (1000 if depth.dtype == np.uint16 else 1)
    valid = np.isfinite(metres) & (metres > 0)
    nearness = np.log(FAR_M / np.where(valid, metres, FAR_M).clip(NEAR_M, FAR_M)) / np.log(FAR_M / NEAR_M)
    picture: Array = cv2.applyColorMap((255 * nearness).astype(np.uint8), cv2.COLORMAP_CIVIDIS)
    picture[~valid] = 0
    return picture
