import numpy as np
import pytest

from hand_tracker import Camera
from hand_tracker._util.geometry import apply, euler_zyx, inverse, rigid
from hand_tracker.models.patch_format import BACKGROUND
from hand_tracker.pose.ghand.dot import EMPTY, FLAT, describe, mismatches
from hand_tracker.pose.paper.joint_votes import keep_heaviest
from hand_tracker.pose.patch import aligned_patch, cut_patch, pixel_points, principal_axis_patch, sample_pixels
from hand_tracker.segmentation.region import Region
from hand_tracker.synthesis.raster import rasterize
from hand_tracker.synthesis.solids import ellipsoid, limb

CAMERA = Camera(640, 480, 500.0, 480.0, 320.0, 240.0)


def region_of(solid, center):
    depth = np.zeros((480, 640), np.float32)
    rasterize(*solid, CAMERA.intrinsics, depth)
    return Region(1, np.rint(1000 * depth).astype(np.uint16), CAMERA, np.array(center))


@pytest.mark.parametrize("center", [(0, 0, 0.5), (0.45, -0.3, 0.9)])
@pytest.mark.parametrize("mirrored", [False, True])
def test_a_patch_s_points_lie_on_the_surface_wherever_it_is(center, mirrored):
    patch = cut_patch(region_of(ellipsoid(center, (0.05,) * 3), center), np.add(center, (0.02, 0.01, 0)), roll=0.7)
    patch = patch.mirrored() if mirrored else patch
    assert (patch.image != BACKGROUND).sum() == pytest.approx(np.pi * (50 / 3) ** 2, rel=0.06)
    points = patch.in_camera(pixel_points(patch.image, patch.distance, sample_pixels(patch.image, 200, 0.5)))
    np.testing.assert_allclose(np.linalg.norm(points - center, axis=1), 0.05, atol=0.003)


@pytest.mark.parametrize("roll", [0.0, 1.0, 2.5, -2.0])
def test_patches_are_upright_at_any_roll(roll):
    palm = rigid(euler_zyx(roll, 0.3, 1.0), np.array([0.1, 0.05, 0.7]))
    ahead, behind = apply(palm, np.array([[0.03, 0, 0], [-0.13, 0, 0]]))
    region = region_of(limb(ahead, behind, 0.04, 0.025), palm[:3, 3])
    for patch in (aligned_patch(region, palm), aligned_patch(region, palm, "left"), principal_axis_patch(region)):
        x, y, _ = np.subtract(*apply(inverse(patch.to_camera), np.array([ahead, behind])))
        assert abs(np.arctan2(x, -y)) < 0.05


def test_sampled_pixels_are_distinct_foreground_and_evenly_spread():
    image = np.full((96, 96), BACKGROUND, np.uint8)
    assert len(sample_pixels(image, 50, 0.5)) == 0
    image[20:60, 30:50] = 100
    pixels = sample_pixels(image, 200, 0.5)
    assert len({tuple(pixel) for pixel in pixels}) == 200
    assert (image[tuple(pixels.T)] == 100).all()
    np.testing.assert_allclose(pixels.mean(axis=0), (39.5, 39.5), atol=0.7)


@pytest.mark.parametrize("seed", range(4))
def test_the_heaviest_votes_are_kept(seed):
    rng = np.random.default_rng(seed)
    votes = np.vstack([rng.random((3, 900)), rng.integers(1, 127, 900) / 127]).astype(np.float32)
    before = votes.copy()
    assert keep_heaviest(votes, 800, 500) == 500
    np.testing.assert_array_equal(np.sort(votes[3, :500]), np.sort(before[3, :800])[-500:])
    assert {tuple(vote) for vote in votes.T[:500]} <= {tuple(vote) for vote in before.T[:800]}


@pytest.mark.parametrize("direction", range(6))
def test_a_block_s_orientation_is_its_stripes(direction):
    rows, columns = np.mgrid[:96, :96]
    across = columns * np.cos(direction * np.pi / 6) + rows * np.sin(direction * np.pi / 6)
    image = (100 + 14 * np.sin(across / 1.5)).astype(np.uint8)
    assert (describe(image).reshape(12, 12)[1:-1, 1:-1] == 1 << direction).all()


def test_flat_and_empty_blocks_match_only_their_like():
    image = np.full((96, 96), BACKGROUND, np.uint8)
    image[:44] = 100
    descriptor = describe(image)
    assert descriptor.reshape(12, 12)[:, 3].tolist() == [FLAT] * 5 + [1 << 3] + [EMPTY] * 6
    assert mismatches(descriptor, descriptor) == 0
    assert mismatches(descriptor, np.full(144, FLAT | EMPTY, np.uint8)) == 12
