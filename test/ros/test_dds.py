"""The Fast DDS profile."""

import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from hand_tracker.ros import dds

VARIABLES = ["FASTRTPS_DEFAULT_PROFILES_FILE", "FASTDDS_DEFAULT_PROFILES_FILE"]
PRIVATE_NETWORK = ["unshare", "--map-root-user", "--net"]
ANNOUNCE_AND_COUNT_PACKETS = """
import time
from pathlib import Path

import rclpy

from hand_tracker.ros.process import ros_running

with ros_running([], large_images=True):
    node = rclpy.create_node("announcer")
    time.sleep(1.5)
print(Path("/proc/net/dev").read_text().partition("lan:")[2].split()[9])
"""


@pytest.fixture
def environment(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(os, "environ", {})
    return os.environ


@pytest.mark.parametrize("name", VARIABLES)
def test_the_users_own_profile_is_never_overridden(environment, name):
    environment[name] = "mine.xml"
    with dds.large_image_profile():
        assert {each: environment[each] for each in VARIABLES if each in environment} == {name: "mine.xml"}


def test_nor_is_one_in_the_working_directory(environment):
    Path("DEFAULT_FASTRTPS_PROFILES.xml").touch()
    with dds.large_image_profile():
        assert not environment.keys() & VARIABLES


@pytest.mark.parametrize("name", VARIABLES)
def test_our_profile_keeps_to_loopback_even_if_the_user_has_named_it(environment, name):
    environment.update({name: str(dds.PROFILE), "ROS_LOCALHOST_ONLY": "1"})
    with dds.large_image_profile():
        (profile,) = (environment[each] for each in VARIABLES if each in environment)
        assert "<address>127.0.0.1</address>" in Path(profile).read_text()


def packets_on_a_private_lan(localhost_only):
    """The discovery range is left open, as Humble has none: only the transports can keep packets in."""
    link = (
        "ip link set lo up; ip link add lan type veth peer name far; "
        "ip link set lan addrgenmode none; ip addr add 10.77.0.1/24 dev lan; ip link set lan up; ip link set far up"
    )
    python = shlex.join([sys.executable, "-c", ANNOUNCE_AND_COUNT_PACKETS])
    settings = {"ROS_AUTOMATIC_DISCOVERY_RANGE": "SUBNET", "ROS_LOCALHOST_ONLY": localhost_only}
    command = [*PRIVATE_NETWORK, "sh", "-ec", f"{link}; {python}"]
    return int(subprocess.check_output(command, env=os.environ | settings, cwd="/"))


def test_nothing_leaves_the_machine_under_ros_localhost_only():
    if not shutil.which("ip") or subprocess.call([*PRIVATE_NETWORK, "true"]):
        pytest.skip("a private network needs iproute2 and user namespaces")
    assert packets_on_a_private_lan(localhost_only="0") > 0
    assert packets_on_a_private_lan(localhost_only="1") == 0
