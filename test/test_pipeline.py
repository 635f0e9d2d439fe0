from dataclasses import replace
from functools import cache

import cv2
import numpy as np
import pytest

from hand_tracker import Camera, ColorView, HandTracker, HandTrackerError
from hand_tracker._util.geometry import apply, euler_zyx, inverse, rigid
from hand_tracker.anatomy.chain import LOWER_LIMITS, UPPER_LIMITS
from hand_tracker.anatomy.palm import palm_frame
from hand_tracker.segmentation.verifier import Verifier
from hand_tracker.settings import METHODS
from hand_tracker.synthesis.sequence import KINECT, generate_sequence


@cache
def frames(side="right"):
    return list(generate_sequence(10, seed=1, side=side))


def track(depths, camera=KINECT, **settings):
    tracker = HandTracker(camera, **settings)
    return [tracker.update(depth, i / 30) for i, depth in enumerate(depths)]


def depths(side="right"):
    return [frame.depth_mm for frame in frames(side)]


def error(hand, truth):
    return np.linalg.norm(hand.joints - truth, axis=1).mean()


@pytest.mark.parametrize("side", ["right", "left"])
@pytest.mark.parametrize(("method", "most"), [("unified", 0.008), ("paper", 0.015), ("ghand", 0.02)])
def test_one_hand_is_tracked_under_one_id(method, most, side):
    hands = [hand for (hand,) in track(depths(side), method=method)]
    assert {(hand.id, hand.side) for hand in hands} == {(1, side)}
    assert np.mean([error(hand, frame.joints) for hand, frame in zip(hands, frames(side), strict=True)]) < most
    last = hands[-1]
    np.testing.assert_allclose(last.palm_to_camera, palm_frame(last.joints, side == "left"), atol=1e-9)
    assert last.joint_visible.mean() > (0.5 if method == "ghand" else 0.6)
    if method == "paper":
        assert last.joint_angles.shape == (0,)
    else:
        assert ((last.joint_angles >= LOWER_LIMITS) & (last.joint_angles <= UPPER_LIMITS)).all()


@pytest.mark.usefixtures("landmark_model")
@pytest.mark.parametrize("method", METHODS)
def test_float_metres_with_any_kind_of_missing_reading_give_the_same_hand(method):
    holes = np.random.default_rng(0).random(depths()[0].shape) < 0.002
    whole = np.where(holes, 0, depths()[0]).astype(np.uint16)
    metres = np.asfortranarray(whole / np.float32(1000))
    metres[holes] = np.resize([np.nan, np.inf, -np.inf, -1, 0], holes.sum())
    np.testing.assert_array_equal(*(track([depth], method=method)[0][0].joints for depth in (whole, metres)))


@pytest.mark.usefixtures("landmark_model")
@pytest.mark.parametrize("method", METHODS)
def test_frames_without_a_hand_give_none(method):
    rng, shape = np.random.default_rng(0), depths()[0].shape
    room = np.where(depths()[0] < 1400, depths()[0].max(), depths()[0])
    empty = [np.zeros(shape, "u2"), np.full(shape, 600, "u2"), np.full(shape, np.nan), room]
    assert track([*empty, *rng.integers(0, 2000, (3, *shape), "u2")], method=method) == [[]] * 7


@pytest.mark.usefixtures("landmark_model")
@pytest.mark.parametrize("method", METHODS)
def test_a_hand_keeps_its_id_through_a_blink_but_not_through_an_absence(method):
    nothing, hand = [np.zeros_like(depths()[0])], depths()[:1]
    ids = [
        [found.id for found in hands] for hands in track(hand + nothing * 2 + hand + nothing * 28 + hand, method=method)
    ]
    assert ids == [[1], [], [], [1], *[[]] * 28, [2]]


def test_events_start_and_a_reset_ends_them():
    tracker, events = HandTracker(KINECT), []
    for index in range(6):
        (hand,) = tracker.update(depths()[0], index / 30)
        events += tracker.events
    assert events
    assert {(event.hand_id, event.started) for event in events} == {(hand.id, True)}
    tracker.reset()
    assert tracker.update(depths()[0], 6 / 30)[0].id != hand.id
    assert {(event.name, event.started, event.lost) for event in tracker.events} == {
        (e.name, False, True) for e in events
    }


def test_depth_in_other_units_is_reported_once_and_can_be_declared(caplog):
    millimetres = depths()[0].astype(np.float32)
    assert track([millimetres] * 2) == [[], []]
    (warning,) = (message for message in caplog.messages if "units" in message)
    assert "set depth_unit to 0.001" in warning
    np.testing.assert_array_equal(track([millimetres], depth_unit=0.001)[0][0].joints, track(depths()[:1])[0][0].joints)


def test_a_misspelled_setting_names_the_nearest():
    with pytest.raises(HandTrackerError, match="did you mean max_hands"):
        HandTracker(KINECT, maxhands=1)


def test_intrinsics_that_are_not_in_pixels_are_refused():
    with pytest.raises(HandTrackerError, match="give them in pixels"):
        track(depths()[:1], Camera(640, 480, 0.82, 1.09, 0.5, 0.5))


def test_a_step_back_in_time_starts_afresh():
    tracker = HandTracker(KINECT)
    (first,), *_ = (tracker.update(frame.depth_mm, frame.stamp) for frame in frames()[:4])
    (again,) = tracker.update(frames()[0].depth_mm, 0.0)
    np.testing.assert_array_equal(again.joints, first.joints)
    assert again.id != first.id


def two_hands():
    left, right = np.roll(depths("left")[0], 130, axis=1), np.roll(depths()[0], -130, axis=1)
    return np.where(np.arange(640) < 320, right, left)


@pytest.mark.parametrize(
    ("settings", "sides"),
    [
        ({}, ["left", "right"]),
        ({"max_x": 0}, ["right"]),
        ({"min_x": 0}, ["left"]),
        ({"min_y": 0.2}, []),
        ({"max_distance": 0.4}, []),
    ],
)
def test_the_workspace_decides_which_of_two_hands_count(settings, sides):
    assert sorted(hand.side for hand in track([two_hands()] * 2, **settings)[-1]) == sides


def test_max_hands_keeps_to_the_hand_that_it_has():
    assert [[hand.id for hand in hands] for hands in track([two_hands()] * 5, max_hands=1)] == [[1]] * 5


@pytest.mark.parametrize("side", ["left", "right"])
def test_skin_in_a_colour_camera_beside_the_depths_chooses_between_two_hands(side, monkeypatch):
    look = Verifier.look
    monkeypatch.setattr(Verifier, "look", lambda *arguments: (look(*arguments)[0], 3.0))  # Both look equally good.
    # From 0.4 m to the right, both hands are in the left half: only the true pose puts this edge between them.
    camera = Camera(320, 240, 100.0, 100.0, 159.5, 119.5)
    is_skin = (np.arange(320) < 100) == (side == "right")
    rgb = np.tile(np.where(is_skin[:, None], (200, 140, 120), (20, 60, 200)).astype(np.uint8), (240, 1, 1))
    right = np.roll(depths()[0], -130, axis=1)[:, :320]
    view = ColorView(rgb, camera, rigid(np.eye(3), np.array([-0.4, 0, 0])))
    (hand,) = HandTracker(KINECT, method="paper").update(np.hstack([right, right[:, ::-1]]), 0.0, view)
    assert hand.side == side


def test_colour_never_vetoes_a_hand():
    frame = frames()[0]
    colors = (None, frame.color, np.zeros_like(frame.color), frame.color[..., ::-1])
    joints = [HandTracker(KINECT).update(frame.depth_mm, 0.0, color)[0].joints for color in colors]
    np.testing.assert_array_equal(joints, joints[:1] * 4)


def test_a_distorted_image_gives_the_same_metres():
    camera, shifted = replace(KINECT, distortion=(-0.25, 0.05, 0, 0, 0)), replace(KINECT, cx=KINECT.cx - 150)
    grid = np.mgrid[:480, :640][::-1].reshape(2, -1).T.astype(np.float32)
    (frame,) = generate_sequence(1, seed=1)
    straight = np.roll(frame.depth_mm, -150, axis=1)
    rays = cv2.undistortPoints(grid[:, None], camera.matrix, np.array(camera.distortion), P=camera.matrix)
    bent = cv2.remap(straight, rays.reshape(480, 640, 2), None, cv2.INTER_NEAREST)
    assert error(track([straight], shifted)[0][0], frame.joints) < 0.01
    assert error(track([bent], camera)[0][0], track([straight])[0][0].joints) < 0.005


def test_a_moving_camera_is_not_taken_for_a_moving_hand():
    frame, speeds = frames()[0], {}
    for told in (True, False):
        tracker = HandTracker(KINECT)
        for i in range(8):  # rolling the image about its middle is turning the camera about its axis
            turn = cv2.getRotationMatrix2D((KINECT.cx, KINECT.cy), 3 * i, 1)
            depth = cv2.warpAffine(frame.depth_mm, turn, (640, 480), flags=cv2.INTER_NEAREST)
            pose = rigid(euler_zyx(np.radians(3 * i), 0.0, 0.0), np.zeros(3))
            (hand,) = tracker.update(depth, i / 30, camera_to_world=pose if told else None)
        assert error(hand, apply(inverse(pose), frame.joints)) < 0.008
        speeds[told] = abs(hand.angular_velocity[2])
    assert speeds[True] < 0.4
    assert speeds[False] == pytest.approx(np.radians(90), abs=0.5)


@pytest.mark.usefixtures("landmark_model")
@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("size", [(1, 1), (3, 200), (64, 48)])
def test_odd_cameras_and_random_depth_never_give_nan(method, size):
    rng = np.random.default_rng(0)
    for focal in (20.0, 60.0, 5000.0):
        noise = [(rng.normal(z, 8, size[::-1]) * (rng.random(size[::-1]) < 0.8)).astype("u2") for z in (170, 500, 1400)]
        for hands in track(
            noise, Camera(*size, focal, focal, size[0] / 2, size[1] / 2), method=method, min_confidence=0
        ):
            assert all(np.isfinite(hand.joints).all() and np.isfinite(hand.palm_to_camera).all() for hand in hands)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"depth": np.zeros((240, 320), "u2")}, "calibration is for 640x480"),
        ({"depth": np.zeros((480, 640), "u1")}, "give uint16 millimetres or float metres"),
        ({"stamp": float("nan")}, "time in seconds"),
        ({"color": np.zeros((480, 640), "u1")}, "give uint8 RGB of 640x480"),
        ({"camera_to_world": np.eye(3)}, "not a rigid transform"),
        ({"camera_to_world": 2 * np.eye(4)}, "not a rigid transform"),
    ],
)
def test_bad_input_names_the_fix(arguments, message):
    with pytest.raises(HandTrackerError, match=message):
        HandTracker(KINECT).update(**{"depth": np.zeros((480, 640), "u2"), "stamp": 0.0} | arguments)
