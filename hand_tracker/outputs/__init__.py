"""Hands as ROS messages. `types` is a namespace of message classes: rclpy's in a node, or rosbags' for a bag."""
