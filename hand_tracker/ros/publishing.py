"""Publishing that survives a refusal by DDS, and the quality of service for latched topics."""

from typing import Any

from rclpy.impl.implementation_singleton import rclpy_implementation
from rclpy.qos import DurabilityPolicy, QoSProfile

LATCHED = QoSProfile(depth=100, durability=DurabilityPolicy.TRANSIENT_LOCAL)
"""As on /tf_static: a late subscriber gets what was sent before."""


def try_publish(publisher: Any, message: Any) -> bool:
    """Publishes the message, or returns False if DDS refuses it, as Fast DDS sometimes does under heavy load."""
    try:
        publisher.publish(message)
    except rclpy_implementation.RCLError:
        return False
    return True
