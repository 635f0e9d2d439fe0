"""Render hands and train the models, for the model setting. The same command resumes a stopped run."""

import argparse
from pathlib import Path

from hand_tracker.cli.options import between
from hand_tracker.settings import METHODS


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--out", type=Path, default=Path("models"), metavar="FOLDER", help="A new or empty folder. Default: models."
    )
    parser.add_argument(
        "--method", choices=METHODS, action="append", help="Train only what this method needs; may be repeated."
    )
    parser.add_argument(
        "--start-from",
        type=Path,
        metavar="FOLDER",
        help="Go on training the three networks in this folder of models, which is left as it is.",
    )
    parser.add_argument("--seed", type=between(0, 2**31, int), default=0, help="The shipped models use the default, 0.")
    parser.add_argument(
        "--scale",
        type=between(0.001, 4),
        default=1.0,
        help="Multiplies the renders, and so time and memory. Default: 1.",
    )


def run(args: argparse.Namespace) -> None:
    from hand_tracker.training.everything import steps_for
    from hand_tracker.training.resuming import train

    train(args.out, steps_for(args.method or METHODS, args.start_from), args.scale, args.seed)
    print(f"Wrote the models to {args.out}. Give that folder as the model setting.")
