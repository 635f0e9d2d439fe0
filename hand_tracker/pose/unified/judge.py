"""A network that sees a region with the arm and the surroundings, and says whether it is a hand, and which."""

from pathlib import Path
from typing import NamedTuple

import numpy as np

from hand_tracker._util.arrays import Array
from hand_tracker.anatomy.joints import JOINT_COUNT
from hand_tracker.anatomy.palm import palm_frame
from hand_tracker.models.patch_format import PATCH_SIDE
from hand_tracker.models.runtime import StoredNetwork
from hand_tracker.pose.patch import cut_patch
from hand_tracker.pose.unified.network import HAND, JOINTS, RIGHT, UNIT
from hand_tracker.segmentation import glimpse
from hand_tracker.segmentation.region import Region

FILE_NAME = "judge.npz"
KIND = "hand judge"
INPUTS = {"patch": PATCH_SIDE, "surroundings": glimpse.SIDE}
OUTPUTS = 3 * JOINT_COUNT + 2
"""As the pose network's, without the errors."""
PLAIN_HAND_WEIGHTS = np.array([1.0, 0, 0, 0, 0, 0])
PLAIN_SIDE_WEIGHTS = np.array([1.0, 0])
"""With these weights of a `Verdict`'s cues, the judge decides alone. They serve until training has learned others."""

_QUARTER_TURNS = 4


class Opinion(NamedTuple):
    """What the judge alone makes of a region."""

    hand_log_odds: float
    right_log_odds: float
    palm: Array
    """(4, 4): roughly the palm's frame, to align by. Its origin and x axis hold for either side."""


class Judge:
    """The judge of a folder of models, and the weights of a verdict there."""

    def __init__(self, folder: Path) -> None:
        self._network = StoredNetwork(folder / FILE_NAME, KIND, INPUTS, OUTPUTS)
        archive = self._network.archive
        self.hand_weights = PLAIN_HAND_WEIGHTS
        self.side_weights = PLAIN_SIDE_WEIGHTS
        if "hand_weights" in archive.arrays:
            self.hand_weights = archive.array("hand_weights", np.float64, PLAIN_HAND_WEIGHTS.shape)
            self.side_weights = archive.array("side_weights", np.float64, PLAIN_SIDE_WEIGHTS.shape)

    def look(self, region: Region, look_number: int) -> Opinion:
        """Judges a region. Eight successive looks turn or mirror it in eight ways, so that their errors differ."""
        patch = cut_patch(region, region.center)
        images = [patch.image, region.surroundings]
        to_patch = np.eye(3)
        is_mirrored = look_number % 2 == 1
        if is_mirrored:
            images = [image[:, ::-1] for image in images]
            to_patch[0, 0] = -1
        for _ in range(look_number // 2 % _QUARTER_TURNS):
            images = [np.rot90(image) for image in images]
            to_patch = to_patch @ ((0, -1, 0), (1, 0, 0), (0, 0, 1))

        outputs = self._network(*map(np.ascontiguousarray, images))
        joints = patch.in_camera(UNIT * outputs[JOINTS].reshape(JOINT_COUNT, 3) @ to_patch.T)
        right_log_odds = -outputs[RIGHT] if is_mirrored else outputs[RIGHT]
        return Opinion(float(outputs[HAND]), float(right_log_odds), palm_frame(joints.astype(float), False))
