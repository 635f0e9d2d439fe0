"""From one hand's skeletons to its gestures."""

import math
from collections.abc import Mapping

import numpy as np

from hand_tracker._util.arrays import Array
from hand_tracker._util.compiled import kernel
from hand_tracker.gestures.measures import measure, normalized
from hand_tracker.gestures.signs import NAMES, grab_strength, margins, pinch_strength
from hand_tracker.gestures.templates import Template
from hand_tracker.hand import Gesture

_NONE = -1


class GestureReader:
    """Remembers the last frame's shapes, so that a hand on the edge of one does not flicker."""

    def __init__(self, templates: Mapping[str, Template] | None = None) -> None:
        """A shape that the user recorded goes before a built-in one."""
        self._templates = templates or {}
        self._number = self._name = self._own = _NONE
        self._straight = np.zeros(5, np.bool_)

    def read(self, joints: Array, left: bool) -> Gesture:
        """From joints (21, 3) in any frame."""
        hand = normalized(joints, left)
        self._number, self._name, pinch, grab = _read(hand, self._number, self._name, self._straight)
        name = None if self._name == _NONE else NAMES[self._name]
        if self._templates:
            self._own = _choose(np.array([each.margin(hand) for each in self._templates.values()]), self._own)
            name = name if self._own == _NONE else list(self._templates)[self._own]
        ray, straight = joints[8] - joints[5], tuple(self._straight.tolist())
        ray /= math.hypot(*ray.tolist()) or 1.0
        return Gesture(name, self._number + 1 or None, pinch, grab, straight, joints[8].copy(), ray)


@kernel
def _read(hand: Array, last_number: int, last_name: int, straight: Array) -> tuple[int, int, float, float]:
    """The number's and the name's places, and both strengths. Updates `straight`."""
    measures = measure(hand)
    numbers, names, straightness = margins(measures)
    for digit in range(len(straight)):
        straight[digit] = straightness[digit] + straight[digit] > 0
    return _choose(numbers, last_number), _choose(names, last_name), pinch_strength(measures), grab_strength(measures)


@kernel
def _choose(margins: Array, last: int) -> int:
    chosen, best = _NONE, 0.0
    for i in range(len(margins)):
        if margins[i] + (i == last) > best:
            chosen, best = i, margins[i] + (i == last)
    return chosen
