"""The segmented hands as a point cloud."""

import math

import numpy as np
from scipy.spatial.distance import cdist
from sensor_msgs.msg import PointCloud2, PointField
from std_msgs.msg import Header

from hand_tracker._util.arrays import Array
from hand_tracker._util.geometry import unproject
from hand_tracker.anatomy.joints import WRIST
from hand_tracker.hand import Hand
from hand_tracker.ros.internal_messages import to_sequence
from hand_tracker.segmentation.region import Region

_NEAR_A_JOINT_METRES = 0.045  # Readings this near to a joint are the hand's. It reaches the middle of the largest palm.
_PAST_THE_WRIST_METRES = 0.01  # Readings farther behind the wrist are the forearm's.
_FLOAT32_BYTES = 4
_FIELDS = [
    PointField(name=name, offset=_FLOAT32_BYTES * i, datatype=PointField.FLOAT32, count=1)
    for i, name in enumerate("xyz")
]


def cloud_message(header: Header, hands: list[Hand], regions: list[Region]) -> PointCloud2:
    """Returns a cloud of the depth readings on `hands`, without their forearms."""
    surfaces = [_surface(hand, regions) for hand in hands]
    points = np.concatenate(surfaces) if surfaces else np.empty((0, 3))
    points = points.astype("<f4")
    return PointCloud2(
        header=header,
        height=1,
        width=len(points),
        fields=_FIELDS,
        point_step=len(_FIELDS) * _FLOAT32_BYTES,
        row_step=points.nbytes,
        data=to_sequence(points.view(np.uint8), "B"),
        is_dense=True,
    )


def _surface(hand: Hand, regions: list[Region]) -> Array:
    """Returns the hand's points (n, 3), in metres in the camera's frame, from the region that is nearest to it."""
    center = hand.joints.mean(axis=0)
    region = min(regions, key=lambda region: math.dist(region.center, center))
    rows, columns = region.depth_mm.nonzero()
    depths = region.depth_mm[rows, columns] / 1000
    points = np.column_stack(unproject(region.camera.intrinsics, columns, rows, depths))
    is_near_a_joint = cdist(points, hand.joints).min(axis=1) < _NEAR_A_JOINT_METRES
    toward_fingers = hand.palm_to_camera[:3, 0]
    ahead_of_wrist = (points - hand.joints[WRIST]) @ toward_fingers
    on_hand: Array = points[is_near_a_joint & (ahead_of_wrist > -_PAST_THE_WRIST_METRES)]
    return on_hand
