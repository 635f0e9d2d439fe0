import numpy as np
import pytest

from hand_tracker._util.clock import FrameTime
from hand_tracker._util.geometry import apply, rigid
from hand_tracker.anatomy.chain import AVERAGE_SHAPE, LOWER_LIMITS, UPPER_LIMITS
from hand_tracker.anatomy.joints import bone_lengths
from hand_tracker.anatomy.posture import joints_of
from hand_tracker.pose.proposals import Hypothesis, Proposals
from hand_tracker.segmentation.crop import crop_at
from hand_tracker.segmentation.frame import DepthFrame
from hand_tracker.segmentation.region import Region
from hand_tracker.settings import Settings
from hand_tracker.synthesis.mesh import UNSEEN_MESHES, pose_mesh, random_hand
from hand_tracker.synthesis.raster import rasterize
from hand_tracker.synthesis.sequence import KINECT
from hand_tracker.synthesis.views import turned
from hand_tracker.tracking.fit.evidence import gather_evidence
from hand_tracker.tracking.fit.gauss_newton import Prior, Weights, fit
from hand_tracker.tracking.fit.smoothing import smoothed
from hand_tracker.tracking.fit.solver import FittedSolver, Steps
from hand_tracker.tracking.mrf.bones import BoneLengths
from hand_tracker.tracking.mrf.solver import ModeChooser
from hand_tracker.tracking.tracker import SkeletonTracker

PALM = rigid(turned(0.2, 0.1, 0.2), np.array([0.0, 0.03, 0.6]))
OPEN = np.radians([10, 0, 0, 0, 0, 14, 5, 5, 0, 0, 5, 5, 0, -12, 5, 5, 0, -28, 5, 5, 0])
MESH = random_hand(np.random.default_rng(2), UNSEEN_MESHES)
TRUTH = joints_of(MESH.shape, PALM, OPEN)


@pytest.fixture(scope="module")
def region():
    depth = np.zeros((480, 640), np.float32)
    rasterize(apply(PALM, pose_mesh(MESH, OPEN, np.zeros(3))[0]), MESH.faces, KINECT.intrinsics, depth)
    crop = crop_at(DepthFrame(depth, KINECT), tuple(TRUTH.mean(axis=0)))
    return Region(1, crop.depth_mm, crop.camera, np.array(crop.center))


def votes(joints):
    modes, scores = np.zeros((21, 5, 3), np.float32), np.zeros((21, 5), np.float32)
    modes[:, 0], scores[:, 0] = joints, np.linspace(0.04, 0.01, 21)
    return Hypothesis("right", modes, scores)


def candidate(joints, error=0.012):
    return Hypothesis("right", candidates=joints[None].astype("f4"), candidate_errors=np.full((1, 21), error, "f4"))


def solve(solver, region, hypothesis, last_joints=None):
    return solver.update(Proposals(region, "", 5.0), hypothesis, last_joints, 0.03)


def published(region, method, hypothesis):
    proposals = Proposals(region, method, 5.0, 5.0, (hypothesis,))
    return SkeletonTracker(Settings(method)).update([proposals], FrameTime(0, 0.0))[0]


def errors(joints):
    return np.linalg.norm(joints - TRUTH, axis=1)


@pytest.mark.parametrize(("joint", "corrected"), [(20, True), (4, False)])
def test_bones_overrule_a_stray_mode_unless_its_joint_is_in_the_better_half(region, joint, corrected):
    hypothesis = votes(TRUTH)
    hypothesis.modes[joint, :2] = TRUTH[joint] + (0.09, 0, 0.09), TRUTH[joint]
    hypothesis.scores[joint, 1] = 0.8 * hypothesis.scores[joint, 0]
    assert (errors(solve(ModeChooser(), region, hypothesis).joints)[joint] < 1e-6) == corrected


def test_a_joint_that_loses_its_votes_carries_on_at_its_speed(region):
    chooser, joints, step = ModeChooser(), None, np.array([0.004, 0, 0])
    for i in range(3):
        hypothesis = votes(TRUTH + i * step)
        hypothesis.scores[20] *= i < 2
        joints = solve(chooser, region, hypothesis, joints).joints
    np.testing.assert_allclose(joints, TRUTH + 2 * step, atol=1e-6)


def test_bone_lengths_are_the_medians_of_thirty_frames():
    bones = BoneLengths()
    for i in range(40):
        np.testing.assert_allclose(bones.lengths, bone_lengths(AVERAGE_SHAPE if i < 30 else TRUTH))
        bones.learn(TRUTH * (1 if i % 4 and i < 30 else 2))


@pytest.mark.parametrize("seed", range(4))
def test_the_fit_brings_a_displaced_hand_onto_the_depth(region, seed):
    rng = np.random.default_rng(seed)
    angles = (OPEN + rng.normal(0, 0.07, 21)).clip(LOWER_LIMITS, UPPER_LIMITS)
    start = joints_of(MESH.shape, PALM, angles) + np.array([0.005, 0, 0.009])
    skeleton = solve(FittedSolver(), region, candidate(start))
    far_reaching = solve(FittedSolver(Steps(weights=Weights(farthest_gap_metres=0.03))), region, candidate(start))
    assert errors(far_reaching.joints).mean() < 0.6 * errors(start).mean()
    assert errors(skeleton.joints).mean() < 0.85 * errors(start).mean()
    assert skeleton.support > 0.9


@pytest.mark.parametrize("place", [apply(PALM, np.array([0.1, 0.2, 0])), TRUTH[8] - (0, 0, 0.026)], ids=["far", "held"])
def test_a_point_of_something_else_does_not_pull_on_the_hand(region, place):
    evidence = gather_evidence(region.depth_mm, region.camera.intrinsics, False)
    cluttered = evidence._replace(points=np.vstack([evidence.points, np.tile(place, (50, 1))]))
    prior = Prior(TRUTH, np.full(21, 0.01))
    plain, pulled = (fit(each, prior, MESH.shape, PALM, OPEN, Weights(), 2) for each in (evidence, cluttered))
    np.testing.assert_allclose(pulled.angles, plain.angles, atol=1e-6)


def test_fingers_that_are_proposed_too_long_are_learned_shorter(region):
    knuckles = TRUTH[[0, *np.repeat([1, 5, 9, 13, 17], 4)]]
    solver, hypothesis = FittedSolver(), candidate(knuckles + 1.15 * (TRUTH - knuckles), 0.006)
    tips = [errors(solve(solver, region, hypothesis).joints)[8::4].mean() for _ in range(30)]
    assert tips[-1] < min(0.006, 0.7 * tips[0])


def test_a_hand_that_the_depth_does_not_bear_out_is_not_reported(region):
    assert published(region, "unified", candidate(TRUTH))
    assert not published(region, "unified", candidate(TRUTH + np.array([0.02, 0, -0.08]), 0.003))


def test_smoothing_removes_noise_and_passes_motion():
    rng, joints, seen = np.random.default_rng(0), TRUTH, []
    for _ in range(60):
        joints = smoothed(joints, TRUTH + rng.normal(0, 0.001, (21, 3)), np.full(21, 0.008), 1 / 30)
        seen.append(joints - TRUTH)
    assert np.std(seen) < 0.0004
    np.testing.assert_allclose(smoothed(TRUTH, TRUTH + 0.02, np.full(21, 0.008), 1 / 30), TRUTH + 0.02, atol=1e-4)


def test_proposals_that_make_no_palm_make_no_hand(region):
    assert published(region, "paper", votes(np.ones((21, 3)))) == []
