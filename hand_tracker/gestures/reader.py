"""Reads one hand's gestures from its skeletons, frame by frame."""

import math
from collections.abc import Mapping

import numpy as np

from hand_tracker._util.arrays import Array
from hand_tracker._util.compiled import helper, kernel
from hand_tracker.anatomy.joints import DIGITS, INDEX_MCP, INDEX_TIP
from hand_tracker.gestures.measures import measure, normalized
from hand_tracker.gestures.signs import NAMES, grab_strength, margins, pinch_strength
from hand_tracker.gestures.templates import Template
from hand_tracker.hand import Gesture

_NONE = -1  # The index of the shape that is held, when none is.
_HYSTERESIS = 1.0  # Added to the margin of whatever held in the last frame.


class GestureReader:
    """Remembers the last frame's shapes, so that a hand on the edge of one does not flicker."""

    def __init__(self, templates: Mapping[str, Template] | None = None) -> None:
        """A shape that the user recorded goes before a built-in one."""
        self._templates = templates or {}
        self._number_index = _NONE
        self._name_index = _NONE
        self._template_index = _NONE
        self._straight = np.zeros(len(DIGITS), np.bool_)

    def read(self, joints: Array, left: bool) -> Gesture:
        """Returns the gesture of the hand's next joints (21, 3), which may be in any coordinate frame."""
        hand = normalized(joints, left)
        self._number_index, self._name_index, pinch, grab = _read_built_in(
            hand, self._number_index, self._name_index, self._straight
        )
        if self._templates:
            template_margins = np.array([template.margin(hand) for template in self._templates.values()])
            self._template_index = _choose(template_margins, self._template_index)
        number = None if self._number_index == _NONE else self._number_index + 1
        straight = tuple(self._straight.tolist())
        ray_origin = joints[INDEX_TIP].copy()
        return Gesture(self._name(), number, pinch, grab, straight, ray_origin, _pointing_direction(joints))

    def _name(self) -> str | None:
        if self._template_index != _NONE:
            return list(self._templates)[self._template_index]
        if self._name_index != _NONE:
            return NAMES[self._name_index]
        return None


def _pointing_direction(joints: Array) -> Array:
    """Returns the unit vector (3,) from the index finger's knuckle to its tip, or zeros if the two coincide."""
    direction: Array = joints[INDEX_TIP] - joints[INDEX_MCP]
    length = math.hypot(*direction.tolist())
    if length != 0:
        direction /= length
    return direction


@kernel
def _read_built_in(hand: Array, last_number: int, last_name: int, straight: Array) -> tuple[int, int, float, float]:
    """Returns the indices of the number and the name that `normalized` joints show, and the pinch and grab strengths.

    It also updates `straight` (5,) bool, which comes in with the last frame's values.
    """
    measures = measure(hand)
    number_margins, name_margins, straight_margins = margins(measures)
    for digit in range(len(straight)):
        straight[digit] = _with_hysteresis(straight_margins[digit], straight[digit]) > 0
    number = _choose(number_margins, last_number)
    name = _choose(name_margins, last_name)
    return number, name, pinch_strength(measures), grab_strength(measures)


@kernel
def _choose(shape_margins: Array, last: int) -> int:
    """Returns the index of the largest positive margin, favouring the `last` choice, or `_NONE` if there is none."""
    chosen = _NONE
    best_margin = 0.0
    for i in range(len(shape_margins)):
        margin = _with_hysteresis(shape_margins[i], i == last)
        if margin > best_margin:
            chosen = i
            best_margin = margin
    return chosen


@helper
def _with_hysteresis(margin: float, was_held: bool) -> float:
    return margin + _HYSTERESIS if was_held else margin
