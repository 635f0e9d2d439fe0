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
_SHOWN = ("markers", "cloud", "debug_image", "workbench/markers", "workbench/stereo")


def declare_arguments(rviz: bool, layout: str = "hand_tracker.rviz") -> list[OwnArgument]:
    """The launch arguments: a few of their own, and one for each parameter of the nodes."""
    config = Path(get_package_share_directory(PACKAGE), "config")
    switches = {
        "rviz": (rviz, "Also start RViz."),
        "single_process": (False, "Run the three nodes in one process."),
        "hand_model": (False, "Also start robot_state_publisher for each hand's URDF."),
    }
    texts = {
        "config": (str(config / "hand_tracker.yaml"), "Settings file."),
        "namespace": (NAMESPACE, "Where the nodes and their outputs go."),
        "rviz_config": (str(config / layout), "RViz's layout."),
        "rviz_frame": ("", "RViz's fixed frame, which TF must link to the depth image's; empty for that one."),
        **{p.name: ("", f"{p.description} Unless given, as in the settings file.") for p in PARAMETERS.values()},
    }
    return [
        *(
            OwnArgument(name, default_value=str(on).lower(), description=text, choices=["true", "false"])
            for name, (on, text) in switches.items()
        ),
        *(OwnArgument(name, default_value=value, description=text) for name, (value, text) in texts.items()),
    ]


def end_launch(_event: Any, context: LaunchContext) -> Any:
    """An `on_exit` handler. launch_ros reports an error if it is shut down twice."""
    return None if context.is_shutdown else Shutdown()


def tracker_processes(context: LaunchContext) -> list[Any]:
    """The nodes, segmentation first. When one ends, as it does on a bad parameter, the whole launch ends."""
    given = context.launch_configurations
    assignments = [f"{name}:={given[name]}" for name in PARAMETERS if given[name]]
    if given["rviz"] == "true" and not given["rviz_frame"]:
        assignments.append(f"view_frame:={_view_frame(context)}")
    programs = [("hand-tracker", ["run"])] if given["single_process"] == "true" else [(node, []) for node in NODES]
    nodes = [
        Node(
            package=PACKAGE,
            executable=program,
            namespace=given["namespace"],
            arguments=[*words, *assignments, "--config", given["config"]],
            output="screen",
            on_exit=end_launch,
        )
        for program, words in programs
    ]
    return nodes + [_state_publisher(context, side) for side in ("left", "right") if given["hand_model"] == "true"]


def chosen(context: LaunchContext, name: str) -> Any:
    """A parameter's value, from its launch argument or else the settings file."""
    given = context.launch_configurations
    if given[name]:
        return PARAMETERS[name].parse(given[name])
    return Config(given["config"]).for_all_nodes(given["namespace"]).get(name, PARAMETERS[name].default)


def _state_publisher(context: LaunchContext, side: str) -> Any:
    urdf = Path(get_package_share_directory(PACKAGE), "urdf", f"hand_{side}.urdf").read_text()
    texts = {"robot_description": urdf, "frame_prefix": chosen(context, "tf_prefix")}
    parameters = {name: ParameterValue(text, value_type=str) for name, text in texts.items()}
    # It would otherwise pass over stamps that are older than the last, as they all are once a bag has looped.
    timing = {"ignore_timestamp": True, "use_sim_time": chosen(context, "use_sim_time")}
    return Node(
        package="robot_state_publisher",
        executable="robot_state_publisher",
        name=f"hand_{side}_state_publisher",
        namespace=context.launch_configurations["namespace"],
        parameters=[parameters | timing],
        remappings=[("robot_description", f"hand_{side}/robot_description")],
    )


def _view_frame(context: LaunchContext) -> str:
    """The frame that segmentation_node puts on the camera's, whatever that is called. Each tracker has its own."""
    given = context.launch_configurations
    namespace = posixpath.join(given.get("ros_namespace", "/"), given["namespace"])
    return chosen(context, "view_frame") or "_".join([*re.findall(r"\w+", namespace), "view"])


def rviz_processes(context: LaunchContext) -> list[Any]:
    """RViz, if it was asked for."""
    given = context.launch_configurations
    if given["rviz"] != "true":
        return []
    frame = given["rviz_frame"] or _view_frame(context)
    return [
        Node(
            package="rviz2",
            executable="rviz2",
            arguments=["-d", given["rviz_config"], "-f", frame],
            parameters=[{"use_sim_time": chosen(context, "use_sim_time")}],
            remappings=[(f"/{NAMESPACE}/{topic}", posixpath.join(given["namespace"], topic)) for topic in _SHOWN],
        )
    ]
