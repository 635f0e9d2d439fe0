"""Tests that need ROS skip only where it cannot be had from PyPI. On x86_64 Linux they fail instead."""

import platform
import sys
from dataclasses import replace

import pytest

from hand_tracker.errors import HandTrackerError
from hand_tracker.ros import require_ros

WORK_WITHOUT_ROS = {
    "test_camera_faults.py",
    "test_cameras.py",
    "test_frame_rate.py",
    "test_parameters.py",
    "test_config.py",
    "test_health.py",
}


class NeedsRos(pytest.Module):
    def collect(self):
        if (sys.platform, platform.machine()) != ("linux", "x86_64"):
            try:
                require_ros()
            except HandTrackerError:
                pytest.skip(f"no ROS 2 is sourced, and there are no ROS wheels for {sys.platform} {platform.machine()}")
        return super().collect()


def pytest_pycollect_makemodule(module_path, parent):
    return None if module_path.name in WORK_WITHOUT_ROS else NeedsRos.from_parent(parent, path=module_path)


@pytest.fixture
def rig():
    from hand_tracker.ros.playback.rig import Rig

    with Rig() as started:
        yield started
        print(started.log)


@pytest.fixture(scope="module")
def shared_rig():
    """For tests that share node processes."""
    from hand_tracker.ros.playback.rig import Rig

    with Rig() as started:
        yield started
        print(started.log)


@pytest.fixture(scope="session")
def color_scene():
    """A second of a right hand."""
    from hand_tracker.frame import Frame
    from hand_tracker.synthesis.sequence import KINECT, generate_sequence

    return [Frame(frame.stamp, frame.depth_mm, KINECT, frame.color) for frame in generate_sequence(30)]


@pytest.fixture(scope="session")
def scene(color_scene):
    return [replace(frame, color=None) for frame in color_scene]
