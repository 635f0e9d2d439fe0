"""Run the three ROS 2 nodes in this process, without `ros2 launch`."""

import argparse
from pathlib import Path

from hand_tracker.errors import HandTrackerError
from hand_tracker.ros import require_ros
from hand_tracker.ros.parameters import NODES, PARAMETERS, parse_assignments


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "parameters", nargs="*", metavar="NAME:=VALUE", help=f"Such as camera:=kinect. Names: {', '.join(PARAMETERS)}."
    )
    parser.add_argument("--config", type=Path, metavar="FILE", help="A parameter file like config/hand_tracker.yaml.")
    parser.add_argument("--node", action="append", choices=NODES, help="Run only this node; may be repeated.")
    parser.add_argument(
        "--ros-args", nargs=argparse.REMAINDER, default=[], help="The rest goes to ROS: remappings, log levels."
    )


def run(args: argparse.Namespace) -> None:
    overrides = parse_assignments(args.parameters)
    if args.config and not args.config.is_file():
        raise HandTrackerError(f"there is no parameter file {args.config}: correct --config")
    require_ros()
    from hand_tracker.ros.process import serve

    config = ["--params-file", str(args.config)] if args.config else []
    serve([node for node in NODES if node in (args.node or NODES)], overrides, [*config, *args.ros_args])
