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
_TEXT_HEIGHT_METRES = 0.025

# A marker is serialised with this one point, which is then found among the bytes and replaced by the real ones.
_PLACEHOLDER = Point(x=1234.5, y=6789.25, z=-1011.125)
_PLACEHOLDER_BYTES = np.array([_PLACEHOLDER.x, _PLACEHOLDER.y, _PLACEHOLDER.z]).tobytes()

_LENGTH_BYTES = 4  # A list's length is a uint32.
_POINT_BYTES = 24  # Three float64.
_COLOR_BYTES = 16  # Four float32.
_ALIGNMENT_BYTES = 8  # Padding puts a float64 at a multiple of this.


def shapes_message(shapes: Shapes, frame_id: str) -> bytes:
    """Returns a serialised `MarkerArray` of one marker. Without points, it deletes the marker of that name."""
    has_points = len(shapes.points) > 0
    x, y, z, w = quaternion_of(shapes.pose)
    marker = Marker(
        header=Header(frame_id=frame_id),
        ns=shapes.name,
        type=Marker.LINE_LIST if shapes.lines else Marker.SPHERE_LIST,
        action=Marker.ADD if has_points else Marker.DELETE,
        pose=Pose(position=xyz(Point, shapes.pose[:3, 3]), orientation=Quaternion(x=x, y=y, z=z, w=w)),
        scale=Vector3(x=shapes.size) if shapes.lines else Vector3(x=shapes.size, y=shapes.size, z=shapes.size),
        color=_WHITE,
        points=[_PLACEHOLDER] if has_points else [],
        colors=[_WHITE] if has_points else [],
    )
    message: bytes = serialize_message(MarkerArray(markers=[marker]))
    return _with_points(message, shapes) if has_points else message


def _with_points(message: bytes, shapes: Shapes) -> bytes:
    """Replaces the placeholder point and its colour, in a serialised marker, by those of `shapes`.

    In CDR, each list is its length and its items. Points and colours are multiples of 8 bytes, so the padding of
    the later fields stays right.
    """
    points_at = message.index(_PLACEHOLDER_BYTES)
    length_at = message.index(np.uint32(1).tobytes(), points_at - _ALIGNMENT_BYTES)
    colors_end = points_at + _POINT_BYTES + _LENGTH_BYTES + _COLOR_BYTES
    before = message[:length_at]
    padding = message[length_at + _LENGTH_BYTES : points_at]
    after = message[colors_end:]

    length = np.uint32(len(shapes.points)).tobytes()
    alphas = np.ones(len(shapes.colors))
    colors = np.column_stack([shapes.colors, alphas]).astype(np.float32)
    return b"".join([before, length, padding, shapes.points.tobytes(), length, colors.tobytes(), after])


def labels_message(labels: list[Label], frame_id: str) -> MarkerArray:
    """Returns a marker for each label, with text that faces the viewer."""
    header = Header(frame_id=frame_id)
    scale = text_scale(Vector3, _TEXT_HEIGHT_METRES)
    markers = [
        Marker(
            header=header,
            ns=label.name,
            type=Marker.TEXT_VIEW_FACING,
            pose=Pose(position=xyz(Point, label.place)),
            scale=scale,
            color=_WHITE,
            text=label.text,
        )
        for label in labels
    ]
    return MarkerArray(markers=markers)
