"""From one hand's skeletons to its gestures."""

import math
from collections.abc import Mapping
from typing import TypeVar

from hand_tracker.arrays import Array
from hand_tracker.gestures.gesture import Gesture
from hand_tracker.gestures.measures import measure, normalized
from hand_tracker.gestures.signs import grab_strength, margins, pinch_strength
from hand_tracker.gestures.templates import Template

Label = TypeVar("Label")


class GestureReader:
    """Remembers the last frame's shapes, so that a hand on the edge of one does not flicker."""

    def __init__(self, templates: Mapping[str, Template] | None = None) -> None:
        """A shape that the user recorded goes before a built-in one."""
        self._templates, self._last = templates or {}, Gesture()

    def read(self, joints: Array, left: bool) -> Gesture:
        """From joints (21, 3) in any frame."""
        shape, last = normalized(joints, left), self._last
        hand, own = measure(shape), {name: template.margin(shape) for name, template in self._templates.items()}
        numbers, names, straight = margins(hand)
        ray = joints[8] - joints[5]
        self._last = Gesture(
            name=_choose(own, last.name) or _choose(names, last.name),
            number_sign=_choose(numbers, last.number_sign),
            pinch=pinch_strength(hand),
            grab=grab_strength(hand),
            straight=tuple(margin + was > 0 for margin, was in zip(straight, last.straight, strict=True)),
            ray_origin=joints[8].copy(),
            ray_direction=ray / (math.hypot(*ray) or 1.0),
        )
        return self._last


def _choose(margins: Mapping[Label, float], last: Label | None) -> Label | None:
    loyal = ((margin + (label == last), label) for label, margin in margins.items())
    return max(((margin, label) for margin, label in loyal if margin > 0), default=(0, None))[1]
