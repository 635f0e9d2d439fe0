"""One hand's bone lengths, learned while it is tracked."""

import numpy as np

from hand_tracker._util.arrays import Array
from hand_tracker.anatomy.chain import AVERAGE_SHAPE
from hand_tracker.anatomy.joints import bone_lengths

LEARNING_FRAMES = 30
"""Confident frames that the lengths are learned from. Later ones change nothing."""


class BoneLengths:
    """Holds an average hand's `lengths` (21,) in metres, until the medians of 30 confident frames replace them."""

    def __init__(self) -> None:
        self.lengths = bone_lengths(AVERAGE_SHAPE)
        self._seen: list[Array] = []

    def learn(self, joints: Array) -> None:
        """Notes the bone lengths of a confident frame's joints (21, 3)."""
        if len(self._seen) >= LEARNING_FRAMES:
            return
        self._seen.append(bone_lengths(joints))
        if len(self._seen) == LEARNING_FRAMES:
            self.lengths = np.median(self._seen, axis=0)
