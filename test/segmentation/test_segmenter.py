import numpy as np
import pytest

from hand_tracker._util.clock import FrameTime
from hand_tracker.segmentation.detector import REACH, SLAB_STEP, slab_image
from hand_tracker.segmentation.frame import DepthFrame
from hand_tracker.segmentation.glimpse import CLOSE, WIDE, glimpse
from hand_tracker.segmentation.segmenter import Segmenter
from hand_tracker.segmentation.verifier import Verifier
from hand_tracker.settings import Settings
from hand_tracker.synthesis.raster import rasterize
from hand_tracker.synthesis.sequence import KINECT
from hand_tracker.synthesis.solids import ellipsoid, limb

PAPER = Settings(method="paper", max_hands=1)
START = FrameTime(0, 0.0)


@pytest.fixture(autouse=True)
def credulous_verifier(monkeypatch):
    """The arms here have no hands."""
    monkeypatch.setattr(Verifier, "look", lambda _self, _frame, place: (place, 2.0))


def arm(x, z):
    return limb(np.array([x, -0.05, z]), np.array([x, 0.7, z - 0.1]), 0.04, 0.035)


def depth_of(*solids):
    depth = np.zeros((480, 640), np.float32)
    for solid in solids:
        rasterize(*solid, KINECT.intrinsics, depth)
    return depth


def test_the_search_walks_from_the_nearest_point_to_the_limb_s_end_and_passes_over_heads_and_tables():
    head, table = (
        ellipsoid((0.25, -0.15, 0.7), (0.085, 0.115, 0.09)),
        ellipsoid((-0.45, 0, 0.6), (0.3, 0.5, 0.01), None, 1),
    )
    (region,) = Segmenter(PAPER).update(depth_of(arm(0, 0.9), head, table), KINECT, START)
    np.testing.assert_allclose(region.center, (0, 0.0, 0.865), atol=0.02)


def test_a_region_is_followed_lost_and_found_again():
    segmenter, places = Segmenter(PAPER), [0.0, 0.03, 0.06, 0.09, *[None] * 15, -0.2]
    ids = [
        [
            region.id
            for region in segmenter.update(
                depth_of(*[arm(x, 0.8)] if x is not None else []), KINECT, FrameTime(0, i / 30)
            )
        ]
        for i, x in enumerate(places)
    ]
    assert ids == [[1]] * 4 + [[]] * 15 + [[2]]


def test_skin_moves_a_region_up_the_list_and_its_lack_removes_none():
    depth, color = depth_of(arm(-0.2, 0.8), arm(0.2, 0.87)), np.full((480, 640, 3), (30, 60, 200), np.uint8)

    def order(color):
        return [round(region.center[0], 1) for region in Segmenter(PAPER).update(depth, KINECT, START, color)]

    assert order(None) == order(color) == [-0.2, 0.2]
    color[:, 320:] = 215, 160, 130
    assert order(color) == [0.2, -0.2]


def test_a_new_epoch_forgets_the_regions():
    segmenter, depth = Segmenter(PAPER), depth_of(arm(0, 0.8))
    times = (FrameTime(0, 0.0), FrameTime(0, 0.1), FrameTime(1, 0.2))
    assert [segmenter.update(depth, KINECT, time)[0].id for time in times] == [1, 1, 2]


@pytest.mark.parametrize("z", [0.4, 1.2])
def test_slabs_and_glimpses_show_a_thing_at_one_size_at_any_distance(z):
    depth_mm = np.rint(1000 * depth_of(ellipsoid((0.05, 0, z + 0.001), (0.06, 0.06, 0.001), None, 1))).astype("u2")
    image, (fx, _, cx, cy) = slab_image(depth_mm, KINECT.intrinsics, z - 10 * SLAB_STEP)
    rows, columns = np.nonzero(image == 110)
    assert len(rows) == pytest.approx((0.12 / z * fx) ** 2, rel=0.15)
    np.testing.assert_allclose((rows.mean(), columns.mean()), (cy, cx + 0.05 / z * fx), atol=0.7)
    assert rows.min() >= REACH
    for scale, side in ((CLOSE, 24), (WIDE, 12)):
        image = glimpse(DepthFrame(depth_mm, KINECT), (0.05, 0.0, z), scale)
        assert (image == 100).sum() == pytest.approx(side**2, rel=0.1)
