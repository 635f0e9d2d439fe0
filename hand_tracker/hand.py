"""A tracked hand, as users get it."""

from dataclasses import dataclass, field
from typing import Literal

from hand_tracker.arrays import Array
from hand_tracker.gestures.gesture import Gesture

Side = Literal["left", "right"]
SIDES: tuple[Side, Side] = ("right", "left")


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
