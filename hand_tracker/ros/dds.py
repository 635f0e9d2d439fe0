"""Transport settings under which whole images arrive."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import NamedTemporaryFile

import rclpy

PROFILE = Path(__file__).with_name("fastdds.xml")
ENOUGH_BUFFER_BYTES = 4 * 2**20  # Holds a 1280x720 colour image together with its depth.
RAISE_THE_BUFFER = "run `sudo sysctl -w net.core.rmem_max=16777216` and start the nodes again"

_PROFILE_BUFFER_BYTES = 16777216  # The buffer size that is written in `PROFILE`.
_BUFFER_LIMIT = Path("/proc/sys/net/core/rmem_max")
_PROFILE_VARIABLE = "FASTDDS_DEFAULT_PROFILES_FILE"
_PROFILE_VARIABLE_BEFORE_KILTED = "FASTRTPS_DEFAULT_PROFILES_FILE"
_USERS_VARIABLES = (_PROFILE_VARIABLE, _PROFILE_VARIABLE_BEFORE_KILTED, "FASTDDS_BUILTIN_TRANSPORTS", "ROS2_EASY_MODE")
_USERS_FILES = ("DEFAULT_FASTDDS_PROFILES.xml", "DEFAULT_FASTRTPS_PROFILES.xml")
_FITTED_PREFIX = "hand_tracker_fastdds_"
_LOOPBACK_ONLY = "<interfaceWhiteList><address>127.0.0.1</address></interfaceWhiteList>"


def receive_buffer_bytes() -> int | None:
    """Returns the largest receive buffer that Linux grants a socket, or None on another system."""
    return int(_BUFFER_LIMIT.read_text()) if _BUFFER_LIMIT.exists() else None


def users_profile() -> str:
    """Returns the variable or file with which the user has configured Fast DDS; empty if there is none."""
    for variable in _USERS_VARIABLES:
        value = os.environ.get(variable)
        if value and not _is_ours(Path(value)):
            return variable
    for file in _USERS_FILES:
        if Path(file).exists():
            return file
    return ""


def profile_text() -> str:
    """Returns our profile, fitted to this machine and to ROS_LOCALHOST_ONLY."""
    text = PROFILE.read_text()
    limit = receive_buffer_bytes()
    if limit is not None:
        granted = min(limit, _PROFILE_BUFFER_BYTES)
        text = text.replace(str(_PROFILE_BUFFER_BYTES), str(granted))
    if os.environ.get("ROS_LOCALHOST_ONLY") == "1":
        # Humble honours the variable by adding a transport that keeps to loopback. It leaves ours open beside that.
        text = text.replace("</receiveBufferSize>", f"</receiveBufferSize>{_LOOPBACK_ONLY}")
    return text


@contextmanager
def large_image_profile() -> Iterator[None]:
    """Points Fast DDS to our profile. Enter it before ROS starts.

    The user's own profile wins, and other middleware ignores ours.
    """
    if users_profile():
        yield
        return
    # Kilted, which brought this class, warns about the older name, and earlier releases know no other.
    is_kilted_or_later = hasattr(rclpy, "InitContextManager")
    with NamedTemporaryFile("w", prefix=_FITTED_PREFIX, suffix=".xml") as fitted:
        fitted.write(profile_text())
        fitted.flush()
        os.environ.pop(_PROFILE_VARIABLE, None)
        os.environ.pop(_PROFILE_VARIABLE_BEFORE_KILTED, None)
        variable = _PROFILE_VARIABLE if is_kilted_or_later else _PROFILE_VARIABLE_BEFORE_KILTED
        os.environ[variable] = fitted.name
        try:
            yield
        finally:
            del os.environ[variable]


def _is_ours(profile: Path) -> bool:
    """Whether this is our profile, in any install of this package, or a fitted copy of it."""
    return profile.parts[-3:] == PROFILE.parts[-3:] or profile.name.startswith(_FITTED_PREFIX)
