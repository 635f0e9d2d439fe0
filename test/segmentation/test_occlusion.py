from dataclasses import replace

import numpy as np
import pytest

from hand_tracker.camera import Camera
from hand_tracker.segmentation.crop import crop_at
from hand_tracker.segmentation.frame import DepthFrame
from hand_tracker.segmentation.occlusion import blocked_pixels

CAMERA = Camera(320, 240, 250.0, 250.0, 159.5, 119.5)


def blocked(depth, center=(0.0, 0.0, 0.7), camera=CAMERA):
    frame = DepthFrame(depth, camera)
    crop = crop_at(frame, center)
    return blocked_pixels(frame, crop.window_mm, crop.depth_mm, crop.camera, center[2]), crop


def wall():
    return np.full((240, 320), 700, np.uint16)


def test_a_stray_reading_in_front_blocks_nothing():
    depth = wall()
    depth[115:122, 150:157] = 560
    assert not blocked(depth)[0].size


def test_nor_does_an_arm_that_runs_from_the_region_toward_the_camera():
    depth = np.zeros((240, 320), np.uint16)
    depth[100:140, :170] = np.linspace(700 - 170 * 6, 700, 170).clip(300)
    depth[100:140, 170:190] = 700
    assert not blocked(depth)[0].size


def test_a_board_in_front_blocks_the_surface_beyond_its_shadow():
    depth = wall()
    depth[:, :140] = 400
    depth[:, 140:150] = 0
    mask, crop = blocked(depth)
    assert (mask & (crop.depth_mm > 0)).sum(axis=1).max() == 2


@pytest.mark.parametrize("distortion", [(), (-0.25, 0.05, 0.0, 0.0, 0.0)])
def test_a_surface_is_cut_at_the_border_even_if_the_camera_leaves_a_margin(distortion):
    depth = wall()
    depth[:, -4:] = 0
    mask, crop = blocked(depth, (0.42, 0.0, 0.7), replace(CAMERA, distortion=distortion))
    assert 0 < (mask & (crop.depth_mm > 0)).sum(axis=1).max() <= 3


@pytest.mark.parametrize("distortion", [(), (-0.25, 0.05, 0.0, 0.0, 0.0)])
@pytest.mark.parametrize("mirror", [1, -1], ids=["left", "right"])
def test_a_stereo_camera_s_empty_band_is_a_border_that_widens_beside_what_is_near(mirror, distortion):
    depth = np.full((240, 320), 3000, np.uint16)
    depth[:, :10] = 0
    depth[104:136, :35] = 0
    depth[104:136, 35:80] = 700
    mask, crop = blocked(depth[:, ::mirror], (-0.3 * mirror, 0.0, 0.7), replace(CAMERA, distortion=distortion))
    cut = mask & (crop.depth_mm > 0)
    assert cut.any(axis=1).sum() >= 30
    assert cut.sum(axis=1).max() <= 7


@pytest.mark.parametrize("arm_to_row", [136, 240])
@pytest.mark.parametrize("background_from_column", [320, 120])
def test_an_empty_background_is_no_band(background_from_column, arm_to_row):
    depth = np.zeros((240, 320), np.uint16)
    depth[:, background_from_column:] = 3000
    depth[104:arm_to_row, 35:80] = 700
    mask, crop = blocked(depth, (-0.3, 0.0, 0.7))
    assert not mask.size or not mask[crop.depth_mm > 0].any()
