"""Plays a bag or an image folder through the tracker, and shows the result in RViz."""

from typing import Any

from launch import LaunchContext, LaunchDescription
from launch.actions import OpaqueFunction
from launch_ros.actions import Node

from hand_tracker.ros.launch_scope import OwnArgument, scoped
from hand_tracker.ros.launching import PACKAGE, chosen, declare_arguments, end_launch, rviz_processes, tracker_processes


def player(context: LaunchContext) -> list[Any]:
    """It starts when the tracker subscribes, so that a short bag is not over by then."""
    given = context.launch_configurations
    words = ["play", given["bag"], "--speed", given["rate"]]
    words += ["--loop"] if given["loop"] == "true" else []
    words += ["--clock"] if chosen(context, "use_sim_time") else []
    return [Node(package=PACKAGE, executable="hand-tracker", arguments=words, output="screen", on_exit=end_launch)]


def time_for_loop(context: LaunchContext) -> None:
    """TF's listeners accept stamps that step back only when their clock does, so a loop runs on the bag's time."""
    given = context.launch_configurations
    if given["loop"] == "true" and not given["use_sim_time"]:
        given["use_sim_time"] = "true"


def generate_launch_description() -> LaunchDescription:
    arguments = [
        OwnArgument("bag", description="A ROS 2 or ROS 1 bag, or an image folder."),
        OwnArgument("rate", default_value="1.0", description="Playback speed."),
        OwnArgument("loop", default_value="false", choices=["true", "false"], description="Repeat it."),
        *declare_arguments(rviz=True),
    ]
    steps = (time_for_loop, tracker_processes, player, rviz_processes)
    return LaunchDescription(scoped(arguments, [OpaqueFunction(function=step) for step in steps]))
