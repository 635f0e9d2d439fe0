"""Get MediaPipe's hand landmark network (Apache-2.0) from its makers' package, for method fused."""

import argparse


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--out",
        default="",
        metavar="FILE",
        help="For the landmark_model setting. Default: where fused looks.",
    )


def run(args: argparse.Namespace) -> None:
    from hand_tracker.models.landmark_file import get_landmark_network, landmark_path

    path = landmark_path(args.out)
    get_landmark_network(path)
    print(f"The landmark network is in {path}.")
