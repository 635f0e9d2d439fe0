"""`Region` and `Proposals` to and from the messages between our nodes, without loss.

A new field of `Proposals` takes one line in its .msg file; one of `Region` also takes a line in each direction here.
"""

from array import array
from collections.abc import Callable
from typing import Any

import numpy as np

from hand_tracker._util.arrays import Array
from hand_tracker.camera import Camera
from hand_tracker.errors import HandTrackerError
from hand_tracker.msg import FloatArray, HandProposals, HandRegion
from hand_tracker.pose.proposals import Proposals
from hand_tracker.segmentation.region import Region


def to_sequence(values: Array, typecode: str) -> Any:
    """`values` as a message's variable-length field. rclpy takes an `array` whole, and anything else item by item."""
    return array(typecode, np.asarray(values, typecode).tobytes())


def _from_sequence(sequence: Any, shape: tuple[int, ...]) -> Array:
    try:
        return np.array(sequence).reshape(shape)
    except ValueError as error:
        raise HandTrackerError(
            f"a message holds {len(sequence)} numbers for an array of shape {shape}: "
            "run the same release of all three nodes"
        ) from error


def region_to_message(region: Region) -> HandRegion:
    return HandRegion(
        id=int(region.id),
        reset_count=int(region.reset_count),
        width=int(region.camera.width),
        height=int(region.camera.height),
        intrinsics=np.array(region.camera.intrinsics),
        depth_mm=to_sequence(region.depth_mm, "H"),
        center=np.asarray(region.center, np.float64),
        odds=float(region.odds),
    )


def region_from_message(message: HandRegion) -> Region:
    return Region(
        id=message.id,
        reset_count=message.reset_count,
        depth_mm=_from_sequence(message.depth_mm, (message.height, message.width)),
        camera=Camera(message.width, message.height, *message.intrinsics.tolist()),
        center=message.center,
        odds=message.odds,
    )


def _array_to_message(values: Array) -> FloatArray:
    return FloatArray(shape=list(values.shape), values=to_sequence(values, "f"))


def _array_from_message(message: FloatArray) -> Array:
    return _from_sequence(message.values, tuple(message.shape))


_CONVERSIONS: dict[str, tuple[Callable[[Any], Any], Callable[[Any], Any]]] = {
    "hand_tracker/HandRegion": (region_to_message, region_from_message),
    "hand_tracker/FloatArray": (_array_to_message, _array_from_message),
    "boolean": (bool, bool),
    "double": (float, float),
    "int64": (int, int),
    "string": (str, str),
}
"""To a message's field and back, by the field's type."""
_PROPOSAL_FIELDS = {name: _CONVERSIONS[kind] for name, kind in HandProposals.get_fields_and_field_types().items()}


def proposals_to_message(proposals: Proposals) -> HandProposals:
    return HandProposals(**{name: pack(getattr(proposals, name)) for name, (pack, _) in _PROPOSAL_FIELDS.items()})


def proposals_from_message(message: HandProposals) -> Proposals:
    return Proposals(**{name: unpack(getattr(message, name)) for name, (_, unpack) in _PROPOSAL_FIELDS.items()})
