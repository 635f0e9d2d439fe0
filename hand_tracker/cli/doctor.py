"""Say why no hands come out: check a live camera, or a bag or an image folder."""

import argparse
from pathlib import Path
from typing import TYPE_CHECKING, Any

from hand_tracker.cli.options import add_config, add_ros_arguments, add_source_options, chosen_topics
from hand_tracker.errors import HandTrackerError
from hand_tracker.ros import require_ros

if TYPE_CHECKING:
    from hand_tracker.messages.checkup import Checkup, Finding

_PARAMETER_OF_OPTION = {
    "calibration": "calibration",
    "depth_topic": "depth_topic",
    "info_topic": "camera_info_topic",
    "color_topic": "color_topic",
    "color_info_topic": "color_info_topic",
    "fixed_frame": "fixed_frame",
}
"""The options for reading a recording, each with the nodes' parameter of the same meaning."""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "words",
        nargs="*",
        metavar="SOURCE | NAME:=VALUE",
        help="A recording to check instead of the live graph, and the nodes' parameters, such as camera:=kinect.",
    )
    add_config(parser)
    add_source_options(parser)
    add_ros_arguments(parser)


def run(args: argparse.Namespace) -> None:
    from hand_tracker.messages.checkup import Checkup
    from hand_tracker.ros.config import Config
    from hand_tracker.ros.parameters import DEFAULTS, parse_assignments, settings_among
    from hand_tracker.settings import Settings

    source = None
    if args.words and ":=" not in args.words[0]:
        source = Path(args.words.pop(0))
    in_file = Config(args.config).for_all_nodes() if args.config else {}
    given = in_file | parse_assignments(args.words)
    _synchronize(args, given)
    checkup = Checkup(Settings(**settings_among(given)))
    findings = _check_recording(source, args, checkup) if source else _check_live(DEFAULTS | given, args, checkup)
    for level, text in findings:
        print(f"{level:8}{text}")
    if any(finding.level == "problem" for finding in findings):
        raise HandTrackerError("hands cannot be tracked as things are: fix each problem above")


def _synchronize(args: argparse.Namespace, parameters: dict[str, Any]) -> None:
    """Copies options to parameters and back, so that either works for a live or a recorded camera. Options win."""
    for option, parameter in _PARAMETER_OF_OPTION.items():
        if getattr(args, option):
            parameters[parameter] = str(getattr(args, option))
        elif parameters.get(parameter):
            setattr(args, option, parameters[parameter])
    if not args.color_extrinsics:
        args.color_extrinsics = parameters.get("color_extrinsics", "")
    parameters["color_extrinsics"] = args.color_extrinsics


def _check_live(options: dict[str, Any], args: argparse.Namespace, checkup: "Checkup") -> list["Finding"]:
    require_ros()
    from hand_tracker.ros.doctor import examine_graph

    return examine_graph(options, checkup, args.ros_args)


def _check_recording(source: Path, args: argparse.Namespace, checkup: "Checkup") -> list["Finding"]:
    from hand_tracker.messages.checkup import Finding
    from hand_tracker.recordings.source import open_source

    try:
        with open_source(source, args.calibration, args.rate, chosen_topics(args)) as recording:
            for frame in recording:
                checkup.add(frame)
                if checkup.enough:
                    break
    except HandTrackerError as error:
        return [Finding("problem", str(error))]
    return checkup.findings(recording.name)
