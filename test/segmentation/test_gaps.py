"""Depth that was registered point by point to a larger image."""

from dataclasses import replace
from functools import cache, partial
from itertools import islice, pairwise

import numpy as np
import pytest

from hand_tracker import Camera, HandTracker
from hand_tracker.segmentation.frame import DepthFrame
from hand_tracker.segmentation.gaps import for_kernels, gap_width, readings_across_gaps
from hand_tracker.synthesis.film import film_clips
from hand_tracker.synthesis.scene import KINECT
from hand_tracker.synthesis.signs import signing


@cache
def open_hand(take=0):
    frame = next(next(islice(film_clips(partial(signing, number=5), 1), take, None)))
    return frame.depth_mm, frame.hands[0].joints


def without_background(depth, joints):
    return np.where(depth < 1000 * joints[:, 2].max() + 100, depth, 0)


def registered(depth, down, across, bend=0.0):
    """The image and its camera, scaled by `down` and `across`. The mesh bows by `bend` pixels."""
    height, width = depth.shape
    rows, columns = np.mgrid[:height, :width]
    new_rows = (down * rows + bend * np.sin(np.pi * columns / width) ** 2).astype(int)
    new_columns = (across * columns + bend * np.sin(np.pi * rows / height) ** 2).astype(int)
    sparse = np.zeros((new_rows.max() + 1, new_columns.max() + 1), depth.dtype)
    sparse[new_rows, new_columns] = depth
    fx, fy, cx, cy = KINECT.intrinsics
    return sparse, Camera(*sparse.shape[::-1], across * fx, down * fy, across * cx + bend, down * cy + bend)


def slowly_closed_rows(depth, widest):
    closed = depth.copy()
    for row, result in zip(depth, closed, strict=True):
        (filled,) = np.nonzero(row > 0)
        for left, right in pairwise(filled):
            if right - left - 1 <= widest:
                for column in range(left + 1, right):
                    result[column] = row[left if column - left <= right - column else right]
    return closed


def whole(depth, camera):
    return DepthFrame(depth, camera).whole(0.0)[0]


@pytest.mark.parametrize("widest", [1, 2, 3])
@pytest.mark.parametrize("density", [0.15, 0.6])
def test_the_kernel_agrees_with_closing_the_rows_and_then_the_columns(widest, density):
    rng = np.random.default_rng(0)
    depth = (rng.integers(300, 900, (40, 50)) * (rng.random((40, 50)) < density)).astype(np.uint16)
    expected = slowly_closed_rows(slowly_closed_rows(depth, widest).T, widest).T
    rows, columns = np.mgrid[:40, :50].astype(np.int16)
    np.testing.assert_array_equal(readings_across_gaps(for_kernels(depth), rows, columns, widest), expected)


@pytest.mark.parametrize("alone", [False, True])
@pytest.mark.parametrize(
    ("down", "across", "bend"), [(1.1, 1.1, 0), (1.25, 1, 0), (1, 1.25, 0), (1.5, 1.5, 4), (2.25, 2.25, 4), (3, 3, 0)]
)
def test_a_hand_is_tracked_through_the_gaps(down, across, bend, alone):
    depth, joints = open_hand()
    if alone:
        depth = without_background(depth, joints)
    (dense,) = HandTracker(KINECT).update(depth, 0.0)
    sparse, camera = registered(depth, down, across, bend)
    (hand,) = HandTracker(camera).update(sparse, 0.0)
    assert np.linalg.norm(hand.joints - dense.joints, axis=1).mean() < 0.008


@pytest.mark.parametrize("scale", [1.1, 1.5, 2, 2.5, 3])
def test_fingers_that_are_two_readings_apart_stay_apart(scale):
    fingers = np.zeros((200, 200), np.uint16)
    fingers[20:180, 20:180] = 600
    fingers[20:100, 100:102] = 0
    closed = whole(*registered(fingers, scale, scale))
    assert closed[int(100 * scale) : int(179 * scale), int(20 * scale) : int(179 * scale)].all()
    assert not closed[: int(99 * scale), int(100 * scale) : int(102 * scale)].any()
    assert not closed[:, : int(20 * scale)].any()


@pytest.mark.parametrize("take", range(4))
@pytest.mark.parametrize("holes", [0.0, 0.25])
@pytest.mark.parametrize("shrink", [1, 2])
def test_a_dense_image_has_no_gaps_despite_its_holes_and_fingers(take, holes, shrink):
    depth, joints = open_hand(take)
    depth = depth * (np.random.default_rng(0).random(depth.shape) >= holes)
    for image in (depth, without_background(depth, joints)):
        assert gap_width(for_kernels(image[::shrink, ::shrink])) == 0


@pytest.mark.parametrize("dtype", ["f2", "f4", ">f4", "f8", ">u2"])
@pytest.mark.parametrize("distortion", [(), (-0.1, 0.02, 0.0, 0.0, 0.0)])
def test_gaps_are_closed_in_any_type_of_image_and_through_a_lens(dtype, distortion):
    sparse, camera = registered(np.full((480, 640), 500, np.uint16), 1.5, 1.5)
    image = sparse if dtype == ">u2" else np.where(sparse > 0, 0.5, np.nan)
    closed = whole(image.astype(dtype), replace(camera, distortion=distortion))
    assert (closed[150:-150, 150:-150] == 500).all()
