"""`Region` and `Proposals` to and from the messages between our nodes, without loss.

A new field takes a line in the .msg file and one in each direction here; a test fails until it has all three.
"""

from array import array
from typing import Any

import numpy as np

from hand_tracker.anatomy.joints import JOINT_COUNT
from hand_tracker.arrays import Array
from hand_tracker.camera import Camera
from hand_tracker.errors import HandTrackerError
from hand_tracker.msg import HandProposals, HandRegion
from hand_tracker.pose.proposals import MODES_PER_JOINT, Proposals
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
    )


def region_from_message(message: HandRegion) -> Region:
    return Region(
        id=message.id,
        reset_count=message.reset_count,
        depth_mm=_from_sequence(message.depth_mm, (message.height, message.width)),
        camera=Camera(message.width, message.height, *message.intrinsics.tolist()),
        center=message.center,
    )


def proposals_to_message(proposals: Proposals) -> HandProposals:
    return HandProposals(
        region=region_to_message(proposals.region),
        side=proposals.side,
        confidence=float(proposals.confidence),
        side_evidence=float(proposals.side_evidence),
        modes=to_sequence(proposals.modes, "f"),
        scores=to_sequence(proposals.scores, "f"),
    )


def proposals_from_message(message: HandProposals) -> Proposals:
    return Proposals(
        region=region_from_message(message.region),
        side=message.side,
        confidence=message.confidence,
        side_evidence=message.side_evidence,
        modes=_from_sequence(message.modes, (JOINT_COUNT, MODES_PER_JOINT, 3)),
        scores=_from_sequence(message.scores, (JOINT_COUNT, MODES_PER_JOINT)),
    )
