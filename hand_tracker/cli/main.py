"""A metric 3D hand skeleton from a depth stream."""

import argparse
import logging
import os
import re
import sys
from collections.abc import Sequence
from importlib import import_module

from hand_tracker.errors import HandTrackerError

COMMANDS = (
    "demo",
    "run",
    "doctor",
    "get-landmark-model",
    "play",
    "track",
    "gestures",
    "workbench",
    "evaluate",
    "synth",
    "train",
    "train-skin",
)
"""Each is a module here with a docstring, `add_arguments(parser)` and `run(args)`, which does its heavy imports."""

INTERRUPTED = 130
"""What shells report for a command stopped by Ctrl-C."""

_INSTALL_ADVICE = (
    "in a ROS 2 workspace, run src/hand_tracker/scripts/install-python-packages and then colcon build; "
    "elsewhere, install this package with pip"
)


def main(argv: Sequence[str] | None = None) -> int:
    """Runs one subcommand and returns the exit status."""
    words = sys.argv[1:] if argv is None else list(argv)
    # OpenCV would log its own lines ahead of our one-line errors.
    os.environ.setdefault("OPENCV_LOG_LEVEL", "SILENT")
    logging.basicConfig(format="hand-tracker: warning: %(message)s")
    # Only the module of the chosen command is imported. The help and the usage message need them all.
    commands = [words[0]] if words and words[0] in COMMANDS else COMMANDS
    try:
        args, unknown = _parser(commands).parse_known_args(words)
        if unknown:
            _refuse(args.parser, unknown[0])
        args.subcommand(args)
    except (HandTrackerError, OSError) as error:
        print("hand-tracker: error:", *str(error).split(), file=sys.stderr)
        return 1
    except ModuleNotFoundError as error:
        print(f"hand-tracker: error: {error}: {_INSTALL_ADVICE}", file=sys.stderr)
        return 1
    except (KeyboardInterrupt, SystemError) as error:
        if not _is_interrupt(error):
            raise
        return INTERRUPTED
    return 0


def _refuse(parser: argparse.ArgumentParser, word: str) -> None:
    """Exits with a usage error about a word that the parser did not take."""
    from hand_tracker._util.typed import nearest_name

    if not word.startswith("-"):
        parser.error(f"{word} is one too many")
    options = re.findall(r"--[a-z-]+", parser.format_usage()) or ["--help"]
    nearest = nearest_name(word.partition("=")[0], options)
    parser.error(f"there is no option {word}: did you mean {nearest}?")


def _is_interrupt(error: BaseException | None) -> bool:
    """Ctrl-C during compiled code surfaces as the cause of a `SystemError`, or of several."""
    if error is None:
        return False
    return isinstance(error, KeyboardInterrupt) or _is_interrupt(error.__cause__)


def _parser(commands: Sequence[str]) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="hand-tracker", description=__doc__)
    subparsers = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for name in commands:
        module = import_module(f"hand_tracker.cli.{name.replace('-', '_')}")
        description = module.__doc__ or ""
        first_line = description.partition("\n")[0]
        subparser = subparsers.add_parser(name, help=first_line, description=description)
        module.add_arguments(subparser)
        subparser.set_defaults(subcommand=module.run, parser=subparser)
    return parser
