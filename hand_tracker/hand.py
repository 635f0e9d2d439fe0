"""A tracked hand, its gesture and its events, as users get them."""

from dataclasses import dataclass, field
from typing import Literal

import numpy as np

from hand_tracker._util.arrays import Array
from hand_tracker._util.geometry import quaternion_of

Side = Literal["left", "right"]
SIDES: tuple[Side, Side] = ("right", "left")
EventKind = Literal["pinch", "grab", "gesture", "number"]


@dataclass(frozen=True, eq=False)
class Gesture:
    """What one hand is doing in one frame. Metres, in the depth camera's optical frame."""

    name: str | None = None
    """open, fist, point, pinch, thumbs_up, victory, ok, or one that the user recorded."""
    number_sign: int | None = None
    """1 to 10."""
    pinch: float = 0.0
    """0 with the tips of thumb and index finger apart, to 1 with them touching."""
    grab: float = 0.0
    """0 for a flat hand, to 1 for a fist."""
    straight: tuple[bool, ...] = (False,) * 5
    """Thumb to little finger."""
    ray_origin: Array = field(default_factory=lambda: np.zeros(3))
    """(3,): the index finger's tip."""
    ray_direction: Array = field(default_factory=lambda: np.array([0.0, 0.0, 1.0]))
    """(3,), of length 1: from the index finger's knuckle through its tip."""


@dataclass(frozen=True, eq=False)
class Event:
    """Something that a hand began or ceased to do. Every start is followed by exactly one end."""

    hand_id: int
    side: str
    kind: EventKind
    name: str
    """The gesture's name, the number as text, or the kind again."""
    started: bool
    position: Array
    """(3,): between the pinching tips for a pinch, and otherwise the palm."""
    lost: bool = False
    """It ended because the hand or the camera was lost, and not by the user's choice."""


@dataclass(frozen=True, eq=False)
class Hand:
    """One hand in one frame. Metres, seconds and radians, in the depth camera's optical frame."""

    id: int
    """Stays the same for as long as the hand is followed; never 0."""
    side: Side
    confidence: float
    """0 to 1."""
    joints: Array
    """(21, 3), in MediaPipe's order."""
    joint_confidence: Array
    """(21,), 0 to 1."""
    joint_visible: Array
    """(21,) bool: seen in the depth image, not inferred."""
    palm_to_camera: Array
    """(4, 4). Origin midway from wrist to middle knuckle, x toward that knuckle, z out of the back."""
    linear_velocity: Array
    """(3,), of the palm."""
    angular_velocity: Array
    """(3,), of the palm."""
    joint_angles: Array
    """(21,), or empty from a method that has no kinematic hand."""
    gesture: Gesture = field(default_factory=Gesture)
    quaternion_sign: float = 1.0
    """1 or -1: which of the two quaternions of the palm's rotation `palm_quaternion` is."""

    @property
    def palm_quaternion(self) -> Array:
        """(4,) as x, y, z, w. Within one id it never jumps to its negative, so it can be filtered or learned from."""
        return np.array([self.quaternion_sign * part for part in quaternion_of(self.palm_to_camera)])
