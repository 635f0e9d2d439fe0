import numpy as np
import pytest

from hand_tracker._util.geometry import apply, rigid
from hand_tracker.anatomy.chain import AVERAGE_SHAPE, LOWER_LIMITS, UPPER_LIMITS
from hand_tracker.anatomy.joints import bone_lengths
from hand_tracker.anatomy.posture import joints_of
from hand_tracker.pose.proposals import Proposals
from hand_tracker.segmentation.crop import crop_at
from hand_tracker.segmentation.frame import DepthFrame
from hand_tracker.segmentation.region import Region
from hand_tracker.settings import Settings
from hand_tracker.synthesis.mesh import UNSEEN_MESHES, pose_mesh, random_hand
from hand_tracker.synthesis.raster import rasterize
from hand_tracker.synthesis.sequence import KINECT
from hand_tracker.synthesis.views import turned
from hand_tracker.tracking.fit.smoothing import steadied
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
    return Region(1, 0, crop.depth_mm, crop.camera, np.array(crop.center))


def votes(region, joints, side="right", evidence=5.0, confidence=1.0):
    modes, scores = np.zeros((21, 5, 3), np.float32), np.zeros((21, 5), np.float32)
    modes[:, 0], scores[:, 0] = joints, np.linspace(0.04, 0.01, 21)
    return Proposals(region, side, confidence, evidence, modes, scores)


def candidate(region, joints, error=0.012):
    no_votes = np.zeros((21, 5, 3), np.float32), np.zeros((21, 5), np.float32)
    return Proposals(region, "right", 1.0, 5.0, *no_votes, joints[None].astype("f4"), np.full((1, 21), error, "f4"))


def errors(joints):
    return np.linalg.norm(joints - TRUTH, axis=1)


@pytest.mark.parametrize(("joint", "corrected"), [(20, True), (4, False)])
def test_bones_overrule_a_stray_mode_unless_its_joint_is_in_the_better_half(region, joint, corrected):
    proposals = votes(region, TRUTH)
    proposals.modes[joint, :2] = TRUTH[joint] + (0.09, 0, 0.09), TRUTH[joint]
    proposals.scores[joint, 1] = 0.8 * proposals.scores[joint, 0]
    assert (errors(ModeChooser().update(proposals, 0.03).joints)[joint] < 1e-6) == corrected


def test_a_joint_that_loses_its_votes_carries_on_at_its_speed(region):
    chooser, step = ModeChooser(), np.array([0.004, 0, 0])
    for i in range(3):
        proposals = votes(region, TRUTH + i * step)
        proposals.scores[20] *= i < 2
        joints = chooser.update(proposals, 0.03).joints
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
    skeleton = FittedSolver().update(candidate(region, start), 0.03)
    assert errors(skeleton.joints).mean() < 0.6 * errors(start).mean()
    assert skeleton.support > 0.9


@pytest.mark.parametrize("restarts", [True, False])
def test_a_straight_finger_that_was_taken_for_bent_is_restarted(region, restarts):
    angles = OPEN.copy()
    angles[6:9] = np.radians([75, 95, 55])
    proposals = candidate(region, joints_of(MESH.shape, PALM, angles), 0.02)
    assert (errors(FittedSolver(Steps(restarts=restarts)).update(proposals, 0.03).joints)[8] < 0.02) == restarts


def test_fingers_that_are_proposed_too_long_are_learned_shorter(region):
    knuckles = TRUTH[[0, *np.repeat([1, 5, 9, 13, 17], 4)]]
    solver, proposals = FittedSolver(), candidate(region, knuckles + 1.15 * (TRUTH - knuckles), 0.006)
    tips = [errors(solver.update(proposals, 0.03).joints)[8::4].mean() for _ in range(30)]
    assert tips[-1] < min(0.006, 0.7 * tips[0])


def test_a_hand_that_the_depth_does_not_bear_out_is_not_reported(region):
    assert SkeletonTracker(Settings()).update([candidate(region, TRUTH)], 0.0)
    assert not SkeletonTracker(Settings()).update([candidate(region, TRUTH + np.array([0.02, 0, -0.08]), 0.003)], 0.0)


def test_smoothing_removes_noise_and_passes_motion():
    rng, joints, seen = np.random.default_rng(0), TRUTH, []
    for _ in range(60):
        joints = steadied(joints, TRUTH + rng.normal(0, 0.001, (21, 3)), np.full(21, 0.008), 1 / 30)
        seen.append(joints - TRUTH)
    assert np.std(seen) < 0.0004
    np.testing.assert_allclose(steadied(TRUTH, TRUTH + 0.02, np.full(21, 0.008), 1 / 30), TRUTH + 0.02, atol=1e-4)


def test_the_side_holds_through_a_doubtful_frame_and_yields_to_many(region):
    tracker, sides = SkeletonTracker(Settings(method="paper")), []
    for i, evidence in enumerate([5] * 10 + [-5] + [5] * 5 + [-5] * 40):
        both = [votes(region, TRUTH, "right", evidence), votes(region, TRUTH, "left", -evidence)]
        sides += [hand.side for hand in tracker.update(both, i / 30)]
    assert sides[:20] == ["right"] * 20
    assert sides[-1] == "left"


def test_a_hand_is_taken_up_above_min_confidence_and_let_go_well_below(region):
    tracker = SkeletonTracker(Settings(method="paper"))
    confidences = (0.4, 0.9, 0.3, 0.1, 0.1, 0.4)
    reported = [len(tracker.update([votes(region, TRUTH, confidence=c)], i / 2)) for i, c in enumerate(confidences)]
    assert reported == [0, 1, 1, 0, 0, 0]


def test_proposals_that_make_no_palm_make_no_hand(region):
    assert SkeletonTracker(Settings(method="paper")).update([votes(region, np.ones((21, 3)))], 0.0) == []
