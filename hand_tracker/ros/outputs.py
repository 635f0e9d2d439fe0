"""Publishing on a machine that is too busy."""

from typing import Any

from rclpy.impl.implementation_singleton import rclpy_implementation


def try_publish(publisher: Any, message: Any) -> bool:
    """False if DDS refused the message, as Fast DDS sometimes does under heavy load."""
    try:
        publisher.publish(message)
    except rclpy_implementation.RCLError:
        return False
    return True
