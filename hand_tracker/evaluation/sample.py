"""A frame with its labels, whatever it was read from."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from hand_tracker._util.arrays import Array
from hand_tracker.frame import Frame
from hand_tracker.hand import Side


@dataclass(frozen=True, eq=False)
class Label:
    """What is known about one hand. Metres, in the depth camera's optical frame."""

    near: Array
    """(3,): the mean of the labelled joints, or a rough position."""
    joints: Array | None = None
    """(21, 3); NaN for a joint that the source does not label."""
    side: Side | None = None
    straight: str | None = None
    """Index to little finger: "1100" if the first two are straight and the others bent."""

    @classmethod
    def from_joints(cls, joints: Array, side: Side | None = None) -> Label:
        return cls(np.nanmean(joints, axis=0), joints, side)


class Sample(NamedTuple):
    """An unlabelled frame (`labels` is None) is tracked but not scored. Empty `labels` say that there is no hand."""

    frame: Frame
    labels: tuple[Label, ...] | None
