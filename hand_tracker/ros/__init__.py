"""The three nodes. Each converts messages and calls its stage; importing this package alone needs no ROS."""

from importlib import import_module

from hand_tracker.errors import HandTrackerError


def require_ros() -> None:
    """Raises unless rclpy and this package's generated messages can be imported."""
    try:
        import_module("rclpy")
        import_module("hand_tracker.msg")
    except ImportError as error:
        reason = str(error).splitlines()[0]
        raise HandTrackerError(
            f"ROS 2 or the package's messages are missing ({reason}): build with colcon in a "
            "ROS 2 workspace, or run `make install` on x86_64 Linux with a C++ compiler and Python's headers"
        ) from error
