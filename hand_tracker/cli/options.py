"""Options that several subcommands share."""

import argparse
from collections.abc import Callable
from dataclasses import fields
from typing import Any

from hand_tracker.settings import Settings


def add_settings(parser: argparse.ArgumentParser) -> None:
    """Adds one option per field of `Settings`, which validates the values."""
    group = parser.add_argument_group("tracker settings")
    for setting in fields(Settings):
        notes = []
        if "choices" in setting.metadata:
            notes.append(f"One of: {', '.join(setting.metadata['choices'])}.")
        if "bounds" in setting.metadata:
            notes.append("From {} to {}.".format(*setting.metadata["bounds"]))
        if setting.default != "":
            notes.append(f"Default: {setting.default}.")
        group.add_argument(
            f"--{setting.name.replace('_', '-')}",
            type=type(setting.default),
            default=setting.default,
            help=" ".join([setting.metadata["description"], *notes]).replace("%", "%%"),
        )


def chosen_settings(args: argparse.Namespace) -> dict[str, Any]:
    """The values of the options from `add_settings`, as keyword arguments for `Settings` or `HandTracker`."""
    return {setting.name: getattr(args, setting.name) for setting in fields(Settings)}


def between(lowest: float, highest: float, kind: Callable[[str], float] = float) -> Callable[[str], float]:
    """An argparse `type` for numbers in a closed range."""

    def number(text: str) -> float:
        value = kind(text)
        if not lowest <= value <= highest:
            raise argparse.ArgumentTypeError(f"{text} is out of range: give a value from {lowest} to {highest}")
        return value

    return number


frame_rate = between(0.1, 1000)
