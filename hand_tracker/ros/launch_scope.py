"""Keeps our launch arguments apart from those of the other files that a bring-up file includes.

`launch` has one table of arguments for all files. So a driver's `namespace` or `depth_unit` would become ours, and
ours the driver's. The table does not say who set a name, and `launch` has no call that does. But it visits actions
by recursion, so the call stack holds each action that encloses ours, together with that action's siblings.
"""

import inspect
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from launch import LaunchContext
from launch.actions import (
    DeclareLaunchArgument,
    IncludeLaunchDescription,
    OpaqueFunction,
    PopLaunchConfigurations,
    PushLaunchConfigurations,
    ResetLaunchConfigurations,
    SetLaunchConfiguration,
    UnsetLaunchConfiguration,
)
from launch.substitution import Substitution
from launch.substitutions import TextSubstitution
from launch.utilities import normalize_to_list_of_substitutions

from hand_tracker._util.typed import refuse_typos

_SHARED_BY_CONVENTION = {"use_sim_time"}


class OwnArgument(DeclareLaunchArgument):
    """An argument of one of this package's launch files. Two trackers in one bring-up file may share it."""


class _Level(NamedTuple):
    """An action that encloses ours, and its children before and after the one that holds us."""

    action: Any
    before: list[Any]
    after: list[Any]


@dataclass
class _Origins:
    """Argument names, by who gave them."""

    passed: set[str] = field(default_factory=set)
    """To our file, by its include or its command line."""
    enclosing: set[str] = field(default_factory=set)
    """By the files that include ours, or by their command line."""
    earlier: set[str] = field(default_factory=set)
    """By or to other included files, before ours."""
    later: set[str] = field(default_factory=set)
    """The same, after ours."""
    setters: list[Any] = field(default_factory=list)
    """The actions that gave the `enclosing` names their values, in order."""


def scoped(arguments: list[OwnArgument], actions: list[Any]) -> list[Any]:
    """Declares the arguments and runs the actions, taking only what is meant for us and leaving nothing behind."""
    names = {argument.name for argument in arguments}
    return [
        PushLaunchConfigurations(),
        OpaqueFunction(function=_hide_foreign_values, args=[names]),
        *arguments,
        *actions,
        PopLaunchConfigurations(),
        OpaqueFunction(function=_withdraw_passed_values, args=[names]),
    ]


def _hide_foreign_values(context: LaunchContext, names: set[str]) -> list[Any]:
    origins = _origins(context.launch_configurations)
    refuse_typos(origins.passed, names)
    handed_down = origins.enclosing - origins.earlier - origins.later
    return [UnsetLaunchConfiguration(name) for name in names - origins.passed - handed_down - _SHARED_BY_CONVENTION]


def _withdraw_passed_values(context: LaunchContext, names: set[str]) -> list[Any]:
    """An include sets its arguments outside our scope, where a later file would take them for its own."""
    origins = _origins(context.launch_configurations)
    passed = (names & origins.passed) - _SHARED_BY_CONVENTION
    withdrawn = passed - origins.earlier - origins.enclosing
    restored = passed & origins.later & {_text(setter.name) for setter in origins.setters}
    return [
        *(UnsetLaunchConfiguration(name) for name in withdrawn | restored),
        *(setter for setter in origins.setters if _text(setter.name) in restored),
    ]


def _origins(all_names: Collection[str]) -> _Origins:
    origins = _Origins()
    levels = list(_enclosing_actions())
    includes = [index for index, level in enumerate(levels) if isinstance(level.action, IncludeLaunchDescription)]
    if not includes:  # A program has handed our description straight to a LaunchService.
        origins.enclosing.update(all_names)
        return origins
    origins.passed = _passed_to(levels[includes[0]].action)
    for level in levels[includes[0] + 1 :]:
        setters = [each for each in level.before if isinstance(each, DeclareLaunchArgument | SetLaunchConfiguration)]
        origins.setters[:0] = setters
        origins.enclosing.update(_text(setter.name) for setter in setters)
        for action in level.before:
            origins.earlier.update(_claimed_by_includes(action))
        for action in level.after:
            origins.later.update(_claimed_by_includes(action))
        if any(isinstance(action, ResetLaunchConfigurations) for action in level.before):
            origins.enclosing.update(all_names)  # GroupAction(forwarding=False) has kept only what it was given.
            break
    return origins


def _enclosing_actions() -> Iterator[_Level]:
    """From the innermost outward."""
    frame = inspect.currentframe()
    while frame is not None:
        visit = frame.f_locals
        if frame.f_code.co_name == "visit_all_entities_and_collect_futures" and "sub_entity" in visit:
            children = list(visit["sub_entities"])
            position = children.index(visit["sub_entity"])
            yield _Level(visit["entity"], children[:position], children[position + 1 :])
        frame = frame.f_back


def _claimed_by_includes(action: Any, is_included: bool = False) -> Iterator[str]:
    """The names that the files included by this action declare, or are passed."""
    if isinstance(action, IncludeLaunchDescription):
        is_included = True
        yield from _passed_to(action)
    if is_included and isinstance(action, DeclareLaunchArgument) and not isinstance(action, OwnArgument):
        yield action.name
    children = list(action.describe_sub_entities())
    for _condition, conditional_children in action.describe_conditional_sub_entities():
        children += conditional_children
    for child in children:
        yield from _claimed_by_includes(child, is_included)


def _passed_to(include: IncludeLaunchDescription) -> set[str]:
    return {_text(name) for name, _ in include.launch_arguments}


def _text(name: str | list[Substitution]) -> str:
    parts = normalize_to_list_of_substitutions(name)
    return "".join(part.text if isinstance(part, TextSubstitution) else part.describe() for part in parts)
