"""Say why no hands come out: check a live camera, or a bag or an image folder."""

import argparse
from pathlib import Path
from typing import TYPE_CHECKING, Any

from hand_tracker.cli.options import add_config, add_ros_arguments, add_source_options, chosen_topics
from hand_tracker.errors import HandTrackerError
from hand_tracker.ros import require_ros

if TYPE_CHECKING:
    from hand_tracker.messages.checkup import Checkup, Finding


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

    source = Path(args.words.pop(0)) if args.words and ":=" not in args.words[0] else None
    given = (Config(args.config).for_all_nodes() if args.config else {}) | parse_assignments(args.words)
    # An option and a parameter of the same meaning do the same, whether the camera is live or recorded.
    for option in ("calibration", "depth_topic", "info_topic", "color_topic", "color_info_topic", "fixed_frame"):
        parameter = "camera_info_topic" if option == "info_topic" else option
        if getattr(args, option):
            given[parameter] = str(getattr(args, option))
        elif given.get(parameter):
            setattr(args, option, given[parameter])
    args.color_extrinsics = given["color_extrinsics"] = args.color_extrinsics or given.get("color_extrinsics", "")
    checkup = Checkup(Settings(**settings_among(given)))
    findings = _recorded(source, args, checkup) if source else _live(DEFAULTS | given, args, checkup)
    for level, text in findings:
        print(f"{level:8}{text}")
    if any(finding.level == "problem" for finding in findings):
        raise HandTrackerError("hands cannot be tracked as things are: fix each problem above")


def _live(options: dict[str, Any], args: argparse.Namespace, checkup: "Checkup") -> list["Finding"]:
    require_ros()
    from hand_tracker.ros.doctor import examine_graph

    return examine_graph(options, checkup, args.ros_args)


def _recorded(source: Path, args: argparse.Namespace, checkup: "Checkup") -> list["Finding"]:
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
