"""One hand's bone lengths, learned while it is tracked."""

import numpy as np

from hand_tracker._util.arrays import Array
from hand_tracker.anatomy.chain import AVERAGE_SHAPE
from hand_tracker.anatomy.joints import bone_lengths

LEARNING_FRAMES = 30


class BoneLengths:
    """An average hand's, until the medians of 30 confident frames replace them."""

    def __init__(self) -> None:
        self.lengths = bone_lengths(AVERAGE_SHAPE)
        self._seen: list[Array] = []

    def learn(self, joints: Array) -> None:
        """From the joints of a confident frame."""
        if len(self._seen) < LEARNING_FRAMES:
            self._seen.append(bone_lengths(joints))
            if len(self._seen) == LEARNING_FRAMES:
                self.lengths = np.median(self._seen, axis=0)
