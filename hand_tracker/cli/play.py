"""Publish a bag or an image folder on ROS 2, where `ros2 bag play` is missing or cannot read it."""

import argparse
from collections.abc import Iterator
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from hand_tracker.cli.options import add_ros_arguments, between, frame_rate
from hand_tracker.errors import HandTrackerError
from hand_tracker.ros import require_ros

if TYPE_CHECKING:
    from hand_tracker.recordings.salvage import Stored


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("source", type=Path, metavar="SOURCE", help="An image folder, or a ROS 2 or ROS 1 bag.")
    parser.add_argument("--loop", action="store_true", help="Repeat it until Ctrl-C.")
    parser.add_argument("--speed", type=between(0.01, 100), default=1.0, help="Times its own. Default: 1.")
    parser.add_argument("--clock", action="store_true", help="Publish the recording's time on /clock.")
    parser.add_argument("--rate", type=frame_rate, metavar="HZ", help="A folder's frames a second. Default: 30.")
    add_ros_arguments(parser)


def run(args: argparse.Namespace) -> None:
    require_ros()
    from hand_tracker.recordings.bag import Bag
    from hand_tracker.recordings.bag_types import CAMERA_INFO, IMAGE
    from hand_tracker.recordings.bag_writer import COLOR_TOPIC, DEPTH_TOPIC, INFO_TOPIC
    from hand_tracker.recordings.source import is_image_folder
    from hand_tracker.ros.playback.replay import replay

    play = partial(replay, speed=args.speed, loop=args.loop, clock=args.clock, ros_arguments=args.ros_args)
    if is_image_folder(args.source):
        next(_folder_messages(args))  # A folder that cannot be read is refused now, not when a subscriber comes.
        types = {INFO_TOPIC: CAMERA_INFO, COLOR_TOPIC: IMAGE, DEPTH_TOPIC: IMAGE}
        play(types, lambda: _folder_messages(args))
    elif args.rate:
        raise HandTrackerError(f"{args.source} is a bag, which has a pace of its own: use --speed, not --rate")
    else:
        with closing(Bag(args.source)) as bag:
            play(bag.types, lambda: bag.serialized(bag.types))


def _folder_messages(args: argparse.Namespace) -> Iterator["Stored"]:
    from hand_tracker.recordings.bag_types import serialize
    from hand_tracker.recordings.bag_writer import frame_messages
    from hand_tracker.recordings.salvage import Stored
    from hand_tracker.recordings.source import open_source

    with open_source(args.source, rate=args.rate) as recording:
        for frame in recording:
            time_ns = round(frame.stamp * 1e9)
            for topic, message in frame_messages(frame).items():
                yield Stored(topic, message.__msgtype__, time_ns, serialize(message))
