"""Runs MediaPipe's hand landmark network on LiteRT, on one thread."""

from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np

from hand_tracker._util.arrays import Array
from hand_tracker.anatomy.joints import DIGIT_BASES, INDEX_MCP, JOINT_COUNT, MIDDLE_MCP, RING_MCP, THUMB_CMC, WRIST
from hand_tracker.errors import HandTrackerError
from hand_tracker.models.landmark_file import not_a_landmark_network, read_landmark_network

_SIDE = 224  # Pixels across the network's input.
_OUTPUTS = {"Identity": 3 * JOINT_COUNT, "Identity_1": 1, "Identity_2": 1}  # Landmarks, presence and handedness.

# The network has learned from squares that frame the palm and the first bone of each digit in this way.
_FRAMED_JOINTS = [WRIST, *DIGIT_BASES, *(base + 1 for base in DIGIT_BASES), THUMB_CMC + 2]
_SQUARE_PER_BOX = 2.0  # The square's side, for the longer side of those joints' box.
_AHEAD_PER_BOX = 0.1  # How far the square is moved toward the fingers, for the box's height.


class Sighting(NamedTuple):
    """What the network makes of a square of a colour image."""

    landmarks: Array
    """(21, 3): each joint's column and row in the image, and how far behind the wrist it is, also in pixels."""
    hand_probability: float
    right_probability: float


class LandmarkNetwork:
    """The network in a .tflite or a .task file. It is run once on loading, to refuse another kind early."""

    def __init__(self, path: Path) -> None:
        try:
            from ai_edge_litert.interpreter import Interpreter
        except ModuleNotFoundError as error:
            raise HandTrackerError(f"method fused needs {error.name}: install this package's color extra") from error
        content = read_landmark_network(path)
        try:
            self._interpreter = Interpreter(model_content=content, num_threads=1)
            self._interpreter.allocate_tensors()
            self._input = self._interpreter.get_input_details()[0]["index"]
            indices = {output["name"]: output["index"] for output in self._interpreter.get_output_details()}
            self._outputs = [indices[name] for name in _OUTPUTS]
            self._run(np.zeros((_SIDE, _SIDE, 3), np.uint8))
        except (KeyError, RuntimeError, ValueError) as error:
            raise not_a_landmark_network(path, "it does not run as one") from error

    def look(self, rgb: Array, expected: Array) -> Sighting:
        """Looks at the square of an image that frames a hand whose joints are `expected` at these pixels (21, 2)."""
        to_image = _framing(expected)
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        square = cv2.warpAffine(rgb, to_image, (_SIDE, _SIDE), flags=flags, borderMode=cv2.BORDER_REPLICATE)
        in_square, hand, right = self._run(square)
        x_y_z = in_square.reshape(JOINT_COUNT, 3).astype(float)
        pixels = (x_y_z[:, :2] - 0.5) @ to_image[:, :2].T + to_image[:, 2]  # It counts from the square's corner.
        behind = x_y_z[:, 2] * np.linalg.norm(to_image[:, 0])
        return Sighting(np.c_[pixels, behind], hand.item(), right.item())

    def _run(self, square: Array) -> list[Array]:
        self._interpreter.set_tensor(self._input, square[None] * np.float32(1 / 255))
        self._interpreter.invoke()
        outputs = (self._interpreter.get_tensor(index) for index in self._outputs)
        return [output.reshape(size) for output, size in zip(outputs, _OUTPUTS.values(), strict=True)]


def _framing(pixels: Array) -> Array:
    """Returns the transform (2, 3) from the network's input to the image, with the fingers (21, 2) pointing up."""
    knuckles = pixels[[INDEX_MCP, MIDDLE_MCP, MIDDLE_MCP, RING_MCP]].mean(axis=0)
    x, y = knuckles - pixels[WRIST]
    roll = np.arctan2(x, -y)
    turn = np.array([[np.cos(roll), -np.sin(roll)], [np.sin(roll), np.cos(roll)]])
    upright = pixels[_FRAMED_JOINTS] @ turn
    low = upright.min(axis=0)
    high = upright.max(axis=0)
    width, height = high - low
    middle = (low + high) / 2 - (0, _AHEAD_PER_BOX * height)
    scale = _SQUARE_PER_BOX * max(width, height) / _SIDE
    corner = middle - scale * (_SIDE - 1) / 2
    to_image: Array = np.c_[scale * turn, turn @ corner]
    return to_image
