"""Settings files: ROS parameter files, or plain `name: value` lines.

They are read here, since ROS passes over a misspelled name in silence and rejects files that Windows has saved.
"""

from collections.abc import Iterator
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any

from hand_tracker._util.typed import read_yaml, refuse_typos, refuse_unknown
from hand_tracker.errors import HandTrackerError
from hand_tracker.ros.parameters import NAMESPACE, NODES, PARAMETERS, STAGES, parse_values

_MARK = "ros__parameters"


class Config:
    """A file's sections, each for the nodes that its name matches. Those of other programs' nodes are passed over."""

    def __init__(self, path: str | Path) -> None:
        self._path = path
        self._sections = list(_sections(read_yaml(path, "settings file"), "", False))

    def values(self, node: str, stage: str) -> dict[str, Any]:
        """For the node with this full name. Later sections win."""
        values: dict[str, Any] = {}
        try:
            for pattern, given, is_marked in self._sections:
                last = pattern.rpartition("/")[2]
                may_be_foreign = is_marked or not given or not last or "*" in last
                (refuse_typos if may_be_foreign else refuse_unknown)([last], (*NODES, NAMESPACE, _MARK), "section")
                if any(fnmatchcase(node, whole) for whole in (f"*{pattern}", f"*{pattern}/*")):
                    values |= parse_values(given)
                    for name in given if last in NODES else ():
                        if (stages := PARAMETERS[name].stages) and stage not in stages:
                            raise HandTrackerError(f"{last} has no setting {name}: move it to {stages[0]}_node")
        except HandTrackerError as error:
            raise HandTrackerError(f"{self._path}: {error}") from error
        return values

    def for_all_nodes(self, namespace: str = NAMESPACE) -> dict[str, Any]:
        """What the three nodes would take under their usual names."""
        each = (self.values(f"/{namespace.strip('/')}/{stage}_node", stage) for stage in STAGES)
        return {name: value for values in each for name, value in values.items()}


def _sections(tree: dict[str, Any], pattern: str, is_marked: bool) -> Iterator[tuple[str, dict[str, Any], bool]]:
    """Each one's nodes, its values, and whether it is marked as some node's parameters."""
    given = {name: value for name, value in tree.items() if not isinstance(value, dict) and name != _MARK}
    yield pattern, given, is_marked
    for name, value in tree.items():
        if isinstance(value, dict):
            inner = pattern if name == _MARK else f"{pattern}/{name.strip('/')}"
            yield from _sections(value, inner.replace("/**", "*"), is_marked or name == _MARK)
