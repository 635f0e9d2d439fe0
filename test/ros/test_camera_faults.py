from dataclasses import replace

import cv2
import numpy as np
import pytest

from hand_tracker import HandTracker
from hand_tracker.ros.camera_faults import MixedCameras, is_blind, is_repeat
from hand_tracker.settings import Settings

SHAPE = (480, 640)


def speckle(rng, share, patch_pixels=1):
    """What a covered stereo camera reads: a few false matches, at any depth."""
    shape = (SHAPE[0] // patch_pixels, SHAPE[1] // patch_pixels)
    coarse = (rng.integers(200, 4000, shape) * (rng.random(shape) < share)).astype(np.uint16)
    return cv2.resize(coarse, SHAPE[::-1], interpolation=cv2.INTER_NEAREST)


COVERED = {
    "no readings": lambda rng: np.zeros(SHAPE, np.uint16),
    "not a number": lambda rng: np.full(SHAPE, np.nan, np.float32),
    "too near": lambda rng: np.full(SHAPE, -np.inf, np.float32),
    "a mark for no reading": lambda rng: np.full(SHAPE, 32001, np.uint16),
    "the cover itself": lambda rng: rng.integers(30, 60, SHAPE, np.uint16),
    "speckle": lambda rng: speckle(rng, 0.2),
    "patches": lambda rng: speckle(rng, 0.03, 8),
}


@pytest.mark.parametrize("kind", COVERED)
def test_a_covered_camera_is_blind_and_shows_no_hand_from_the_first_frame(scene, kind):
    rng, tracker = np.random.default_rng(0), HandTracker(scene[0].camera)
    assert [tracker.update(frame.depth, frame.stamp) for frame in scene[:10]][-1]
    for index in range(10, 70):
        depth = COVERED[kind](rng)
        assert is_blind(depth, Settings())
        assert not tracker.update(depth, index / 30)


def test_a_room_and_a_simulators_open_space_are_seen(scene):
    assert not is_blind(scene[0].depth, Settings())
    assert not is_blind(np.full(SHAPE, np.inf, np.float32), Settings())


def test_a_repeat_needs_both_the_stamp_and_the_readings(scene):
    first = replace(scene[0], depth=np.where(scene[0].depth > 0, scene[0].depth / 1000, np.nan))
    assert is_repeat(replace(first, depth=first.depth.copy()), first)
    assert not is_repeat(replace(first, stamp=1.0), first)
    assert not is_repeat(replace(scene[1], stamp=scene[0].stamp), scene[0])


def passed_on(frames, publishers):
    """For each frame at 30 Hz, whether it would be tracked; and whether the last was known to be mixed."""
    watch, passed = MixedCameras(), []
    for index, frame in enumerate(frames):
        watch.add(frame, publishers, index / 30)
        passed.append(not watch.is_mixed(index / 30) and not watch.is_doubtful(index / 30))
    return passed, watch.is_mixed(index / 30)


OTHER_CAMERAS = {
    "frame_id": lambda frame: replace(frame, frame_id="other"),
    "clock": lambda frame: replace(frame, stamp=frame.stamp + 100),
    "calibration": lambda frame: replace(frame, camera=replace(frame.camera, fx=500.0)),
    "room": lambda frame: replace(frame, depth=frame.depth * 2),
    "hand alone": lambda frame: replace(frame, depth=np.where(frame.depth < 900, np.median(frame.depth), frame.depth)),
}


@pytest.mark.parametrize("period", [2, 7])
@pytest.mark.parametrize("difference", OTHER_CAMERAS)
def test_two_cameras_are_noticed_whatever_sets_them_apart(scene, difference, period):
    frames = [OTHER_CAMERAS[difference](frame) if n % period == 1 else frame for n, frame in enumerate(scene)]
    passed, is_mixed = passed_on(frames, publishers=2)
    assert is_mixed
    assert not any(passed[2 if difference == "hand alone" else 1 :])


def test_two_cameras_through_one_publisher_are_noticed_by_their_frame_ids(scene):
    assert passed_on([replace(frame, frame_id=f"camera_{n % 2}") for n, frame in enumerate(scene)], publishers=1)[1]


def test_a_waving_hand_and_early_stamps_pass_beside_an_idle_publisher(scene):
    hand = scene[0].depth * (scene[0].depth < 900)
    shifts = 80 * np.sin(np.arange(90) * 2 * np.pi * 3 / 30)
    frames = [
        replace(scene[0], depth=np.roll(hand, round(shift), axis=1), stamp=n / 30 - 0.04 * (n % 10 == 5))
        for n, shift in enumerate(shifts)
    ]
    assert all(passed_on(frames, publishers=2)[0])
