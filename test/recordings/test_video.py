from dataclasses import replace

import cv2
import numpy as np
import pytest
from recordings.samples import CAMERA, snapshot

from hand_tracker import HandTrackerError
from hand_tracker.frame import Frame
from hand_tracker.messages.overlay import draw_skeletons
from hand_tracker.recordings.video import open_video

EMPTY = Frame(0.0, np.zeros((48, 64), np.uint16), CAMERA)
POINT_HAND = np.tile([0.2, -0.1, 0.5], (21, 1))


@pytest.mark.parametrize("k1", [0.0, -0.9])
def test_joints_land_where_the_lens_puts_them(k1):
    frame = replace(EMPTY, camera=replace(CAMERA, distortion=(k1, 0.0, 0.0, 0.0) if k1 else ()))
    drawn = np.argwhere(draw_skeletons(frame, [POINT_HAND]).max(axis=2) > 128)
    x, y = np.array([0.4, -0.2]) * (1 + k1 * (0.4**2 + 0.2**2))
    np.testing.assert_allclose(drawn.mean(axis=0), (CAMERA.cy + CAMERA.fy * y, CAMERA.cx + CAMERA.fx * x), atol=1)


def test_colour_is_shown_and_left_untouched():
    bgr = np.full((48, 64, 3), (10, 20, 200), np.uint8)
    picture = draw_skeletons(replace(EMPTY, color=bgr[..., ::-1]), [POINT_HAND])
    assert picture[40, 5].tolist() == [10, 20, 200]
    assert (bgr == (10, 20, 200)).all()


def test_depth_is_shown_alike_in_either_unit():
    metres = np.resize(np.array([0.5, 2.0, np.nan, np.inf, -np.inf, 0.0], np.float32), (48, 64))
    millimetres = np.resize(np.array([500, 2000, 0, 0, 0, 0], np.uint16), (48, 64))
    picture = draw_skeletons(replace(EMPTY, depth=metres), [])
    np.testing.assert_array_equal(picture, draw_skeletons(replace(EMPTY, depth=millimetres), []))
    assert picture[0, 0].sum() > picture[0, 1].sum() > picture[0, 2:6].sum() == 0


@pytest.mark.parametrize("name", ["hand.mp4", "hand.avi"])
def test_the_video_has_every_frame_even_when_the_size_changes(tmp_path, name):
    larger = Frame(0.1, np.zeros((96, 128), np.uint16), replace(CAMERA, width=128, height=96))
    with open_video(tmp_path / name, 29.97003) as video:
        for frame in (EMPTY, larger, EMPTY):
            video.write(frame, [POINT_HAND])
    capture = cv2.VideoCapture(str(tmp_path / name))
    pictures = [capture.read()[1] for _ in range(3)]
    assert capture.get(cv2.CAP_PROP_FPS) == pytest.approx(29.97, abs=0.01)
    assert all(picture.shape == (48, 64, 3) and picture.max() > 100 for picture in pictures)


def test_an_empty_video_does_not_replace_an_old_one(tmp_path):
    path = tmp_path / "hand.mp4"
    path.write_text("old")
    with pytest.raises(HandTrackerError, match="empty or incomplete"), open_video(path, 30):
        pass
    assert snapshot(tmp_path) == {path: b"old"}
