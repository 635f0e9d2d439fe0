"""What the launch files share. Needs `launch` and `launch_ros`, which only a regular ROS install has."""

import posixpath
import re
from pathlib import Path
from typing import Any

from ament_index_python.packages import get_package_share_directory
from launch import LaunchContext
from launch.actions import Shutdown
from launch_ros.actions import Node
from launch_ros.parameter_descriptions import ParameterValue

from hand_tracker.ros.config import Config
from hand_tracker.ros.launch_scope import OwnArgument
from hand_tracker.ros.parameters import NAMESPACE, NODES, PARAMETERS

PACKAGE = "hand_tracker"
_RVIZ_TOPICS = ("markers", "cloud", "debug_image", "workbench/markers", "workbench/stereo")


def declare_arguments(rviz: bool, layout: str = "hand_tracker.rviz") -> list[OwnArgument]:
    """Returns the launch arguments: a few of their own, and one for each parameter of the nodes."""
    config = Path(get_package_share_directory(PACKAGE), "config")
    arguments = [
        _switch("rviz", rviz, "Also start RViz."),
        _switch("single_process", False, "Run the three nodes in one process."),
        _switch("hand_model", False, "Also start robot_state_publisher for each hand's URDF."),
        OwnArgument("config", default_value=str(config / "hand_tracker.yaml"), description="Settings file."),
        OwnArgument("namespace", default_value=NAMESPACE, description="Where the nodes and their outputs go."),
        OwnArgument("rviz_config", default_value=str(config / layout), description="RViz's layout."),
        OwnArgument(
            "rviz_frame",
            default_value="",
            description="RViz's fixed frame, which TF must link to the depth image's; empty for that one.",
        ),
    ]
    for parameter in PARAMETERS.values():
        description = f"{parameter.description} Unless given, as in the settings file."
        arguments.append(OwnArgument(parameter.name, default_value="", description=description))
    return arguments


def _switch(name: str, default: bool, description: str) -> OwnArgument:
    return OwnArgument(name, default_value=str(default).lower(), description=description, choices=["true", "false"])


def end_launch(_event: Any, context: LaunchContext) -> Any:
    """Ends the launch, as an `on_exit` handler. It does so only once: launch_ros reports a second time as an error."""
    return None if context.is_shutdown else Shutdown()


def tracker_processes(context: LaunchContext) -> list[Any]:
    """Returns the nodes, segmentation first. When one ends, as it does on a bad parameter, the whole launch ends."""
    given = context.launch_configurations
    assignments = [f"{name}:={given[name]}" for name in PARAMETERS if given[name]]
    if given["rviz"] == "true" and not given["rviz_frame"]:
        assignments.append(f"view_frame:={_view_frame(context)}")
    arguments = [*assignments, "--config", given["config"]]
    if given["single_process"] == "true":
        processes = [_tracker_process(context, "hand-tracker", ["run", *arguments])]
    else:
        processes = [_tracker_process(context, node, arguments) for node in NODES]
    if given["hand_model"] == "true":
        processes.append(_state_publisher(context, "left"))
        processes.append(_state_publisher(context, "right"))
    return processes


def _tracker_process(context: LaunchContext, executable: str, arguments: list[str]) -> Any:
    return Node(
        package=PACKAGE,
        executable=executable,
        namespace=context.launch_configurations["namespace"],
        arguments=list(arguments),
        output="screen",
        on_exit=end_launch,
    )


def chosen(context: LaunchContext, name: str) -> Any:
    """Returns a parameter's value, from its launch argument or else the settings file."""
    given = context.launch_configurations
    if given[name]:
        return PARAMETERS[name].parse(given[name])
    in_file = Config(given["config"]).for_all_nodes(given["namespace"])
    return in_file.get(name, PARAMETERS[name].default)


def _state_publisher(context: LaunchContext, side: str) -> Any:
    urdf = Path(get_package_share_directory(PACKAGE), "urdf", f"hand_{side}.urdf").read_text()
    parameters = {
        "robot_description": ParameterValue(urdf, value_type=str),
        "frame_prefix": ParameterValue(chosen(context, "tf_prefix"), value_type=str),
        # It would otherwise pass over stamps that are older than the last, as they all are once a bag has looped.
        "ignore_timestamp": True,
        "use_sim_time": chosen(context, "use_sim_time"),
    }
    return Node(
        package="robot_state_publisher",
        executable="robot_state_publisher",
        name=f"hand_{side}_state_publisher",
        namespace=context.launch_configurations["namespace"],
        parameters=[parameters],
        remappings=[("robot_description", f"hand_{side}/robot_description")],
    )


def _view_frame(context: LaunchContext) -> str:
    """Returns the name of the frame that segmentation_node puts on the camera's. Each tracker has its own."""
    named = chosen(context, "view_frame")
    if named:
        return str(named)
    given = context.launch_configurations
    namespace = posixpath.join(given.get("ros_namespace", "/"), given["namespace"])
    words = re.findall(r"\w+", namespace)
    return "_".join([*words, "view"])


def rviz_processes(context: LaunchContext) -> list[Any]:
    """Returns a list with RViz in it if RViz was asked for, and otherwise an empty one."""
    given = context.launch_configurations
    if given["rviz"] != "true":
        return []
    frame = given["rviz_frame"] or _view_frame(context)
    # The layouts name the topics in the default namespace.
    remappings = [(f"/{NAMESPACE}/{topic}", posixpath.join(given["namespace"], topic)) for topic in _RVIZ_TOPICS]
    return [
        Node(
            package="rviz2",
            executable="rviz2",
            arguments=["-d", given["rviz_config"], "-f", frame],
            parameters=[{"use_sim_time": chosen(context, "use_sim_time")}],
            remappings=remappings,
        )
    ]
