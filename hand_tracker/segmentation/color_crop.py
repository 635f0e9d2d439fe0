"""The piece of a colour image that goes with a region."""

import math

import cv2
import numpy as np

from hand_tracker._util.arrays import Array
from hand_tracker._util.geometry import apply
from hand_tracker.frame import ColorView
from hand_tracker.segmentation.frame import pixels_around

_HALF_WIDTH_M = 0.16
_MOST_PIXELS = 320  # Along a side, on the optical axis. The landmark network sees a hand at about this scale.
_FEWEST_PIXELS = 16  # Along a side. With fewer, the region is all but out of the colour camera's view.


def color_crop(view: ColorView, center: Array) -> ColorView | None:
    """Returns the undistorted colour about a point (3,) of the depth camera's frame, or None if it is out of view."""
    x, y, z = apply(view.depth_to_color, center).tolist()
    if z < _HALF_WIDTH_M:
        return None
    camera = view.camera
    step = math.ceil(2 * _HALF_WIDTH_M / z * max(camera.fx, camera.fy) / _MOST_PIXELS)
    rows, columns = pixels_around(camera, (x, y, z), _HALF_WIDTH_M, step)
    if min(len(rows), len(columns)) < _FEWEST_PIXELS:
        return None
    window = camera.window(rows, columns)
    image = np.asarray(view.rgb)
    if camera.distortion:
        size = (window.width, window.height)
        distortion = np.array(camera.distortion)
        maps = cv2.initUndistortRectifyMap(camera.matrix, distortion, np.eye(3), window.matrix, size, cv2.CV_16SC2)
        rgb = cv2.remap(image, *maps, cv2.INTER_LINEAR)
    else:
        rgb = image[rows.start : rows.stop : step, columns.start : columns.stop : step].copy()
    return ColorView(rgb, window, view.depth_to_color)
