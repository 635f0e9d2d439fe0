"""Shapes as RViz markers. Filling a message with 10,000 points takes longer than a frame, so it is done on bytes."""

import numpy as np
from geometry_msgs.msg import Point, Pose, Quaternion, Vector3
from rclpy.serialization import serialize_message
from std_msgs.msg import ColorRGBA, Header
from visualization_msgs.msg import Marker, MarkerArray

from hand_tracker._util.geometry import quaternion_of
from hand_tracker.messages.hands import xyz
from hand_tracker.messages.markers import text_scale
from hand_tracker.workbench.shapes import Label, Shapes

_WHITE = ColorRGBA(r=1.0, g=1.0, b=1.0, a=1.0)
_TEXT_HEIGHT = 0.025
_PLACEHOLDER = Point(x=1234.5, y=6789.25, z=-1011.125)
_PLACEHOLDER_BYTES = np.array([_PLACEHOLDER.x, _PLACEHOLDER.y, _PLACEHOLDER.z]).tobytes()


def shapes_message(shapes: Shapes, frame_id: str) -> bytes:
    """A serialised `MarkerArray` of one marker, which deletes it if there are no points."""
    x, y, z, w = quaternion_of(shapes.pose)
    marker = Marker(
        header=Header(frame_id=frame_id),
        ns=shapes.name,
        type=Marker.LINE_LIST if shapes.lines else Marker.SPHERE_LIST,
        action=Marker.ADD if len(shapes.points) else Marker.DELETE,
        pose=Pose(position=xyz(Point, shapes.pose[:3, 3]), orientation=Quaternion(x=x, y=y, z=z, w=w)),
        scale=Vector3(x=shapes.size) if shapes.lines else Vector3(x=shapes.size, y=shapes.size, z=shapes.size),
        color=_WHITE,
        points=[_PLACEHOLDER][: len(shapes.points)],
        colors=[_WHITE][: len(shapes.points)],
    )
    message: bytes = serialize_message(MarkerArray(markers=[marker]))
    return _with_points(message, shapes) if len(shapes.points) else message


def _with_points(message: bytes, shapes: Shapes) -> bytes:
    """In CDR, each list is its length and its items. Points and colours are multiples of 8 bytes, so nothing shifts."""
    start, count = message.index(_PLACEHOLDER_BYTES), np.uint32(len(shapes.points)).tobytes()
    length_at = message.index(np.array([1], np.uint32).tobytes(), start - 8)  # padding may follow it
    colors = np.c_[shapes.colors, np.ones(len(shapes.colors))].astype(np.float32)
    before, padding, after = message[:length_at], message[length_at + 4 : start], message[start + 24 + 4 + 16 :]
    return b"".join([before, count, padding, shapes.points.tobytes(), count, colors.tobytes(), after])


def labels_message(labels: list[Label], frame_id: str) -> MarkerArray:
    """Text that faces the viewer."""
    common = {"header": Header(frame_id=frame_id), "type": Marker.TEXT_VIEW_FACING, "color": _WHITE}
    scale = text_scale(Vector3, _TEXT_HEIGHT)
    return MarkerArray(
        markers=[
            Marker(ns=name, text=text, pose=Pose(position=xyz(Point, place)), scale=scale, **common)
            for name, text, place in labels
        ]
    )
