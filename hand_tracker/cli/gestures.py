"""Teach the tracker hand shapes of your own, for the gestures setting."""

import argparse
import sys
from pathlib import Path
from typing import TYPE_CHECKING

from hand_tracker.cli.options import add_ros_arguments, add_source_options, between, chosen_topics
from hand_tracker.errors import HandTrackerError

if TYPE_CHECKING:
    from hand_tracker.messages.sightings import Sighting


def add_arguments(parser: argparse.ArgumentParser) -> None:
    actions = parser.add_subparsers(dest="action", required=True)
    record = actions.add_parser("record", help="Learn the shape that a hand holds, live or in a recording.")
    record.add_argument("name", metavar="NAME")
    record.add_argument("--source", "--bag", type=Path, help="A bag of depth or of skeletons, or an image folder.")
    record.add_argument("--topic", help="Of HandSkeleton messages. Default, when live: /hand_tracker/skeleton.")
    record.add_argument("--seconds", type=between(0.5, 60), default=3.0, help="From the first hand on. Default: 3.")
    record.add_argument("--replace", action="store_true", help="Overwrite a gesture of this name.")
    add_source_options(record)
    remove = actions.add_parser("remove", help="Forget a gesture.")
    remove.add_argument("name", metavar="NAME")
    listing = actions.add_parser("list", help="Print the names.")
    for action in (record, remove, listing):
        action.add_argument("--file", type=Path, default=Path("gestures.json"), help="Default: gestures.json.")
        action.set_defaults(parser=action)
    add_ros_arguments(record)


def run(args: argparse.Namespace) -> None:
    from hand_tracker._util.typed import refuse_unknown
    from hand_tracker.gestures.templates import check_name, learn, read_templates, write_templates

    file = args.file.expanduser().resolve()
    starts_new_file = not file.exists() and args.action == "record"
    templates = {} if starts_new_file else read_templates(file)
    if args.action == "list":
        sys.stdout.writelines(f"{name}\n" for name in templates)
    elif args.action == "remove":
        if not templates:
            raise HandTrackerError(f"{file} holds no gestures: give another --file")
        refuse_unknown([args.name], templates, "gesture")
        write_templates(file, {name: template for name, template in templates.items() if name != args.name})
    else:
        check_name(args.name)
        if args.name in templates and not args.replace:
            raise HandTrackerError(f"{file} already has {args.name}: choose another name, or add --replace")
        shapes = [sighting.shape for sighting in _sightings(args)]
        write_templates(file, templates | {args.name: learn(shapes)})
        print(f"Learned {args.name} from {len(shapes)} frames. Start the tracker with gestures:={file}")


def _sightings(args: argparse.Namespace) -> list["Sighting"]:
    from hand_tracker.messages.sightings import first_seconds
    from hand_tracker.recordings.sightings import recorded_sightings
    from hand_tracker.ros import require_ros

    if args.source:
        sightings = recorded_sightings(args.source, args.topic, args.calibration, args.rate, chosen_topics(args))
        return first_seconds(sightings, args.seconds)
    require_ros()
    from hand_tracker.ros.sightings import live_sightings

    print(f"Hold the gesture in front of the camera for {args.seconds:g} seconds.", file=sys.stderr)
    return live_sightings(args.topic or "/hand_tracker/skeleton", args.seconds, args.ros_args)
