"""The ICVL, NYU and MSRA hand sets, in the layouts that their authors distribute.

Each table gives, for one of our joints, the index of the set's joint that corresponds to it.
"""

from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np
from scipy.io import loadmat
from scipy.io.matlab import MatReadError

from hand_tracker._util.arrays import Array
from hand_tracker._util.clock import LONGEST_GAP
from hand_tracker.anatomy.joints import JOINT_COUNT
from hand_tracker.camera import Camera
from hand_tracker.errors import HandTrackerError
from hand_tracker.evaluation.sample import Label, Sample
from hand_tracker.frame import Frame
from hand_tracker.recordings.images import read_image
from hand_tracker.recordings.recording import DEFAULT_RATE_HZ

CREATIVE = Camera(320, 240, 241.42, 241.42, 160.0, 120.0)
"""ICVL's and MSRA's."""
NYU_KINECT = Camera(640, 480, 588.036865, 587.075073, 320.0, 240.0)

# The palm's centre; then root, middle and tip of each digit, thumb first.
ICVL_JOINTS = {4: 3} | {
    5 + 4 * finger + ours: 4 + 3 * finger + theirs for finger in range(4) for ours, theirs in ((0, 0), (1, 1), (3, 2))
}
# Six points on each digit: both ends of each bone, tip first. Little finger to index, the thumb, then six on the palm.
NYU_JOINTS = {
    tip - ours: 6 * digit + theirs
    for digit, tip in enumerate((20, 16, 12, 8, 4))
    for ours, theirs in ((0, 0), (1, 1), (2, 3))
}
# As ours, but with the thumb last.
MSRA_JOINTS = dict(enumerate((0, *range(17, 21), *range(1, 17))))

_MSRA_TO_METRES = np.array([0.001, -0.001, -0.001])  # its y is up, and its camera looks along -z
_MSRA_HEADER_BYTES = 24


def icvl_set(path: str | Path, rate: float = DEFAULT_RATE_HZ) -> Iterator[Sample]:
    """`path` is a label file, such as `Testing/test_seq_1.txt`, with the `Depth` folder beside it."""
    path = Path(path)
    if not path.is_file():
        raise HandTrackerError(f"{path} is not a file: give one of ICVL's label files, such as Testing/test_seq_1.txt")
    folder, stamp = None, 0.0
    for number, (name, *words) in _rows(path):
        image, pixels = path.parent / "Depth" / name, _points(path, number, words, 16)
        depth = read_image(image, cv2.IMREAD_UNCHANGED)
        if depth.dtype != np.uint16 or depth.shape != (CREATIVE.height, CREATIVE.width):
            raise HandTrackerError(f"{image} is not a 16-bit image of 320x240: use ICVL's own files")
        stamp += 1 / rate if image.parent == folder else 2 * LONGEST_GAP
        folder = image.parent
        yield _sample(Frame(stamp, depth, CREATIVE), _unprojected(pixels, CREATIVE), ICVL_JOINTS)


def nyu_set(path: str | Path, rate: float = DEFAULT_RATE_HZ) -> Iterator[Sample]:
    """The front camera of the folder `test` or `train`."""
    file = Path(path, "joint_data.mat")
    try:
        labels = loadmat(str(file), variable_names=["joint_uvd"])["joint_uvd"][0].astype(float)
        if labels.shape[1:] != (36, 3) or not len(labels):
            raise ValueError(f"joint_uvd holds {labels.shape} for a camera")
    except (KeyError, IndexError, MatReadError, OSError, ValueError) as error:
        raise HandTrackerError(
            f"cannot read joint_uvd from {file} ({error}): give NYU's test or train folder"
        ) from error
    for index, pixels in enumerate(labels):
        image = file.with_name(f"depth_1_{index + 1:07}.png")
        bgr = read_image(image, cv2.IMREAD_UNCHANGED)
        if bgr.shape != (NYU_KINECT.height, NYU_KINECT.width, 3):
            raise HandTrackerError(f"{image} is not a colour image of 640x480: use NYU's own files")
        depth = 256 * bgr[..., 1].astype(np.uint16) + bgr[..., 0]
        yield _sample(Frame(index / rate, depth, NYU_KINECT), _unprojected(pixels, NYU_KINECT), NYU_JOINTS)


def msra_set(path: str | Path, rate: float = DEFAULT_RATE_HZ) -> Iterator[Sample]:
    """Every gesture at or under `path`: the whole set, a subject such as `P0`, or a gesture such as `P0/1`."""
    files, stamp = sorted(Path(path).glob("**/joint.txt")), 0.0
    if not files:
        raise HandTrackerError(f"{path} holds no joint.txt: give MSRA's folder, or a subject or a gesture in it")
    for file in files:
        stamp += 2 * LONGEST_GAP
        for index, (number, words) in enumerate(_rows(file)[1:]):  # the first line counts the others
            points = _points(file, number, words, JOINT_COUNT) * _MSRA_TO_METRES
            stamp += 1 / rate
            yield _sample(
                Frame(stamp, _msra_depth(file.with_name(f"{index:06}_depth.bin")), CREATIVE), points, MSRA_JOINTS
            )


def _msra_depth(file: Path) -> Array:
    """The file holds the image's size, a box in it, and the box's depths as float millimetres."""
    data, depth = file.read_bytes(), np.zeros((CREATIVE.height, CREATIVE.width), np.float32)
    try:
        _, _, left, top, right, bottom = np.frombuffer(data[:_MSRA_HEADER_BYTES], "<u4").tolist()
        box = np.frombuffer(data[_MSRA_HEADER_BYTES:], "<f4").reshape(bottom - top, right - left)
        depth[top:bottom, left:right] = box / 1000
    except ValueError as error:
        raise HandTrackerError(f"{file} is damaged or is not an MSRA depth file: replace it") from error
    return depth


def _rows(file: Path) -> list[tuple[int, list[str]]]:
    """Line numbers, and the words on each line that has any."""
    lines = enumerate(file.read_text(errors="replace").splitlines(), 1)
    return [(number, line.split()) for number, line in lines if line.strip()]


def _points(file: Path, number: int, words: list[str], count: int) -> Array:
    try:
        return np.asarray_chkfinite(words, float).reshape(count, 3)
    except ValueError as error:
        raise HandTrackerError(f"line {number} of {file} does not hold {3 * count} numbers: correct it") from error


def _unprojected(pixels: Array, camera: Camera) -> Array:
    """Rows of column, row and millimetres, to metres."""
    rays = np.c_[(pixels[:, :2] - (camera.cx, camera.cy)) / (camera.fx, camera.fy), np.ones(len(pixels))]
    points: Array = rays * pixels[:, 2:] / 1000
    return points


def _sample(frame: Frame, points: Array, table: dict[int, int]) -> Sample:
    joints = np.full((JOINT_COUNT, 3), np.nan)
    joints[list(table)] = points[list(table.values())]
    return Sample(frame, (Label.from_joints(joints),))
