"""The tracker, the molecule workbench and RViz, for a camera whose driver is already running."""

from typing import Any

from launch import LaunchContext, LaunchDescription
from launch.actions import OpaqueFunction
from launch_ros.actions import Node

from hand_tracker.ros.launch_scope import OwnArgument, scoped
from hand_tracker.ros.launching import PACKAGE, declare_arguments, end_launch, rviz_processes, tracker_processes


def workbench(context: LaunchContext) -> list[Any]:
    given = context.launch_configurations
    arguments = ["workbench", "--distance", given["distance"], given["molecule"]]
    common = {"namespace": given["namespace"], "output": "screen", "on_exit": end_launch}
    return [Node(package=PACKAGE, executable="hand-tracker", arguments=arguments, **common)]


def generate_launch_description() -> LaunchDescription:
    arguments = [
        OwnArgument("molecule", description="A PDB or mmCIF file, or a folder of them."),
        OwnArgument("distance", default_value="0.7", description="Metres from the camera to it."),
        *declare_arguments(rviz=True, layout="workbench.rviz"),
    ]
    steps = (tracker_processes, workbench, rviz_processes)
    return LaunchDescription(scoped(arguments, [OpaqueFunction(function=step) for step in steps]))
