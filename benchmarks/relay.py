"""A node that passes a recorded message on for each one that it gets, for benchmarks/latency.py.

relay.py STAGE MESSAGE_FILE --ros-args ...
"""

import sys
from pathlib import Path

from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus
from rclpy.node import Node
from rclpy.serialization import deserialize_message
from sensor_msgs.msg import CameraInfo, Image

from hand_tracker.msg import HandProposalsArray, HandRegionArray, HandSkeletonArray
from hand_tracker.ros.parameters import NODES
from hand_tracker.ros.process import spin

CHAIN = (
    ("camera/depth/image_raw", Image),
    ("regions", HandRegionArray),
    ("proposals", HandProposalsArray),
    ("hands", HandSkeletonArray),
)


def relay(stage: int, recorded: Path) -> Node:
    (source, source_type), (topic, message_type) = CHAIN[stage : stage + 2]
    node, message = Node(f"relay_{stage}"), deserialize_message(recorded.read_bytes(), message_type)
    publisher = node.create_publisher(message_type, topic, 1)

    def pass_on(received) -> None:
        message.header = received.header
        publisher.publish(message)

    node.create_subscription(source_type, source, pass_on, 1)
    health = node.create_publisher(DiagnosticArray, "/diagnostics", 1)  # a `Player` waits to hear the last node's
    node.create_timer(1.0, lambda: health.publish(DiagnosticArray(status=[DiagnosticStatus(name=NODES[stage])])))
    if stage == 0:
        node.create_subscription(CameraInfo, "camera/depth/camera_info", lambda _: None, 1)
    return node


if __name__ == "__main__":
    spin([lambda: relay(int(sys.argv[1]), Path(sys.argv[2]))], sys.argv[4:], large_images=sys.argv[1] == "0")
