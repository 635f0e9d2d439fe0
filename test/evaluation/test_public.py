import cv2
import numpy as np
import pytest
from evaluation.hands import FLAT
from scipy.io import savemat

from hand_tracker import HandTrackerError
from hand_tracker._util.clock import LONGEST_GAP
from hand_tracker.anatomy.joints import DIGITS, JOINT_NAMES
from hand_tracker.evaluation.public import icvl_set, msra_set, nyu_set

# Each set's order, in our names; None where we have no such joint.
FINGERS = DIGITS[1:]
ICVL = [None, None, None, "thumb_tip", *(f"{finger}_{joint}" for finger in FINGERS for joint in ("mcp", "pip", "tip"))]
NYU = [
    *(joint and f"{finger}_{joint}" for finger in FINGERS[::-1] for joint in ("tip", "dip", None, "pip", None, None)),
    *("thumb_tip", "thumb_ip", None, "thumb_mcp", *[None] * 8),
]
MSRA = ["wrist", *JOINT_NAMES[5:], *JOINT_NAMES[1:5]]


def points_mm(names):
    return 1000 * np.array([FLAT[JOINT_NAMES.index(name)] if name else (1, 1, 1) for name in names])


def pixels(names, focal, center):
    points = points_mm(names)
    return np.c_[points[:, :2] / points[:, 2:] * focal + center, points[:, 2]]


def words(numbers):
    return " ".join(map(str, numbers.ravel()))


def assert_labels(sample, names):
    expected = np.where([[name in names] for name in JOINT_NAMES], FLAT, np.nan)
    np.testing.assert_allclose(sample.labels[0].joints, expected, atol=1e-5)


@pytest.fixture
def icvl(tmp_path):
    names = ("a/0.png", "a/1.png", "b/0.png")
    for name in names:
        (tmp_path / "Depth" / name).parent.mkdir(parents=True, exist_ok=True)
        cv2.imwrite(str(tmp_path / "Depth" / name), np.full((240, 320), 400, np.uint16))
    line = words(pixels(ICVL, 241.42, (160, 120)))
    (tmp_path / "labels.txt").write_text("".join(f"{name} {line} \r\n\r\n" for name in names))
    return tmp_path / "labels.txt"


@pytest.fixture
def nyu(tmp_path):
    cv2.imwrite(str(tmp_path / "depth_1_0000001.png"), np.full((480, 640, 3), (10, 3, 0), np.uint8))
    labels = np.zeros((3, 1, 36, 3))
    labels[0, 0] = pixels(NYU, (588.04, 587.08), (320, 240))
    savemat(tmp_path / "joint_data.mat", {"joint_uvd": labels})
    return tmp_path


@pytest.fixture
def msra(tmp_path):
    for gesture in (tmp_path / "P0/1", tmp_path / "P0/Y"):
        gesture.mkdir(parents=True)
        (gesture / "joint.txt").write_text(f"1\n{words(points_mm(MSRA) * (1, -1, -1))}\n")
        header, box = np.array([320, 240, 10, 20, 13, 22], "<u4"), np.arange(300, 306, dtype="<f4")
        (gesture / "000000_depth.bin").write_bytes(header.tobytes() + box.tobytes())
    return tmp_path


def test_icvl(icvl):
    samples = list(icvl_set(icvl))
    assert_labels(samples[0], ICVL)
    assert samples[0].frame.depth[0, 0] == 400
    assert list(np.diff([sample.frame.stamp for sample in samples]) > LONGEST_GAP) == [False, True]


def test_nyu(nyu):
    (sample,) = nyu_set(nyu)
    assert_labels(sample, NYU)
    assert (sample.frame.depth.dtype, sample.frame.depth[0, 0]) == (np.uint16, 778)


def test_msra(msra):
    first, second = msra_set(msra)
    assert_labels(first, MSRA)
    assert (first.frame.depth[21, 10], np.count_nonzero(first.frame.depth)) == pytest.approx((0.303, 6))
    assert second.frame.stamp - first.frame.stamp > LONGEST_GAP


@pytest.mark.parametrize(
    ("read", "message"),
    [(icvl_set, "ICVL's label files"), (nyu_set, "NYU's test or train"), (msra_set, "MSRA's folder")],
)
def test_the_wrong_folder(tmp_path, read, message):
    with pytest.raises(HandTrackerError, match=message):
        next(read(tmp_path))


@pytest.mark.parametrize(
    ("layout", "read", "file", "message"),
    [
        ("icvl", icvl_set, "labels.txt", "line 1 of .* 48 numbers"),
        ("nyu", nyu_set, "joint_data.mat", "cannot read joint_uvd"),
        ("msra", msra_set, "P0/1/000000_depth.bin", "is damaged"),
    ],
)
def test_cut_off_files(request, tmp_path, layout, read, file, message):
    path = request.getfixturevalue(layout)
    (tmp_path / file).write_bytes((tmp_path / file).read_bytes()[:30])
    with pytest.raises(HandTrackerError, match=message):
        next(read(path))
