"""Gets the landmark network. With --strict-skips, fails the run on a skip that this machine is not known to need."""

import platform
import sys

import pytest

from hand_tracker.models.landmark_file import get_landmark_network, landmark_path

EXPECTED_SKIPS = [
    "comes with a regular ROS install",  # launch_ros, cv_bridge and sensor_msgs_py are not among the ROS wheels.
]
if (sys.platform, platform.machine()) != ("linux", "x86_64"):
    EXPECTED_SKIPS.append("there are no ROS wheels for")


@pytest.fixture(scope="session")
def landmark_model():
    """Does what `hand-tracker get-landmark-model` does, which needs the network only the first time."""
    get_landmark_network(landmark_path(""))
    return landmark_path("")


def pytest_addoption(parser):
    parser.addoption("--strict-skips", action="store_true", help="Fail if a test skips for an unexpected reason.")


def unexpected_skips(config):
    if not config.getoption("--strict-skips"):
        return []
    skipped = config.pluginmanager.get_plugin("terminalreporter").stats.get("skipped", [])
    return [report for report in skipped if not any(reason in report.longrepr[2] for reason in EXPECTED_SKIPS)]


def pytest_sessionfinish(session):
    if unexpected_skips(session.config):
        session.exitstatus = pytest.ExitCode.TESTS_FAILED


def pytest_terminal_summary(terminalreporter, config):
    for report in unexpected_skips(config):
        terminalreporter.write_line(f"UNEXPECTED SKIP {report.nodeid}: {report.longrepr[2]}", red=True)
