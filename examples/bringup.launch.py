"""A RealSense and the tracker from one launch file. Copy it, and put your own driver in the RealSense's place.

    ros2 launch bringup.launch.py rviz:=true

The order of the includes does not matter. Each takes its own arguments, even where the names are the same.
"""

from launch import LaunchDescription
from launch.actions import IncludeLaunchDescription
from launch.launch_description_sources import PythonLaunchDescriptionSource
from launch.substitutions import PathJoinSubstitution
from launch_ros.substitutions import FindPackageShare


def include(package: str, file: str, arguments: dict[str, str]) -> IncludeLaunchDescription:
    path = PathJoinSubstitution([FindPackageShare(package), "launch", file])
    return IncludeLaunchDescription(PythonLaunchDescriptionSource(path), launch_arguments=arguments.items())


def generate_launch_description() -> LaunchDescription:
    driver = {"camera_namespace": "robot", "camera_name": "head", "depth_module.depth_profile": "848x480x30"}
    tracker = {"camera": "realsense", "camera_namespace": "/robot/head"}
    return LaunchDescription(
        [
            include("realsense2_camera", "rs_launch.py", driver),
            include("hand_tracker", "hand_tracker.launch.py", tracker),
        ]
    )
