"""Palm motion to an end-effector target, and the gap between thumb and index finger to a gripper opening.

For an operator who faces the camera. The target moves by what the palm moves, so it holds still while the hand is
lost, and carries on from there when a hand is back: take your hand out of view to reposition it.

    python3 examples/teleoperation.py --ros-args -p frame:=base_link -p home:=[0.4,0.0,0.3] -p scale:=0.5
"""

from contextlib import suppress

import numpy as np
import rclpy
from geometry_msgs.msg import Point, PoseStamped
from rclpy.executors import ExternalShutdownException
from rclpy.node import Node
from std_msgs.msg import Float64

from hand_tracker.msg import HandSkeleton

CAMERA_TO_ROBOT = np.array([[0, 0, -1], [1, 0, 0], [0, -1, 0]])  # toward the camera is forward
LONGEST_GAP, FASTEST = 0.25, 2.0  # seconds, and metres a second: beyond either, the palm has jumped and not moved
REACH = 0.3  # metres from home, along each axis
TOUCHING, WIDEST, GRIPPER_SPEED = 0.02, 0.08, 0.3  # metres between the tips when closed; of opening; a second


def vector(point: Point) -> np.ndarray:
    return np.array([point.x, point.y, point.z])


def seconds(hand: HandSkeleton) -> float:
    return hand.header.stamp.sec + hand.header.stamp.nanosec / 1e9


class Teleoperation(Node):
    def __init__(self, **options) -> None:
        super().__init__("teleoperation", **options)
        self.frame = self.declare_parameter("frame", "base_link").value
        self.home = np.array(self.declare_parameter("home", [0.4, 0.0, 0.3]).value)
        self.scale = self.declare_parameter("scale", 1.0).value
        self.offset, self.opening, self.last = np.zeros(3), WIDEST, HandSkeleton()
        self.target = self.create_publisher(PoseStamped, "target_pose", 1)
        self.gripper = self.create_publisher(Float64, "gripper_opening", 1)
        self.create_subscription(HandSkeleton, "/hand_tracker/skeleton", self.follow, 10)
        self.create_timer(1 / 30, self.command)

    def follow(self, hand: HandSkeleton) -> None:
        last, self.last = self.last, hand
        elapsed, step = seconds(hand) - seconds(last), vector(hand.palm.position) - vector(last.palm.position)
        if hand.id != last.id or not 0 < elapsed < LONGEST_GAP or np.linalg.norm(step) > FASTEST * elapsed:
            return
        self.offset = np.clip(self.offset + self.scale * CAMERA_TO_ROBOT @ step, -REACH, REACH)
        gap = np.linalg.norm(vector(hand.joints[hand.THUMB_TIP]) - vector(hand.joints[hand.INDEX_TIP]))
        change = np.clip(gap - TOUCHING, 0, WIDEST) - self.opening
        self.opening += float(np.clip(change, -GRIPPER_SPEED * elapsed, GRIPPER_SPEED * elapsed))

    def command(self) -> None:
        target = PoseStamped()
        target.header.frame_id, target.header.stamp = self.frame, self.get_clock().now().to_msg()
        target.pose.position.x, target.pose.position.y, target.pose.position.z = (self.home + self.offset).tolist()
        self.target.publish(target)
        self.gripper.publish(Float64(data=self.opening))


if __name__ == "__main__":
    rclpy.init()
    with suppress(KeyboardInterrupt, ExternalShutdownException):
        rclpy.spin(Teleoperation())
