"""Render hands and train the models from nothing, for the model setting."""

import argparse
from pathlib import Path

from hand_tracker.errors import HandTrackerError
from hand_tracker.files import new_folder

_SCALES = (0.001, 4.0)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--out", type=Path, default=Path("models"), metavar="FOLDER", help="A new or empty folder (default: models)."
    )
    parser.add_argument("--seed", type=int, default=0, help="The shipped models use the default, 0.")
    parser.add_argument(
        "--scale", type=float, default=1.0, help="Multiplies the number of renders, and so time and memory (default: 1)."
    )


def run(args: argparse.Namespace) -> None:
    if not _SCALES[0] <= args.scale <= _SCALES[1]:
        raise HandTrackerError(f"--scale is {args.scale}: give a value from {_SCALES[0]} to {_SCALES[1]}")
    if args.seed < 0:
        raise HandTrackerError(f"--seed is {args.seed}: give 0 or more")

    from hand_tracker.training.paper import train_paper

    with new_folder(args.out) as folder:
        train_paper(folder, args.scale, args.seed)
    print(f"Wrote the models to {args.out}. Give that folder as the model setting.")
