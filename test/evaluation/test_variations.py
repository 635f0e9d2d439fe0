import cv2
import numpy as np
import pytest

from hand_tracker import Camera, HandTrackerError
from hand_tracker.evaluation.sample import Label, Sample
from hand_tracker.evaluation.variations import varied
from hand_tracker.frame import Frame

CAMERA = Camera(64, 48, 50.0, 55.0, 29.0, 26.0, (0.1, -0.05, 0.08, -0.12, 0.01))
POINT = np.array([0.2, -0.15, 0.5])


def pixel(point, camera):
    projected = cv2.projectPoints(point[None], np.zeros(3), np.zeros(3), camera.matrix, np.array(camera.distortion))[0]
    return tuple(projected.ravel()[::-1].round().astype(int))


def dot():
    depth, color = np.zeros((48, 64), np.uint16), np.zeros((48, 64, 3), np.uint8)
    depth[pixel(POINT, CAMERA)], color[pixel(POINT, CAMERA)] = 500, (1, 2, 3)
    return Sample(Frame(0.0, depth, CAMERA, color), (Label.from_joints(np.tile(POINT, (21, 1)), "right"),))


@pytest.mark.parametrize("mirror", [False, True])
@pytest.mark.parametrize("turn", [0, 90, 180, 270])
def test_labels_stay_on_their_pixels(turn, mirror):
    ((frame, (label,)),) = varied([dot()], turn, mirror)
    place = pixel(label.joints[0], frame.camera)
    assert (frame.depth[place], *frame.color[place]) == (500, 1, 2, 3)
    assert label.side == ("left" if mirror else "right")
    np.testing.assert_allclose(label.near, label.joints[0])


def test_turns_are_clockwise_and_colour_can_be_dropped():
    ((frame, _),) = varied([dot()], 90, color=False)
    np.testing.assert_array_equal(frame.depth, cv2.rotate(dot().frame.depth, cv2.ROTATE_90_CLOCKWISE))
    assert frame.color is None


def test_empty_and_unlabelled_frames_stay_so():
    samples = [dot()._replace(labels=labels) for labels in (None, ())]
    assert [sample.labels for sample in varied(samples, 180)] == [None, ()]


def test_other_angles():
    with pytest.raises(HandTrackerError, match="by 45 degrees: give 0, 90"):
        next(varied([dot()], 45))
