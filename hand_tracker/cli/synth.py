"""Generate a labelled RGB-D sequence of a moving hand, as a ROS 2 bag or an image folder."""

import argparse
from pathlib import Path

from hand_tracker.cli.options import frame_count, frame_rate, random_seed


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("out", type=Path, metavar="OUT", help="A new or empty folder.")
    parser.add_argument("--format", choices=("bag", "folder"), default="bag", help="Default: %(default)s.")
    parser.add_argument("--frames", type=frame_count, default=150, help="Default: %(default)s.")
    parser.add_argument("--seed", type=random_seed, default=0, help="Chooses the scene. Default: %(default)s.")
    parser.add_argument("--side", choices=("left", "right"), default="right", help="Default: %(default)s.")
    parser.add_argument(
        "--rate", type=frame_rate, default=30.0, metavar="HZ", help="Frames a second. Default: %(default)s."
    )


def run(args: argparse.Namespace) -> None:
    from tqdm import tqdm

    from hand_tracker.synthesis.saving import write_bag, write_folder
    from hand_tracker.synthesis.sequence import KINECT, generate_sequence

    write = write_bag if args.format == "bag" else write_folder
    sequence = generate_sequence(args.frames, args.seed, KINECT, args.rate, args.side)
    with tqdm(sequence, desc="Rendering", total=args.frames, unit="frame", leave=False, disable=None) as frames:
        write(args.out, frames, KINECT)
    print(f"Wrote {args.out}: {args.frames} labelled frames at {args.rate:g} Hz.")
