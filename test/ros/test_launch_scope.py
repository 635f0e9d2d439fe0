"""Our launch file beside a driver's, wherever `launch` is installed. No process is started."""

import pytest

pytest.importorskip("launch_ros", reason="launch_ros comes with a regular ROS install")

from launch import LaunchDescription, LaunchDescriptionSource, LaunchService
from launch.actions import DeclareLaunchArgument, GroupAction, IncludeLaunchDescription, OpaqueFunction
from launch.conditions import IfCondition

from hand_tracker.ros.launch_scope import scoped
from hand_tracker.ros.launching import declare_arguments

DRIVERS_DEFAULTS = {"namespace": "camera", "camera_namespace": "camera", "depth_unit": "16UC1", "rviz": "True"}
OUR_DEFAULTS = {"namespace": "hand_tracker", "camera_namespace": "", "depth_unit": "", "rviz": "false"}


class Bringup:
    """Builds includes, and keeps the arguments that each file ends up with."""

    def __init__(self):
        self.ours, self.drivers = [], []

    def tracker(self, **passed):
        return include(scoped(declare_arguments(rviz=False), [recorder(self.ours)]), passed)

    def driver(self, condition=None, **passed):
        arguments = [DeclareLaunchArgument(name, default_value=value) for name, value in DRIVERS_DEFAULTS.items()]
        return include([*arguments, recorder(self.drivers)], passed, condition)

    def run(self, *actions, **command_line):
        service = LaunchService(noninteractive=True)
        service.include_launch_description(LaunchDescription([include(actions, command_line)]))
        return service.run()


def include(actions, passed, condition=None):
    source = LaunchDescriptionSource(LaunchDescription(list(actions)))
    return IncludeLaunchDescription(source, launch_arguments=passed.items(), condition=condition)


def recorder(seen):
    return OpaqueFunction(function=lambda context: seen.append(dict(context.launch_configurations)))


def in_order(order, driver, tracker):
    return {
        "driver first": [driver, tracker],
        "tracker first": [tracker, driver],
        "driver from a function": [OpaqueFunction(function=lambda _: [driver]), tracker],
    }[order]


@pytest.fixture
def bringup():
    return Bringup()


@pytest.mark.parametrize("order", ["driver first", "tracker first", "driver from a function"])
@pytest.mark.parametrize("passed", [{}, {"namespace": "hands", "camera_namespace": "camera", "depth_unit": "0.001"}])
def test_each_file_keeps_its_own_arguments(bringup, order, passed):
    assert bringup.run(*in_order(order, bringup.driver(), bringup.tracker(**passed))) == 0
    assert bringup.ours[0].items() >= (OUR_DEFAULTS | passed).items()
    assert bringup.drivers[0].items() >= DRIVERS_DEFAULTS.items()


@pytest.mark.parametrize("order", ["driver first", "tracker first"])
@pytest.mark.parametrize("passed", [{}, {"camera_namespace": "/robot/camera"}])
def test_the_command_line_reaches_us_unless_the_driver_has_that_name(bringup, order, passed):
    actions = in_order(order, bringup.driver(IfCondition("true")), bringup.tracker(**passed))
    assert bringup.run(*actions, camera_namespace="robot", max_x="0.3") == 0
    assert bringup.ours[0].items() >= ({"camera_namespace": "", "max_x": "0.3"} | passed).items()
    assert bringup.drivers[0]["camera_namespace"] == "robot"


def test_two_trackers_share_only_what_their_parent_gives(bringup):
    parents = DeclareLaunchArgument("max_hands", default_value="1")
    assert bringup.run(parents, bringup.tracker(namespace="left", side="left"), bringup.tracker()) == 0
    seen = [(each["namespace"], each["side"], each["max_hands"]) for each in bringup.ours]
    assert seen == [("left", "left", "1"), ("hand_tracker", "", "1")]


def test_a_group_that_forwards_nothing_gives_its_own_values(bringup):
    group = GroupAction([bringup.tracker()], forwarding=False, launch_configurations={"namespace": "hands"})
    assert bringup.run(bringup.driver(), group) == 0
    assert bringup.ours[0]["namespace"] == "hands"


def test_a_misspelled_argument_stops_the_launch(bringup):
    assert bringup.run(bringup.tracker(max_hand="1")) == 1
    assert not bringup.ours
