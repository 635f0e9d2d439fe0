"""What the launch files share. Needs `launch` and `launch_ros`, which only a regular ROS install has."""

from pathlib import Path
from typing import Any

from ament_index_python.packages import get_package_share_directory
from launch import LaunchContext
from launch.actions import DeclareLaunchArgument, Shutdown
from launch_ros.actions import Node

from hand_tracker.ros.cameras import PRESETS
from hand_tracker.ros.parameters import NAMESPACE, NODES, PARAMETERS

PACKAGE = "hand_tracker"


def declare_arguments(rviz: bool) -> list[Any]:
    """The launch arguments: a few of their own, and one for each parameter of the nodes."""
    config = Path(get_package_share_directory(PACKAGE), "config")
    switches = {
        "rviz": (rviz, "Also start RViz."),
        "single_process": (False, "Run the three nodes in one process."),
        "use_sim_time": (False, "Follow /clock."),
    }
    texts = {
        "config": (str(config / "hand_tracker.yaml"), "Parameter file."),
        "namespace": (NAMESPACE, "Where the nodes and their outputs go."),
        "rviz_config": (str(config / "hand_tracker.rviz"), "RViz's layout."),
        "rviz_frame": ("", "RViz's fixed frame: the depth image's frame_id, or one that TF links to it."),
        **{p.name: ("", f"{p.description} Unless given, as in the parameter file.") for p in PARAMETERS.values()},
    }
    return [
        *(
            DeclareLaunchArgument(name, default_value=str(on).lower(), description=text, choices=["true", "false"])
            for name, (on, text) in switches.items()
        ),
        *(DeclareLaunchArgument(name, default_value=value, description=text) for name, (value, text) in texts.items()),
    ]


def end_launch(_event: Any, context: LaunchContext) -> Any:
    """An `on_exit` handler. launch_ros reports an error if it is shut down twice."""
    return None if context.is_shutdown else Shutdown()


def tracker_processes(context: LaunchContext) -> list[Any]:
    """The nodes, segmentation first. When one ends, as it does on a bad parameter, the whole launch ends."""
    given = context.launch_configurations
    if not Path(given["config"]).is_file():
        # launch_ros would only warn, and run on the defaults.
        raise FileNotFoundError(f"there is no parameter file {given['config']}: correct config:=")
    assignments = [f"{name}:={given[name]}" for name in PARAMETERS if given[name]]
    programs = [("hand-tracker", ["run"])] if given["single_process"] == "true" else [(node, []) for node in NODES]
    return [
        Node(
            package=PACKAGE,
            executable=program,
            namespace=given["namespace"],
            arguments=[*words, *assignments],
            parameters=[given["config"], {"use_sim_time": given["use_sim_time"] == "true"}],
            output="screen",
            on_exit=end_launch,
        )
        for program, words in programs
    ]


def rviz_processes(context: LaunchContext) -> list[Any]:
    """RViz, if it was asked for."""
    given = context.launch_configurations
    if given["rviz"] != "true":
        return []
    frame = given["rviz_frame"] or PRESETS[given["camera"] or "default"].frame_id
    return [
        Node(
            package="rviz2",
            executable="rviz2",
            arguments=["-d", given["rviz_config"], "-f", frame],
            parameters=[{"use_sim_time": given["use_sim_time"] == "true"}],
            remappings=[(f"/{NAMESPACE}/markers", f"/{given['namespace']}/markers".replace("//", "/"))],
        )
    ]
