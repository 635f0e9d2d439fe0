"""The launch files, wherever `launch` is installed and this package was built with colcon."""

from pathlib import Path

import pytest

pytest.importorskip("launch_ros", reason="launch_ros comes with a regular ROS install")

from ament_index_python.packages import get_package_share_directory
from launch import LaunchDescription, LaunchService
from launch.actions import IncludeLaunchDescription, RegisterEventHandler, Shutdown, TimerAction
from launch.event_handlers import OnProcessExit, OnProcessIO
from launch.launch_description_sources import PythonLaunchDescriptionSource

from hand_tracker.ros.parameters import READY
from hand_tracker.synthesis.saving import write_bag
from hand_tracker.synthesis.sequence import KINECT, generate_sequence


def run_launch(name, until=None, **arguments):
    """Returns what the processes printed, and their exit statuses. `until` is text that ends the launch."""
    output, statuses = [], []

    def on_text(event):
        output.append(event)
        return Shutdown() if until and until.encode() in event.text else None

    path = Path(get_package_share_directory("hand_tracker"), "launch", name)
    actions = [
        RegisterEventHandler(OnProcessIO(on_stdout=on_text, on_stderr=on_text)),
        RegisterEventHandler(OnProcessExit(on_exit=lambda event, _: statuses.append(event.returncode))),
        IncludeLaunchDescription(PythonLaunchDescriptionSource(str(path)), launch_arguments=arguments.items()),
        TimerAction(period=300.0, actions=[Shutdown()]),
    ]
    service = LaunchService(noninteractive=True)
    service.include_launch_description(LaunchDescription(actions))
    assert service.run() == 0
    return b"".join(event.text for event in output).decode(), statuses


def test_the_live_launch_starts_three_nodes_with_its_arguments(rig):
    text, statuses = run_launch("hand_tracker.launch.py", "no depth", camera="kinect2", namespace=rig.namespace)
    assert READY in text
    assert "no depth on /kinect2/sd/image_depth_rect" in text
    assert statuses == [0, 0, 0]


def test_the_replay_launch_tracks_a_bag_and_ends_with_it(rig, tmp_path):
    write_bag(tmp_path, generate_sequence(30), KINECT)
    arguments = {"bag": str(tmp_path), "rviz": "false", "single_process": "true", "use_sim_time": "true"}
    _, statuses = run_launch("replay.launch.py", namespace=rig.namespace, **arguments)
    assert statuses == [0, 0]
    rig.player.wait_for(lambda: any(message.hands for message in rig.player.received), "a hand")
