"""A tiny network that sees a place with its surroundings, and says whether a hand is there and where its middle is.

The detection forest takes any small blob for a hand. This is what keeps those from costing the later stages time.
"""

from pathlib import Path

from hand_tracker._util.geometry import Vector
from hand_tracker.models.runtime import StoredNetwork
from hand_tracker.segmentation.frame import DepthFrame
from hand_tracker.segmentation.glimpse import CLOSE, SIDE, glimpse

FILE_NAME = "verifier.npz"
KIND = "hand verifier"
OUTPUTS = 4
"""The network gives the offset (x, y, z) to the hand's middle, and the log odds that there is a hand."""
UNIT = 0.03
"""Metres for each unit of that offset."""

_LEAST_DEPTH_RATIO = 0.5  # An offset may at most halve the distance from the camera.


class Verifier:
    """Runs the network in a folder of models on one place at a time."""

    def __init__(self, folder: Path) -> None:
        self._network = StoredNetwork(folder / FILE_NAME, KIND, {"patch": SIDE}, OUTPUTS)

    def look(self, frame: DepthFrame, place: Vector) -> tuple[Vector, float]:
        """Returns the middle of the hand at `place`, in metres, and the log odds that there is one."""
        right, down, ahead, log_odds = self._network(glimpse(frame, place, CLOSE)).tolist()
        x, y, z = place
        # The middle moves sideways at the place's depth, and then along the camera's ray.
        depth_ratio = max(1 + UNIT * ahead / z, _LEAST_DEPTH_RATIO)
        middle = ((x + UNIT * right) * depth_ratio, (y + UNIT * down) * depth_ratio, z * depth_ratio)
        return middle, log_odds
