"""Plays a ROS 2 bag through the tracker, and shows the result in RViz."""

from pathlib import Path
from typing import Any

from launch import LaunchContext, LaunchDescription
from launch.actions import DeclareLaunchArgument, ExecuteProcess, OpaqueFunction, RegisterEventHandler
from launch.event_handlers import OnProcessIO

from hand_tracker.ros.launching import declare_arguments, end_launch, rviz_processes, tracker_processes
from hand_tracker.ros.parameters import READY


def replay(context: LaunchContext) -> list[Any]:
    """The tracker, and a player that starts once the tracker is ready, so that a short bag is not over by then."""
    given = context.launch_configurations
    if not Path(given["bag"]).exists():
        raise FileNotFoundError(f"there is no bag {given['bag']}: correct bag:=")
    # The delay lets the tracker discover the player's topics.
    command = ["ros2", "bag", "play", given["bag"], "--delay", "3", "--rate", given["rate"]]
    command += ["--loop"] if given["loop"] == "true" else []
    command += ["--clock"] if given["use_sim_time"] == "true" else []
    player = ExecuteProcess(cmd=command, output="screen", on_exit=end_launch)
    processes = tracker_processes(context)
    on_ready = OnProcessIO(
        target_action=processes[0], on_stderr=lambda output: player if READY.encode() in output.text else None
    )
    return [RegisterEventHandler(on_ready), *processes]


def generate_launch_description() -> LaunchDescription:
    return LaunchDescription(
        [
            DeclareLaunchArgument("bag", description="The bag's folder, or its .mcap or .db3 file."),
            DeclareLaunchArgument("rate", default_value="1.0", description="Playback speed."),
            DeclareLaunchArgument("loop", default_value="false", choices=["true", "false"], description="Repeat it."),
            *declare_arguments(rviz=True),
            OpaqueFunction(function=replay),
            OpaqueFunction(function=rviz_processes),
        ]
    )
