"""Settings files: ROS parameter files, or plain `name: value` lines.

They are read here, since ROS passes over a misspelled name in silence and rejects files that Windows has saved.
"""

from collections.abc import Iterator
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any, NamedTuple

from hand_tracker._util.typed import read_yaml, refuse_typos, refuse_unknown
from hand_tracker.errors import HandTrackerError
from hand_tracker.ros.parameters import NAMESPACE, NODES, PARAMETERS, STAGES, parse_values

_ROS_PARAMETERS = "ros__parameters"  # The key under which a ROS parameter file lists a node's values.
_SECTION_NAMES = (*NODES, NAMESPACE, _ROS_PARAMETERS)


class _Section(NamedTuple):
    pattern: str
    """The keys that lead to it, joined by slashes, as an `fnmatch` pattern. Empty for the top level."""
    values: dict[str, Any]
    is_under_ros_parameters: bool

    @property
    def name(self) -> str:
        return self.pattern.rpartition("/")[2]

    def applies_to(self, node: str) -> bool:
        """Returns whether the pattern matches this full node name, or a namespace that the node is in."""
        return fnmatchcase(node, f"*{self.pattern}") or fnmatchcase(node, f"*{self.pattern}/*")


class Config:
    """A file's sections, each for the nodes that its name matches. Those of other programs' nodes are passed over."""

    def __init__(self, path: str | Path) -> None:
        self._path = path
        tree = read_yaml(path, "settings file")
        self._sections = list(_sections(tree, pattern="", is_under_ros_parameters=False))

    def values(self, node: str, stage: str) -> dict[str, Any]:
        """Returns the values for the node with this full name. Later sections win."""
        values: dict[str, Any] = {}
        try:
            for section in self._sections:
                _check_name(section)
                if section.applies_to(node):
                    values |= parse_values(section.values)
                    _refuse_settings_of_other_stages(section, stage)
        except HandTrackerError as error:
            raise HandTrackerError(f"{self._path}: {error}") from error
        return values

    def for_all_nodes(self, namespace: str = NAMESPACE) -> dict[str, Any]:
        """Returns the values that the three nodes would take under their usual names. Later stages win."""
        values: dict[str, Any] = {}
        for stage in STAGES:
            values |= self.values(f"/{namespace.strip('/')}/{stage}_node", stage)
        return values


def _check_name(section: _Section) -> None:
    """Raises unless the name is one of ours. A section that may be another program's is refused only for a typo."""
    is_wildcard = not section.name or "*" in section.name
    may_be_foreign = section.is_under_ros_parameters or not section.values or is_wildcard
    if may_be_foreign:
        refuse_typos([section.name], _SECTION_NAMES, "section")
    else:
        refuse_unknown([section.name], _SECTION_NAMES, "section")


def _refuse_settings_of_other_stages(section: _Section, stage: str) -> None:
    """Raises if a section that is named after one node holds a setting which only other nodes have."""
    if section.name not in NODES:
        return
    for setting in section.values:
        stages = PARAMETERS[setting].stages
        if stages and stage not in stages:
            raise HandTrackerError(f"{section.name} has no setting {setting}: move it to {stages[0]}_node")


def _sections(tree: dict[str, Any], pattern: str, is_under_ros_parameters: bool) -> Iterator[_Section]:
    """Yields the section of `tree`'s own values, and then those nested in it."""
    values = {key: value for key, value in tree.items() if not isinstance(value, dict) and key != _ROS_PARAMETERS}
    yield _Section(pattern, values, is_under_ros_parameters)
    for key, subtree in tree.items():
        if not isinstance(subtree, dict):
            continue
        is_ros_parameters = key == _ROS_PARAMETERS
        inner_pattern = pattern if is_ros_parameters else f"{pattern}/{key.strip('/')}"
        inner_pattern = inner_pattern.replace("/**", "*")  # ROS's wildcard for any namespace, as `fnmatch` writes it.
        yield from _sections(subtree, inner_pattern, is_under_ros_parameters or is_ros_parameters)
