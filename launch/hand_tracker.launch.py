"""Tracks hands from a camera whose driver is already running."""

from launch import LaunchDescription
from launch.actions import OpaqueFunction

from hand_tracker.ros.launch_scope import scoped
from hand_tracker.ros.launching import declare_arguments, rviz_processes, tracker_processes


def generate_launch_description() -> LaunchDescription:
    actions = [OpaqueFunction(function=tracker_processes), OpaqueFunction(function=rviz_processes)]
    return LaunchDescription(scoped(declare_arguments(rviz=False), actions))
