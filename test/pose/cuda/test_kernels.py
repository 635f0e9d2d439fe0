from dataclasses import replace

import numpy as np
import pytest
from numba import cuda
from scipy.spatial.transform import Rotation

from hand_tracker import HandTrackerError
from hand_tracker._util.clock import FrameTime
from hand_tracker.forest.pose_shift import densest_pose
from hand_tracker.forest.trees import find_leaves
from hand_tracker.models.archive import SHIPPED
from hand_tracker.pose.cuda.angles import describe_remaps
from hand_tracker.pose.cuda.block import MOST_VOTES, SORTED, scan, shared_memory, sort
from hand_tracker.pose.cuda.ghand import CudaGHand
from hand_tracker.pose.cuda.joint_votes import CudaVoter
from hand_tracker.pose.cuda.launch import Upload, launch
from hand_tracker.pose.cuda.patches import Crop, cut_along_principal_axis, sample
from hand_tracker.pose.cuda.pose_shift import find_densest
from hand_tracker.pose.cuda.trees import upload_trees, walk
from hand_tracker.pose.estimator import PoseEstimator
from hand_tracker.pose.ghand.base import BANDWIDTHS
from hand_tracker.pose.ghand.dot import describe
from hand_tracker.pose.ghand.model import GHandModel
from hand_tracker.pose.paper.model import PaperModel
from hand_tracker.pose.patch import principal_axis_patch, sample_pixels
from hand_tracker.pose.proposals import SidedRegion
from hand_tracker.segmentation.region import Region
from hand_tracker.settings import Settings
from hand_tracker.synthesis.mesh import UNSEEN_MESHES, random_hand
from hand_tracker.synthesis.samples import hand_sample
from hand_tracker.synthesis.views import any_view

pytestmark = [pytest.mark.cuda, pytest.mark.usefixtures("threads")]


def region_of(seed, left=False):
    rng = np.random.default_rng(seed)
    region = hand_sample(rng, random_hand(rng, UNSEEN_MESHES), any_view).region
    if not left:
        return region
    camera = region.camera
    flipped = type(camera)(camera.width, camera.height, camera.fx, camera.fy, camera.width - 1 - camera.cx, camera.cy)
    return Region(0, region.depth_mm[:, ::-1].copy(), flipped, region.center * (-1, 1, 1))


def run(kernel, *arguments):
    """Returns the arrays as the kernel left them."""
    uploaded = [cuda.to_device(a) if isinstance(a, np.ndarray) else a for a in arguments]
    launch(cuda.jit(kernel), 1, *uploaded)
    return [a.copy_to_host() for a in uploaded if hasattr(a, "copy_to_host")]


@pytest.fixture(scope="module")
def model():
    return GHandModel.load(SHIPPED)


@pytest.fixture(scope="module")
def image():
    return principal_axis_patch(region_of(0)).image


@pytest.mark.parametrize("length", [1, 96, 385])
def test_scan(length):
    counts = np.random.default_rng(length).integers(9, size=(2, SORTED)).astype(np.int16)
    (scanned,) = run(lambda counts, length: scan(counts, length), counts, length)
    np.testing.assert_array_equal(scanned[0, :length], counts[0, :length].cumsum())


def test_sort():
    keys = np.random.default_rng(0).integers(300, size=SORTED)
    np.testing.assert_array_equal(run(lambda keys: sort(keys), keys)[0], np.sort(keys))


def test_upending():
    def kernel(flat, size, intrinsics, center, to_camera, image):
        cut_along_principal_axis(Crop(flat, size, intrinsics, center), to_camera, image, shared_memory())

    region = region_of(1)
    crop = region.depth_mm.ravel(), region.depth_mm.shape, region.camera.intrinsics, tuple(region.center)
    _, to_camera, image = run(kernel, *crop, np.eye(4), np.zeros((96, 96), np.uint8))
    np.testing.assert_allclose(to_camera, principal_axis_patch(region).to_camera, atol=1e-9)
    np.testing.assert_array_equal(image, principal_axis_patch(region).image)


@pytest.mark.parametrize("foreground", [0, 5, 96 * 96])
def test_sampling_and_traversal(model, image, foreground):
    def kernel(trees, image, leaves):
        shared = shared_memory()
        walk(trees, image, shared.pixels[: sample(image, 64, shared)], leaves)

    image = image.copy()
    image.ravel()[np.flatnonzero(image != 255)[foreground:]] = 255
    _, leaves = run(kernel, upload_trees(model.fine.trees), image, np.full(MOST_VOTES, -1, np.int32))
    expected = find_leaves(model.fine.trees, image, sample_pixels(image, 64, 0.5))
    np.testing.assert_array_equal(leaves[leaves >= 0], expected.ravel())


@pytest.mark.parametrize("count", [0, 2, MOST_VOTES])
def test_mean_shift(count):
    def kernel(votes, count, mode):
        shared = shared_memory()
        for i in range(cuda.threadIdx.x, count, cuda.blockDim.x):
            for k in range(8):
                shared.votes[k, i] = votes[k, i]
        cuda.syncthreads()
        find_densest(count, BANDWIDTHS, mode, shared)

    rng = np.random.default_rng(count)
    turns = Rotation.from_rotvec(rng.normal((0, 0, np.pi), 0.5, (MOST_VOTES, 3))).as_quat()
    places, weights = rng.normal(0, 0.04, (MOST_VOTES, 3)), rng.integers(4, size=MOST_VOTES) / 100
    votes = np.ascontiguousarray(np.c_[places, turns, weights].T, np.float32)
    cast = np.ascontiguousarray(votes[:, :count][:, weights[:count] > 0])
    _, mode = run(kernel, votes, count, np.empty(8))
    np.testing.assert_allclose(mode, densest_pose(cast, cast.shape[1], BANDWIDTHS), atol=1e-9)


def test_dominant_orientations(image):
    room = np.zeros((4, 96, 96), np.uint8), np.zeros((4, 144), np.uint8)
    _, remapped, descriptors = run(lambda a, b, c: describe_remaps(a, b, c), image, *room)
    np.testing.assert_array_equal(descriptors, [describe(each) for each in remapped])
    np.testing.assert_allclose((remapped != 255).sum(axis=(1, 2)), (image != 255).sum(), rtol=0.1)


def test_joint_votes(image):
    paper = PaperModel.load(SHIPPED)
    for on_gpu, on_cpu in zip(CudaVoter(paper.forest)(image, 0.7), paper.vote(image, 0.7), strict=True):
        np.testing.assert_array_equal(on_gpu, on_cpu)


def test_an_upload_grows():
    upload, arrays = Upload(), [np.arange(n, dtype=np.uint16) for n in (50_000, 3, 40_000)]
    upload.send(arrays)
    np.testing.assert_array_equal(upload.words.copy_to_host()[:90_003], np.concatenate(arrays))


def test_the_whole_method_gives_the_cpu_s_hands_in_a_batch(model):
    regions = [SidedRegion(region_of(2), "right"), SidedRegion(region_of(2, left=True), "left")]
    on_gpu = CudaGHand(model)
    assert on_gpu.read([]) == []
    for expected, found in zip(model.read(regions), on_gpu.read(regions), strict=True):
        assert found.side == expected.side
        assert abs(found.candidates - expected.candidates).max() < 0.0005


def test_each_frame_of_a_batch_gets_its_own_hands():
    regions = [replace(region_of(2), log_odds=20.0)]
    frames = [([], FrameTime(0, 0.0)), (regions, FrameTime(0, 0.1))]
    cpu, gpu = (PoseEstimator(Settings("ghand", device=device)).update_all(frames) for device in ("cpu", "cuda"))
    assert gpu[0] == []
    assert abs(gpu[1][0].hypotheses[0].candidates - cpu[1][0].hypotheses[0].candidates).max() < 0.0005


def test_a_forest_that_would_not_fit_is_refused(model):
    larger = model._replace(fine=model.fine._replace(trees=model.fine.trees._replace(tree_count=4)))
    with pytest.raises(HandTrackerError, match="at most 3 base trees"):
        CudaGHand(larger)
