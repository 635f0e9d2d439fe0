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
LONGEST_GAP_SECONDS = 0.25  # after a longer gap between skeletons, the palm has jumped and not moved
FASTEST_PALM_METRES_PER_SECOND = 2.0  # a faster step is a jump too
REACH_METRES = 0.3  # how far the target may go from home, along each axis
TOUCHING_METRES = 0.02  # the distance between the fingertips at which the gripper is closed
WIDEST_OPENING_METRES = 0.08
GRIPPER_METRES_PER_SECOND = 0.3  # how fast the opening may change
COMMAND_RATE_HZ = 30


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
        self.offset = np.zeros(3)
        self.opening = WIDEST_OPENING_METRES
        self.last = HandSkeleton()
        self.target = self.create_publisher(PoseStamped, "target_pose", 1)
        self.gripper = self.create_publisher(Float64, "gripper_opening", 1)
        self.create_subscription(HandSkeleton, "/hand_tracker/skeleton", self.follow, 10)
        self.create_timer(1 / COMMAND_RATE_HZ, self.command)

    def follow(self, hand: HandSkeleton) -> None:
        """Moves the target and the gripper by what the hand has done since its last skeleton."""
        last = self.last
        self.last = hand
        elapsed = seconds(hand) - seconds(last)
        if hand.id != last.id or not 0 < elapsed < LONGEST_GAP_SECONDS:
            return
        step = vector(hand.palm.position) - vector(last.palm.position)
        if np.linalg.norm(step) > FASTEST_PALM_METRES_PER_SECOND * elapsed:
            return
        self.offset = np.clip(self.offset + self.scale * CAMERA_TO_ROBOT @ step, -REACH_METRES, REACH_METRES)

        gap = np.linalg.norm(vector(hand.joints[hand.THUMB_TIP]) - vector(hand.joints[hand.INDEX_TIP]))
        wanted_opening = np.clip(gap - TOUCHING_METRES, 0, WIDEST_OPENING_METRES)
        largest_change = GRIPPER_METRES_PER_SECOND * elapsed
        self.opening += float(np.clip(wanted_opening - self.opening, -largest_change, largest_change))

    def command(self) -> None:
        """Publishes the target and the opening, whether or not a hand is in view."""
        target = PoseStamped()
        target.header.frame_id = self.frame
        target.header.stamp = self.get_clock().now().to_msg()
        x, y, z = (self.home + self.offset).tolist()
        target.pose.position = Point(x=x, y=y, z=z)
        self.target.publish(target)
        self.gripper.publish(Float64(data=self.opening))


if __name__ == "__main__":
    rclpy.init()
    with suppress(KeyboardInterrupt, ExternalShutdownException):
        rclpy.spin(Teleoperation())
