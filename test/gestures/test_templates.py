import json

import numpy as np
import pytest

from hand_tracker import HandTrackerError
from hand_tracker.anatomy.chain import AVERAGE_SHAPE, pose_chain
from hand_tracker.gestures.measures import normalized
from hand_tracker.gestures.reader import GestureReader
from hand_tracker.gestures.templates import learn, read_templates, write_templates
from hand_tracker.synthesis.signs import SIGN_FAMILIES, sign_pose
from hand_tracker.synthesis.solids import random_rotation

FLAT, FOLDED = (0, 0, 0, 0), (0, 80, 100, 55)
HORNS = pose_chain(AVERAGE_SHAPE, np.radians([25, 25, 0, 30, 30, *FLAT, *FOLDED, *FOLDED, *FLAT]))[0]


def noisy(joints, count):
    rng = np.random.default_rng(0)
    return [normalized(joints + rng.normal(0, 0.002, joints.shape), False) for _ in range(count)]


@pytest.fixture
def file(tmp_path):
    write_templates(tmp_path / "gestures.json", {"horns": learn(noisy(AVERAGE_SHAPE, 8) + noisy(HORNS, 30))})
    return tmp_path / "gestures.json"


def test_a_recorded_shape_is_known_on_the_other_hand_and_no_sign_is_taken_for_it(file):
    rng, templates = np.random.default_rng(1), read_templates(file)
    assert GestureReader(templates).read(1.15 * HORNS @ (random_rotation(rng) * (-1, 1, 1)).T, True).name == "horns"
    for number in [*SIGN_FAMILIES, None] * 5:
        joints = pose_chain(AVERAGE_SHAPE, sign_pose(rng, AVERAGE_SHAPE, number))[0]
        assert GestureReader(templates).read(joints, False).name == GestureReader().read(joints, False).name


def test_too_few_frames_or_a_changing_shape_teach_nothing():
    with pytest.raises(HandTrackerError, match="only 3 frames"):
        learn(noisy(HORNS, 3))
    with pytest.raises(HandTrackerError, match="did not keep one shape"):
        learn(noisy(HORNS, 15) + noisy(AVERAGE_SHAPE, 15))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_that_an_editor_saved_again_reads_the_same(file, encoding):
    before = read_templates(file)["horns"]
    file.write_text(json.dumps(json.loads(file.read_text()), indent=2), encoding, newline="\r\n")
    np.testing.assert_array_equal(read_templates(file)["horns"].joints_mm, before.joints_mm)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"version": 1', '"version": 2', "format version 2"),
        ("hand_tracker gestures", "other", "not a file of gestures"),
        ('"joints_mm": [', '"joints_mm": [[0, 0, 0], ', "not a file of gestures"),
        ('"tolerance_mm": ', '"tolerance_mm": NaN, "was": ', "not finite"),
        ("}}}", "", "not a file of gestures"),
        ("horns", "=1+1", "cannot name a gesture"),
    ],
)
def test_a_bad_file_is_refused(file, old, new, message):
    file.write_text(file.read_text().replace(old, new))
    with pytest.raises(HandTrackerError, match=message):
        read_templates(file)
