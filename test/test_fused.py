"""`method: fused` on generated frames, with MediaPipe's real network."""

from dataclasses import replace
from functools import cache
from itertools import islice

import cv2
import numpy as np
import pytest

from hand_tracker import Camera, ColorView, HandTracker
from hand_tracker._util.clock import FrameTime
from hand_tracker._util.geometry import apply, euler_zyx, rigid
from hand_tracker.pose.estimator import PoseEstimator
from hand_tracker.pose.proposals import Landmarks
from hand_tracker.pose.unified import model
from hand_tracker.segmentation.color_crop import color_crop
from hand_tracker.segmentation.segmenter import Segmenter
from hand_tracker.settings import Settings
from hand_tracker.synthesis.sensor import Sensor, sense
from hand_tracker.synthesis.sequence import KINECT, generate_sequence
from hand_tracker.tracking.color import ColorGuide

pytestmark = pytest.mark.usefixtures("landmark_model")

EXAMINE = model.Examiner.examine
POOR_STEREO = Sensor(blur=0.06, gap_fill_pixels=14, smear=8, dilation_pixels=3)


@cache
def frames(side="right"):
    return list(islice(generate_sequence(60, seed=1, side=side), 0, 60, 3))


@cache
def blobs():
    return [sense(frame.depth_mm.astype("f4") / 1000, POOR_STEREO, 0) for frame in frames()]


def track(colors, depths=None, method="fused", side="right"):
    """Returns each frame's hands."""
    tracker = HandTracker(KINECT, method=method)
    depths = depths or [frame.depth_mm for frame in frames(side)]
    return [tracker.update(depth, n / 30, color) for n, (depth, color) in enumerate(zip(depths, colors, strict=True))]


def true_colors(side="right"):
    return [frame.color for frame in frames(side)]


def error_mm(tracked):
    pairs = zip(tracked, frames(), strict=True)
    return 1000 * np.mean([np.linalg.norm(hands[0].joints - f.joints, axis=1).mean() for hands, f in pairs if hands])


@cache
def from_depth_alone():
    return track(true_colors(), method="unified")


def landmarks_of(frame, color):
    settings, time = Settings("fused"), FrameTime(0, 0.0)
    regions = Segmenter(settings).update(frame.depth_mm, KINECT, time, color)
    return PoseEstimator(settings).update(regions, time)[0].landmarks


def pixel_error(landmarks, frame, camera=KINECT, to_color=None):
    found, true = (apply(np.eye(4) if to_color is None else to_color, each.joints) for each in (landmarks, frame))
    return np.median(np.linalg.norm(camera.project(found) - camera.project(true), axis=1))


@pytest.mark.parametrize("side", ["right", "left"])
def test_the_network_finds_the_joints_and_the_side(side):
    frame = frames(side)[0]
    landmarks = landmarks_of(frame, frame.color)
    assert (landmarks.side, landmarks.hand_log_odds > 3) == (side, True)
    assert pixel_error(landmarks, frame) < 5


def test_the_last_landmarks_frame_the_next_look_where_the_depth_goes_wrong(monkeypatch):
    frame, settings = frames()[0], Settings("fused")
    regions = Segmenter(settings).update(frame.depth_mm, KINECT, FrameTime(0, 0.0), frame.color)[:1]
    estimator = PoseEstimator(settings)
    (first,) = estimator.update(regions, FrameTime(0, 0.0))
    astray = replace(first.hypotheses[0], candidates=first.hypotheses[0].candidates + np.float32([0.12, 0, 0]))
    proposals = replace(first, region=regions[0], hypotheses=(astray,))
    monkeypatch.setattr(model.UnifiedModel, "propose", lambda *_: [proposals])
    assert pixel_error(estimator.update(regions, FrameTime(0, 0.03))[0].landmarks, frame) < 5


def test_a_turned_and_distorted_colour_camera_gives_the_same_rays():
    frame = frames()[0]
    camera = Camera(1280, 960, 1100.0, 1080.0, 600.0, 500.0, (-0.3, 0.1, 0, 0, 0))
    turn = euler_zyx(1.0, 0.25, 0.1)
    grid = np.mgrid[:960, :1280][::-1].reshape(2, -1).T.astype("f4")
    sources = cv2.undistortPoints(grid, camera.matrix, np.array(camera.distortion), R=turn.T, P=KINECT.matrix)
    rgb = cv2.remap(frame.color, sources.reshape(960, 1280, 2), None, cv2.INTER_LINEAR)
    assert pixel_error(landmarks_of(frame, ColorView(rgb, camera, rigid(turn, np.zeros(3)))), frame) < 5


def test_rays_start_at_a_colour_camera_beside_the_depths():
    frame = frames()[0]
    to_color = rigid(np.eye(3), np.array([0.05, 0, 0]))
    rgb = np.roll(frame.color, round(0.05 / frame.joints[:, 2].mean() * KINECT.fx), axis=1)
    landmarks = landmarks_of(frame, ColorView(rgb, KINECT, to_color))
    np.testing.assert_allclose(landmarks.viewpoint, (-0.05, 0, 0))
    assert pixel_error(landmarks, frame, KINECT, to_color) < 5


@pytest.mark.parametrize("center", [(0, 0, -1.0), (0, 0, 0.1), (5.0, 0, 1), (0, -0.7, 1)])
def test_a_region_that_the_colour_camera_cannot_see_gets_no_crop(center):
    assert color_crop(ColorView(frames()[0].color, KINECT), np.array(center)) is None


def test_colour_finds_the_fingers_in_a_blob():
    assert error_mm(track(true_colors(), blobs())) < 0.9 * error_mm(track(true_colors(), blobs(), "unified"))


@pytest.mark.parametrize(
    "spoil", [lambda _: None, np.zeros_like, lambda rgb: rgb[::-1] // 30], ids=["none", "black", "dim"]
)
def test_without_usable_colour_the_hands_are_unified_s(spoil):
    for (hand,), (expected,) in zip(track(map(spoil, true_colors())), from_depth_alone(), strict=True):
        np.testing.assert_allclose(hand.joints, expected.joints, atol=1e-6)


@pytest.mark.parametrize(
    "spoiled",
    [
        true_colors,
        lambda: true_colors()[:1] + true_colors()[:-1],
        lambda: [np.roll(rgb, (6, 9), (0, 1)) for rgb in true_colors()],
        lambda: [cv2.GaussianBlur(rgb, (0, 0), 5) for rgb in true_colors()],
        lambda: [rgb[..., ::-1] for rgb in true_colors()],
    ],
    ids=["good", "late", "shifted", "blurred", "blue"],
)
def test_colour_does_not_spoil_good_depth(spoiled):
    assert error_mm(track(spoiled())) < error_mm(from_depth_alone()) + 1


def test_the_colour_s_pull_fades_out_and_in():
    joints, errors = frames()[0].joints, np.full(21, 0.02)
    moved = joints + np.outer(np.arange(21) == 8, (0.03, 0, 0))
    landmarks, guide = Landmarks(moved, np.zeros(3), 9.0, 0.0), ColorGuide()
    guide.update(landmarks, joints, errors, np.inf)
    pulls = [guide.update(each, joints, errors, 1 / 30) for each in [landmarks] + [None] * 15 + [landmarks] * 15]
    weights = np.array([pull.weight for pull in pulls]) / pulls[0].weight
    assert abs(np.diff(weights)).max() < 0.4
    assert (weights[15], weights[-1]) == pytest.approx((0, 1), abs=0.01)
    assert pulls[1].joints[8, 0] - joints[8, 0] == pytest.approx(0.03 * weights[1], rel=0.05)


@pytest.mark.parametrize(("shift_m", "kept_share"), [(0.002, 1), (0.05, 0)])
def test_a_large_shift_of_all_landmarks_is_put_down_to_the_colour(shift_m, kept_share):
    joints = frames()[0].joints
    landmarks = Landmarks(np.add(joints, (shift_m, 0, 0)), np.zeros(3), 9.0, 0.0)
    pull = ColorGuide().update(landmarks, joints, np.full(21, 0.01), np.inf)
    assert (pull.joints - joints)[:, 0] / shift_m == pytest.approx(kept_share, abs=0.1)


def test_a_photograph_is_no_hand():
    frame = frames()[0]
    u, v = KINECT.project(frame.joints.mean(axis=0)).astype(int)
    card = np.zeros_like(frame.depth_mm)
    card[v - 80 : v + 80, u - 60 : u + 60] = 1000 * frame.joints[:, 2].mean()
    assert not any(track([frame.color] * 20, [card] * 20))


def with_verdicts(monkeypatch, **log_odds):
    """Makes the depth's verdict on the hand say this."""

    def changed(*arguments):
        verdict = EXAMINE(*arguments)
        return verdict._replace(**log_odds) if verdict.hand_log_odds > 2 else verdict._replace(hand_log_odds=-9)

    monkeypatch.setattr(model.Examiner, "examine", changed)


def test_colour_settles_a_doubt_about_a_hand_but_does_not_overrule_a_no(monkeypatch):
    with_verdicts(monkeypatch, hand_log_odds=1.0)
    assert not any(track(true_colors(), method="unified"))
    assert track(true_colors())[-1]
    with_verdicts(monkeypatch, hand_log_odds=-0.2)
    assert not any(track(true_colors()))


def test_colour_corrects_the_side(monkeypatch):
    with_verdicts(monkeypatch, right_log_odds=-2.1)
    assert track(true_colors(), method="unified")[-1][0].side == "left"
    frame = frames()[8]
    (hand,) = track([frame.color] * 20, [frame.depth_mm] * 20)[-1]
    assert hand.side == "right"
    assert np.linalg.norm(hand.joints - frame.joints, axis=1).mean() < 0.012


def test_the_side_that_colour_sees_is_read_in_the_depth_too(monkeypatch):
    with_verdicts(monkeypatch, right_log_odds=-9.0)
    frame, settings, time = frames()[8], Settings("fused"), FrameTime(0, 0.0)
    regions = Segmenter(settings).update(frame.depth_mm, KINECT, time, frame.color)
    assert [each.side for each in PoseEstimator(settings).update(regions, time)[0].hypotheses] == ["left", "right"]


def test_no_colour_goes_on_to_tracking():
    frame, settings, time = frames()[0], Settings("fused"), FrameTime(0, 0.0)
    region, *_ = Segmenter(settings).update(frame.depth_mm, KINECT, time, frame.color)
    assert region.color.rgb.nbytes < 0.35 * frame.color.nbytes
    (proposals,) = PoseEstimator(settings).update([region], time)
    assert proposals.region.color is None
    assert Segmenter(Settings()).update(frame.depth_mm, KINECT, time, frame.color)[0].color is None
