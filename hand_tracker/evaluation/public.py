"""The ICVL, NYU and MSRA hand sets, in the layouts that their authors distribute.

Each table of joints gives, for the name of one of our joints, the index of the set's corresponding joint.
"""

from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np
from scipy.io import loadmat
from scipy.io.matlab import MatReadError

from hand_tracker._util.arrays import Array
from hand_tracker._util.clock import LONGEST_GAP
from hand_tracker.anatomy.joints import INDEX_MCP, JOINT_COUNT, JOINT_NAMES, THUMB_CMC
from hand_tracker.camera import Camera
from hand_tracker.errors import HandTrackerError
from hand_tracker.evaluation.sample import Label, Sample
from hand_tracker.frame import Frame
from hand_tracker.recordings.images import read_image
from hand_tracker.recordings.recording import DEFAULT_RATE_HZ

CREATIVE = Camera(320, 240, 241.42, 241.42, 160.0, 120.0)
"""The camera of ICVL and MSRA."""
NYU_KINECT = Camera(640, 480, 588.036865, 587.075073, 320.0, 240.0)

# ICVL has the palm's centre, and then the root, middle and tip of each digit, thumb first.
ICVL_JOINTS = {
    "thumb_tip": 3,
    "index_mcp": 4,
    "index_pip": 5,
    "index_tip": 6,
    "middle_mcp": 7,
    "middle_pip": 8,
    "middle_tip": 9,
    "ring_mcp": 10,
    "ring_pip": 11,
    "ring_tip": 12,
    "little_mcp": 13,
    "little_pip": 14,
    "little_tip": 15,
}
_ICVL_POINT_COUNT = 16

# NYU has six points on each digit: both ends of each bone, tip first. The last six are on the palm.
NYU_JOINTS = {
    "little_tip": 0,
    "little_dip": 1,
    "little_pip": 3,
    "ring_tip": 6,
    "ring_dip": 7,
    "ring_pip": 9,
    "middle_tip": 12,
    "middle_dip": 13,
    "middle_pip": 15,
    "index_tip": 18,
    "index_dip": 19,
    "index_pip": 21,
    "thumb_tip": 24,
    "thumb_ip": 25,
    "thumb_mcp": 27,
}
_NYU_POINT_COUNT = 36

# MSRA has our joints in our order, but with the thumb last.
_THUMB_NAMES = JOINT_NAMES[THUMB_CMC:INDEX_MCP]
_FINGER_NAMES = JOINT_NAMES[INDEX_MCP:]
MSRA_JOINTS = {name: index for index, name in enumerate(("wrist", *_FINGER_NAMES, *_THUMB_NAMES))}
_MSRA_TO_METRES = np.array([0.001, -0.001, -0.001])  # Its y is up, and its camera looks along -z.
_MSRA_HEADER_BYTES = 24  # Six 32-bit numbers.

_RESTART_GAP_SECONDS = 2 * LONGEST_GAP  # Between two sequences, so that the tracker starts afresh.


def icvl_set(path: str | Path, rate: float = DEFAULT_RATE_HZ) -> Iterator[Sample]:
    """Reads one of ICVL's label files, such as `Testing/test_seq_1.txt`, and the `Depth` folder beside it."""
    path = Path(path)
    if not path.is_file():
        raise HandTrackerError(f"{path} is not a file: give one of ICVL's label files, such as Testing/test_seq_1.txt")
    previous_folder = None
    stamp = 0.0
    for number, words in _rows(path):
        image = path.parent / "Depth" / words[0]
        pixels = _points(path, number, words[1:], _ICVL_POINT_COUNT)
        depth = read_image(image, cv2.IMREAD_UNCHANGED)
        if depth.dtype != np.uint16 or depth.shape != (CREATIVE.height, CREATIVE.width):
            raise HandTrackerError(f"{image} is not a 16-bit image of 320x240: use ICVL's own files")
        stamp += 1 / rate if image.parent == previous_folder else _RESTART_GAP_SECONDS
        previous_folder = image.parent
        yield _sample(Frame(stamp, depth, CREATIVE), _unprojected(pixels, CREATIVE), ICVL_JOINTS)


def nyu_set(path: str | Path, rate: float = DEFAULT_RATE_HZ) -> Iterator[Sample]:
    """Reads the front camera of NYU's folder `test` or `train`."""
    file = Path(path, "joint_data.mat")
    try:
        labels = loadmat(str(file), variable_names=["joint_uvd"])["joint_uvd"][0].astype(float)
        if labels.shape[1:] != (_NYU_POINT_COUNT, 3) or not len(labels):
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
        high_byte = bgr[..., 1].astype(np.uint16)
        low_byte = bgr[..., 0]
        depth = 256 * high_byte + low_byte
        yield _sample(Frame(index / rate, depth, NYU_KINECT), _unprojected(pixels, NYU_KINECT), NYU_JOINTS)


def msra_set(path: str | Path, rate: float = DEFAULT_RATE_HZ) -> Iterator[Sample]:
    """Reads every gesture at or under `path`: all of MSRA, a subject such as `P0`, or a gesture such as `P0/1`."""
    files = sorted(Path(path).glob("**/joint.txt"))
    if not files:
        raise HandTrackerError(f"{path} holds no joint.txt: give MSRA's folder, or a subject or a gesture in it")
    stamp = 0.0
    for file in files:
        stamp += _RESTART_GAP_SECONDS
        frame_rows = _rows(file)[1:]  # The first line counts the others.
        for index, (number, words) in enumerate(frame_rows):
            points = _points(file, number, words, JOINT_COUNT) * _MSRA_TO_METRES
            stamp += 1 / rate
            depth = _msra_depth(file.with_name(f"{index:06}_depth.bin"))
            yield _sample(Frame(stamp, depth, CREATIVE), points, MSRA_JOINTS)


def _msra_depth(file: Path) -> Array:
    """Reads a depth image in metres. The file holds its size, a box in it, and the box's float millimetres."""
    data = file.read_bytes()
    depth = np.zeros((CREATIVE.height, CREATIVE.width), np.float32)
    try:
        _, _, left, top, right, bottom = np.frombuffer(data[:_MSRA_HEADER_BYTES], "<u4").tolist()
        box = np.frombuffer(data[_MSRA_HEADER_BYTES:], "<f4").reshape(bottom - top, right - left)
        depth[top:bottom, left:right] = box / 1000
    except ValueError as error:
        raise HandTrackerError(f"{file} is damaged or is not an MSRA depth file: replace it") from error
    return depth


def _rows(file: Path) -> list[tuple[int, list[str]]]:
    """Returns the number and the words of each line that has any."""
    lines = enumerate(file.read_text(errors="replace").splitlines(), 1)
    return [(number, line.split()) for number, line in lines if line.strip()]


def _points(file: Path, number: int, words: list[str], count: int) -> Array:
    """Parses the words of line `number` as points (count, 3)."""
    try:
        return np.asarray_chkfinite(words, float).reshape(count, 3)
    except ValueError as error:
        raise HandTrackerError(f"line {number} of {file} does not hold {3 * count} numbers: correct it") from error


def _unprojected(pixels: Array, camera: Camera) -> Array:
    """Turns pixels (n, 3), each a column, a row and a depth in millimetres, into points (n, 3) in metres."""
    normalized = (pixels[:, :2] - (camera.cx, camera.cy)) / (camera.fx, camera.fy)
    rays = np.c_[normalized, np.ones(len(pixels))]
    points: Array = rays * pixels[:, 2:] / 1000
    return points


def _sample(frame: Frame, points: Array, table: dict[str, int]) -> Sample:
    """Labels a frame with those of a set's `points` that `table` matches to our joints."""
    joints = np.full((JOINT_COUNT, 3), np.nan)
    for name, index in table.items():
        joints[JOINT_NAMES.index(name)] = points[index]
    return Sample(frame, (Label.from_joints(joints),))
