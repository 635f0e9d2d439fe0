"""ROS messages in and out, with no rclpy, so that the nodes and the bag reader and writer share them.

Where a function takes `types`, that is a namespace of message classes: rclpy's in a node, or rosbags' for a bag.
"""
