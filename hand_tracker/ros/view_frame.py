"""A TF frame for RViz, which needs the name of its fixed frame before any image has told us the camera's."""

from geometry_msgs.msg import Quaternion, Transform, TransformStamped
from rclpy.node import Node
from std_msgs.msg import Header
from tf2_msgs.msg import TFMessage

from hand_tracker.messages.transforms import STATIC_TF_TOPIC
from hand_tracker.ros.publishing import LATCHED, try_publish


class ViewFrame:
    """Keeps the static frame `name` on the depth image's frame. With an empty name it does nothing."""

    def __init__(self, node: Node, name: str) -> None:
        self._name = name
        self._parent = ""
        self._publisher = node.create_publisher(TFMessage, STATIC_TF_TOPIC, LATCHED) if name else None

    def attach(self, header: Header) -> None:
        """Takes the header of each depth image."""
        if self._publisher is None or header.frame_id in (self._parent, self._name):
            return
        identity = Transform(rotation=Quaternion(w=1.0))
        link = TransformStamped(header=header, child_frame_id=self._name, transform=identity)
        if try_publish(self._publisher, TFMessage(transforms=[link])):
            self._parent = header.frame_id
