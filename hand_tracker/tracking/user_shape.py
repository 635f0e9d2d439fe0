"""The shape of the hand being tracked, learned as it goes."""

import numpy as np

from hand_tracker.anatomy.chain import AVERAGE_SHAPE
from hand_tracker.anatomy.posture import shape_of
from hand_tracker.arrays import Array

_MOST_WEIGHT = 60.0  # in sure frames: it never stops learning, in case another person's hand takes over


class UserShape:
    """A running mean of the palms and bone lengths seen, in which a digit counts when it is seen clearly."""

    def __init__(self) -> None:
        self.shape = AVERAGE_SHAPE
        self._weights = np.full((5, 1, 1), 0.03)

    def learn(self, joints: Array, errors: Array) -> None:
        """From a right hand's joints (21, 3), and their expected errors (21,)."""
        seen = shape_of(joints)
        if not np.isfinite(seen).all():
            return
        weights = ((0.006 / errors[1:].reshape(5, 4).mean(axis=1)) ** 4).clip(max=1)[:, None, None]
        self._weights = np.minimum(self._weights + weights, _MOST_WEIGHT)
        shape = self.shape.copy()
        shape[1:] += ((seen - shape)[1:].reshape(5, 4, 3) * weights / self._weights).reshape(-1, 3)
        shape[0] = -shape[9]
        self.shape = shape
