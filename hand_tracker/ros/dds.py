"""Transport settings under which whole images arrive."""

import os
from pathlib import Path

import rclpy

PROFILE = Path(__file__).with_name("fastdds.xml")
RECEIVE_BUFFER = Path("/proc/sys/net/core/rmem_max")
ENOUGH_BYTES = 4 * 2**20

_PROFILE_VARIABLES = ("FASTDDS_DEFAULT_PROFILES_FILE", "FASTRTPS_DEFAULT_PROFILES_FILE")  # from Kilted on; before it
_LOCAL_PROFILES = ("DEFAULT_FASTDDS_PROFILES.xml", "DEFAULT_FASTRTPS_PROFILES.xml")


def users_profile() -> str:
    """The variable or file with which the user has configured Fast DDS; empty if there is none."""
    variables = (*_PROFILE_VARIABLES, "FASTDDS_BUILTIN_TRANSPORTS")
    chosen = [name for name in variables if os.environ.get(name, "") not in ("", str(PROFILE))]
    return next(iter(chosen + [name for name in _LOCAL_PROFILES if Path(name).exists()]), "")


def use_large_image_profile() -> None:
    """Call before ROS starts. The user's own profile wins, and other middleware ignores ours."""
    if not users_profile():
        # Kilted, which brought this class, warns about the older name, and earlier releases know no other.
        os.environ[_PROFILE_VARIABLES[not hasattr(rclpy, "InitContextManager")]] = str(PROFILE)
