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

_NEAR_A_JOINT = 0.045  # metres: reaches the middle of the largest palm
_PAST_THE_WRIST = 0.01
_FIELDS = [PointField(name=name, offset=4 * i, datatype=PointField.FLOAT32, count=1) for i, name in enumerate("xyz")]


def cloud_message(header: Header, hands: list[Hand], regions: list[Region]) -> PointCloud2:
    """The depth readings on `hands`, without their forearms."""
    points = np.concatenate([np.empty((0, 3)), *(_surface(hand, regions) for hand in hands)]).astype("<f4")
    return PointCloud2(
        header=header,
        height=1,
        width=len(points),
        fields=_FIELDS,
        point_step=12,
        row_step=points.nbytes,
        data=to_sequence(points.view(np.uint8), "B"),
        is_dense=True,
    )


def _surface(hand: Hand, regions: list[Region]) -> Array:
    region = min(regions, key=lambda region: math.dist(region.center, hand.joints.mean(axis=0)))
    rows, columns = region.depth_mm.nonzero()
    points = np.column_stack(unproject(region.camera.intrinsics, columns, rows, region.depth_mm[rows, columns] / 1000))
    near = cdist(points, hand.joints).min(axis=1) < _NEAR_A_JOINT
    on_hand: Array = points[near & ((points - hand.joints[WRIST]) @ hand.palm_to_camera[:3, 0] > -_PAST_THE_WRIST)]
    return on_hand
