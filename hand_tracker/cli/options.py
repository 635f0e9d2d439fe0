"""Options that several subcommands share."""

import argparse
from collections.abc import Callable
from dataclasses import fields
from pathlib import Path
from typing import TYPE_CHECKING, Any

from hand_tracker.ros.config import Config
from hand_tracker.ros.parameters import PARAMETERS, settings_among
from hand_tracker.settings import Settings

if TYPE_CHECKING:
    from hand_tracker.recordings.bag_reader import Topics


def add_settings(parser: argparse.ArgumentParser) -> None:
    """Adds one option per field of `Settings`, which validates the values."""
    group = parser.add_argument_group("tracker settings")
    add_config(group)
    for setting in fields(Settings):
        notes = []
        if "choices" in setting.metadata:
            notes.append(f"One of: {', '.join(setting.metadata['choices'])}.")
        if "bounds" in setting.metadata:
            lowest, highest = setting.metadata["bounds"]
            notes.append(f"From {lowest} to {highest}.")
        if setting.default != "":
            notes.append(f"Default: {setting.default}.")
        group.add_argument(
            f"--{setting.name.replace('_', '-')}",
            type=type(setting.default),
            help=" ".join([setting.metadata["description"], *notes]).replace("%", "%%"),
        )


def chosen_settings(args: argparse.Namespace) -> dict[str, Any]:
    """Returns the `add_settings` options as keyword arguments for `Settings`. They win over the settings file."""
    in_file = Config(args.config).for_all_nodes() if args.config else {}
    on_command_line = {name: value for name, value in vars(args).items() if value is not None}
    return settings_among(in_file | on_command_line)


def add_config(parser: "argparse._ActionsContainer") -> None:
    parser.add_argument("--config", type=Path, metavar="FILE", help="A settings file like config/hand_tracker.yaml.")


def add_ros_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--ros-args", nargs=argparse.REMAINDER, default=[], help="The rest goes to ROS: remappings, log levels."
    )


def add_source_options(parser: argparse.ArgumentParser) -> None:
    """Adds the options for `open_source`."""
    source = parser.add_argument_group("reading a recording")
    source.add_argument("--calibration", type=Path, metavar="FILE", help="A camera_info.yaml to use for the depth.")
    source.add_argument("--rate", type=frame_rate, metavar="HZ", help="A folder's frames a second. Default: 30.")
    source.add_argument("--depth-topic", metavar="TOPIC", help="A bag's depth images, if it has several.")
    source.add_argument("--info-topic", metavar="TOPIC", help="The depth camera's CameraInfo.")
    source.add_argument("--color-topic", metavar="TOPIC", help="The colour images; '' for none.")
    source.add_argument("--color-info-topic", metavar="TOPIC", help="The colour camera's CameraInfo.")
    for name, metavar in (("color_extrinsics", "POSE"), ("fixed_frame", "FRAME")):
        description = PARAMETERS[name].description
        source.add_argument(f"--{name.replace('_', '-')}", default="", metavar=metavar, help=description)


def chosen_topics(args: argparse.Namespace) -> "Topics":
    """Returns the bag options that were given for `add_source_options`."""
    from hand_tracker.recordings.bag_reader import Topics

    return Topics(
        depth=args.depth_topic,
        info=args.info_topic,
        color=args.color_topic,
        color_info=args.color_info_topic,
        color_extrinsics=args.color_extrinsics,
        fixed_frame=args.fixed_frame,
    )


def between(lowest: float, highest: float, kind: Callable[[str], float] = float) -> Callable[[str], float]:
    """Returns an argparse `type` for numbers in a closed range."""

    def number(text: str) -> float:
        value = kind(text)
        if not lowest <= value <= highest:
            raise argparse.ArgumentTypeError(f"{text} is out of range: give a value from {lowest} to {highest}")
        return value

    return number


frame_rate = between(0.1, 1000)  # Hz
frame_count = between(1, 999_999, int)
random_seed = between(0, 2**32 - 1, int)
