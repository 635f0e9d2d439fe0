"""`Region` and `Proposals` to and from the messages between our nodes, without loss."""

from array import array
from typing import Any

import numpy as np

from hand_tracker._util.arrays import Array
from hand_tracker.camera import Camera
from hand_tracker.errors import HandTrackerError
from hand_tracker.frame import ColorView
from hand_tracker.msg import ColorCrop, FloatArray, HandHypothesis, HandLandmarks, HandProposals, HandRegion
from hand_tracker.pose.proposals import Hypothesis, Landmarks, Proposals
from hand_tracker.segmentation import glimpse
from hand_tracker.segmentation.region import Region

_HYPOTHESIS_ARRAYS = ("modes", "scores", "candidates", "candidate_errors")


def to_sequence(values: Array, typecode: str) -> Any:
    """Makes a message's variable-length field. rclpy takes an `array` whole, and anything else item by item."""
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
        width=int(region.camera.width),
        height=int(region.camera.height),
        intrinsics=np.array(region.camera.intrinsics),
        depth_mm=to_sequence(region.depth_mm, "H"),
        center=np.asarray(region.center, np.float64),
        log_odds=float(region.log_odds),
        blocked=to_sequence(np.packbits(region.blocked), "B"),
        surroundings=to_sequence(region.surroundings, "B"),
        color=[_color_to_message(region.color)] if region.color else [],
    )


def region_from_message(message: HandRegion) -> Region:
    shape = message.height, message.width
    blocked = np.empty((0, 0), np.uint8)
    if len(message.blocked):
        blocked = np.unpackbits(np.array(message.blocked), count=message.height * message.width).reshape(shape)
    return Region(
        id=message.id,
        depth_mm=_from_sequence(message.depth_mm, shape),
        camera=Camera(message.width, message.height, *message.intrinsics.tolist()),
        center=message.center,
        log_odds=message.log_odds,
        blocked=blocked,
        surroundings=_from_sequence(message.surroundings, (glimpse.SIDE, glimpse.SIDE)),
        color=_color_from_message(message.color[0]) if message.color else None,
    )


def _color_to_message(color: ColorView) -> ColorCrop:
    return ColorCrop(
        width=color.camera.width,
        height=color.camera.height,
        intrinsics=np.array(color.camera.intrinsics),
        depth_to_color=np.ravel(color.depth_to_color).astype(np.float64),
        rgb=to_sequence(color.rgb, "B"),
    )


def _color_from_message(message: ColorCrop) -> ColorView:
    return ColorView(
        rgb=_from_sequence(message.rgb, (message.height, message.width, 3)),
        camera=Camera(message.width, message.height, *message.intrinsics.tolist()),
        depth_to_color=message.depth_to_color.reshape(4, 4),
    )


def _array_to_message(values: Array) -> FloatArray:
    return FloatArray(shape=list(values.shape), values=to_sequence(values, "f"))


def _array_from_message(message: FloatArray) -> Array:
    return _from_sequence(message.values, tuple(message.shape))


def proposals_to_message(proposals: Proposals) -> HandProposals:
    return HandProposals(
        region=region_to_message(proposals.region),
        method=proposals.method,
        hand_log_odds=float(proposals.hand_log_odds),
        right_log_odds=float(proposals.right_log_odds),
        hypotheses=[_hypothesis_to_message(hypothesis) for hypothesis in proposals.hypotheses],
        is_judged=proposals.is_judged,
        landmarks=[_landmarks_to_message(proposals.landmarks)] if proposals.landmarks else [],
    )


def proposals_from_message(message: HandProposals) -> Proposals:
    return Proposals(
        region=region_from_message(message.region),
        method=message.method,
        hand_log_odds=message.hand_log_odds,
        right_log_odds=message.right_log_odds,
        hypotheses=tuple(_hypothesis_from_message(hypothesis) for hypothesis in message.hypotheses),
        is_judged=message.is_judged,
        landmarks=_landmarks_from_message(message.landmarks[0]) if message.landmarks else None,
    )


def _landmarks_to_message(landmarks: Landmarks) -> HandLandmarks:
    return HandLandmarks(
        joints=_array_to_message(landmarks.joints),
        viewpoint=landmarks.viewpoint,
        hand_log_odds=landmarks.hand_log_odds,
        right_log_odds=landmarks.right_log_odds,
    )


def _landmarks_from_message(message: HandLandmarks) -> Landmarks:
    joints = _array_from_message(message.joints)
    return Landmarks(joints, message.viewpoint, message.hand_log_odds, message.right_log_odds)


def _hypothesis_to_message(hypothesis: Hypothesis) -> HandHypothesis:
    arrays = {name: _array_to_message(getattr(hypothesis, name)) for name in _HYPOTHESIS_ARRAYS}
    return HandHypothesis(side=hypothesis.side, **arrays)


def _hypothesis_from_message(message: HandHypothesis) -> Hypothesis:
    arrays = {name: _array_from_message(getattr(message, name)) for name in _HYPOTHESIS_ARRAYS}
    return Hypothesis(message.side, **arrays)
