from dataclasses import replace

import numpy as np
import pytest

from hand_tracker import Camera, HandTrackerError

CAMERA = Camera(640, 480, 587.25, 586.75, 319.5, 239.5, (0.1, -0.19, 5e-05, 0.0, 0.0))
MATRIX = "[587.25, 0, 319.5, 0, 586.75, 239.5, 0, 0, 1]"
TEXT = f"""\
image_width: 640
image_height: 480
camera_matrix:
  data: {MATRIX}
distortion_model: plumb_bob
distortion_coefficients:
  data: [0.1, -0.19, 5e-05, 0, 0]
"""


@pytest.fixture
def load(tmp_path):
    def load(text, encoding="utf-8", **options):
        (tmp_path / "camera.yaml").write_bytes(text.encode(encoding))
        return Camera.from_yaml(tmp_path / "camera.yaml", **options)

    return load


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    ("old", "new"), [("", ""), ("\n", "\r\n"), ("640", "'640'  # pixels"), ("distortion_model: plumb_bob\n", "")]
)
def test_files_as_people_save_them(load, old, new, encoding):
    assert load(TEXT.replace(old, new), encoding) == CAMERA


@pytest.mark.parametrize("ending", ["", "distortion_coefficients:", "distortion_coefficients: {data: [0, 0, 0]}"])
def test_no_distortion(load, ending):
    assert load(TEXT.partition("distortion")[0] + ending) == replace(CAMERA, distortion=())


@pytest.mark.parametrize("distortion", [(), CAMERA.distortion, (0.5, -2.7, 0.0, 0.0, 1.6, 0.4, -2.5, 1.5)])
def test_written_files_read_back(load, distortion):
    camera = replace(CAMERA, distortion=distortion)
    assert load(camera.to_yaml()) == camera


@pytest.mark.parametrize(
    ("old", "new"), [("  data", "\tdata"), (": ", ":\u00a0"), ("image_w", "%YAML:1.0\n---\nimage_w")]
)
def test_files_as_people_type_or_paste_them(load, old, new):
    assert load(TEXT.replace(old, new)) == CAMERA


def test_a_camera_info_saved_by_ros2_topic_echo(load):
    text = f"height: 480\nwidth: 640\nd: [0.1, -0.19, 5.0e-05, 0, 0]\nk: {MATRIX}\nbinning_x: 0\n---\n"
    assert load(text * 2) == CAMERA


def test_rectified_images_take_the_projection_matrix(load):
    projection = "projection_matrix: {data: [580, 0, 320, 0, 0, 581, 240, 0, 0, 0, 1, 0]}"
    assert load(TEXT + projection, rectified=True) == Camera(640, 480, 580, 581, 320, 240)
    assert load(TEXT, rectified=True) == replace(CAMERA, distortion=())


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (TEXT, "", "it lacks 'image_width'"),
        (TEXT, "a picture", "is not a calibration file"),
        ("camera_matrix", "camera_matirx", "did you mean camera_matrix"),
        ("  data: [587", "  data: `587", r"not valid YAML \(near line 4"),
        ("587.25", "587,25", "must be nine numbers"),
        (MATRIX, "[587.25, 0, 0, 0, 586.75, 0, 319.5, 239.5, 1]", "row by row"),
        (MATRIX, str([0] * 9), "calibrate the camera"),
        ("587.25", "0.58725", "give them in pixels"),
        ("319.5", ".nan", "finite"),
        ("640", "0", "each side must be 1 to 4096"),
        ("640", ".inf", "is not a ROS calibration file"),
        (", 0, 0]", "]", "3 distortion coefficients"),
        ("plumb_bob", "equidistant", "distortion model is 'equidistant': use rectified images"),
    ],
)
def test_a_bad_file_gets_one_line_with_its_name_and_the_cause(load, old, new, message):
    with pytest.raises(HandTrackerError, match=rf"camera\.yaml.*{message}") as caught:
        load(TEXT.replace(old, new))
    assert "\n" not in str(caught.value)


def test_a_missing_file(tmp_path):
    with pytest.raises(HandTrackerError, match=r"cannot read the calibration .*No such file"):
        Camera.from_yaml(tmp_path / "camera.yaml")


def test_projection_agrees_with_the_matrix():
    point = np.array([0.1, -0.2, 0.8])
    np.testing.assert_allclose(CAMERA.project(point), (CAMERA.matrix @ point)[:2] / point[2])


def test_a_window_sees_a_point_at_the_same_place():
    point = np.array([0.1, -0.2, 0.8])
    window = CAMERA.window(range(50, 150, 2), range(300, 420, 3))
    assert (window.width, window.height) == (40, 50)
    np.testing.assert_allclose(window.project(point) * (3, 2) + (300, 50), CAMERA.project(point))
