"""The nodes' parameters, as one table that the nodes, `hand-tracker run` and the launch files share. Needs no ROS."""

from dataclasses import dataclass, fields
from typing import Any

from hand_tracker.errors import HandTrackerError
from hand_tracker.ros.cameras import PRESETS
from hand_tracker.settings import Settings

STAGES = ("segmentation", "pose", "tracking")
NODES = tuple(f"{stage}_node" for stage in STAGES)
NAMESPACE = "hand_tracker"
READY = "all three nodes are ready"
"""What segmentation_node logs, once, and the replay launch file waits for."""


@dataclass(frozen=True)
class Parameter:
    """`stages` names the nodes that declare it."""

    name: str
    default: Any
    description: str
    stages: tuple[str, ...]
    choices: tuple[str, ...] = ()
    bounds: tuple[float, ...] = ()

    @property
    def constraints(self) -> str:
        """The allowed values in words; empty where any value of the type will do."""
        return " to ".join(map(str, self.bounds)) or ", ".join(self.choices)

    def check(self, value: Any) -> None:
        """For the nodes' own parameters; `Settings` checks the others."""
        if type(value) is not type(self.default):
            raise self._wrong_type(value)
        if self.choices and value not in self.choices:
            raise HandTrackerError(f"{self.name} is {value!r}: choose one of {self.constraints}")

    def parse(self, text: str) -> Any:
        """The value that was typed after `name:=`."""
        try:
            if isinstance(self.default, bool):
                return {"true": True, "false": False}[text.lower()]
            return type(self.default)(text)
        except (KeyError, ValueError) as error:
            raise self._wrong_type(text) from error

    def _wrong_type(self, value: Any) -> HandTrackerError:
        return HandTrackerError(f"{self.name} is {value!r}: give a value of type {type(self.default).__name__}")


_INPUT = ("segmentation",)
NODE_PARAMETERS = (
    Parameter("camera", "default", "Driver whose topic names to use.", _INPUT, tuple(PRESETS)),
    Parameter("depth_topic", "", "Depth image topic, or the namespace above it; empty for the camera's.", _INPUT),
    Parameter("camera_info_topic", "", "The depth image's calibration; empty to look next to the image.", _INPUT),
    Parameter("color_topic", "", "Colour image registered to the depth; empty for the camera's.", _INPUT),
    Parameter("use_color", True, "Whether skin colour helps to find the hand.", _INPUT),
    Parameter("side", "any", "Which hand the skeleton topic follows.", ("tracking",), ("any", "left", "right")),
)
STAGE_PARAMETERS = tuple(Parameter(field.name, field.default, **field.metadata) for field in fields(Settings))
PARAMETERS = {parameter.name: parameter for parameter in (*NODE_PARAMETERS, *STAGE_PARAMETERS)}


def parse_assignments(assignments: list[str]) -> dict[str, Any]:
    """The values of `name:=value` arguments."""
    values = {}
    for assignment in assignments:
        name, separator, text = assignment.partition(":=")
        if not separator or name not in PARAMETERS:
            raise HandTrackerError(f"{assignment!r} sets no parameter: write NAME:=VALUE with {', '.join(PARAMETERS)}")
        values[name] = PARAMETERS[name].parse(text)
    return values
