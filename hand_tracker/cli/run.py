"""Run the three ROS 2 nodes in this process, without `ros2 launch`."""

import argparse

from hand_tracker.cli.options import add_config, add_ros_arguments
from hand_tracker.ros import require_ros
from hand_tracker.ros.config import Config
from hand_tracker.ros.parameters import NODES, PARAMETERS, parse_assignments


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "parameters", nargs="*", metavar="NAME:=VALUE", help=f"Such as camera:=kinect. Names: {', '.join(PARAMETERS)}."
    )
    add_config(parser)
    parser.add_argument("--node", action="append", choices=NODES, help="Run only this node; may be repeated.")
    add_ros_arguments(parser)


def run(args: argparse.Namespace) -> None:
    overrides = parse_assignments(args.parameters)
    config = Config(args.config) if args.config else None
    require_ros()
    from hand_tracker.ros.process import serve

    wanted = args.node or NODES
    in_pipeline_order = [node for node in NODES if node in wanted]
    serve(in_pipeline_order, overrides, config, args.ros_args)
