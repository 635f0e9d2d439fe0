"""The nodes' parameters, as one table that the nodes, `hand-tracker run` and the launch files share. Needs no ROS."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any

from hand_tracker._util.typed import refuse_unknown
from hand_tracker.errors import HandTrackerError
from hand_tracker.ros.cameras import PRESETS
from hand_tracker.settings import Settings

STAGES = ("segmentation", "pose", "tracking")
NODES = tuple(f"{stage}_node" for stage in STAGES)
NAMESPACE = "hand_tracker"
READY = "all three nodes are ready"
"""What segmentation_node logs, once."""

_PATH_PARAMETERS = ("model", "landmark_model", "skin_model", "gestures", "calibration")
_BOOLEANS = {"true": True, "yes": True, "on": True, "1": True, "false": False, "no": False, "off": False, "0": False}
_YAML_NULLS = ("~", "null")


@dataclass(frozen=True)
class Parameter:
    """One ROS parameter. Its type is that of `default`, and `stages` names the nodes that declare it."""

    name: str
    default: Any
    description: str
    stages: tuple[str, ...]
    choices: tuple[str, ...] = ()
    bounds: tuple[float, ...] = ()

    @property
    def constraints(self) -> str:
        """The allowed values in words; empty where any value of the type will do."""
        if self.bounds:
            return " to ".join(map(str, self.bounds))
        return ", ".join(self.choices)

    def parse(self, given: Any) -> Any:
        """Returns the value of what was typed, or of what ROS has made of it. `Settings` checks the bounds."""
        text = " ".join(map(str, given)) if isinstance(given, list) else str(given)
        text = text.strip()
        if isinstance(self.default, str):
            return self._parse_string(text, given)
        return self._parse_boolean_or_number(text, given)

    def _parse_boolean_or_number(self, text: str, given: Any) -> Any:
        kind = type(self.default)
        try:
            if kind is bool:
                return _BOOLEANS[text.lower()]
            return kind(text.removesuffix(".0"))  # So that 2.0 will do for an integer.
        except (KeyError, ValueError) as error:
            example = str(self.default).lower()
            raise HandTrackerError(
                f"{self.name} is {given!r}: give a value of type {kind.__name__}, such as {example}"
            ) from error

    def _parse_string(self, text: str, given: Any) -> str:
        if self.choices and text.lower() not in self.choices:
            raise HandTrackerError(f"{self.name} is {given!r}: choose one of {self.constraints}")
        if text in _YAML_NULLS:
            return ""
        if self.name in _PATH_PARAMETERS and text.startswith("~/"):
            return str(Path(text).expanduser())
        return text.lower() if self.choices else text


_INPUT = ("segmentation",)  # The stage that reads the camera.
_OUTPUT = ("tracking",)  # The stage that publishes the hands.
NODE_PARAMETERS = (
    Parameter("camera", "default", "Driver whose topic names to use.", _INPUT, tuple(PRESETS)),
    Parameter("camera_namespace", "", "The driver's namespace; empty for its usual one.", _INPUT),
    Parameter("depth_topic", "", "Depth image topic, or the namespace above it; empty for the camera's.", _INPUT),
    Parameter("camera_info_topic", "", "The depth image's calibration; empty to look next to the image.", _INPUT),
    Parameter("calibration", "", "A calibration file to use in place of the depth's camera_info.", _INPUT),
    Parameter("color_topic", "", "Colour image topic; empty for the camera's.", _INPUT),
    Parameter("color_info_topic", "", "The colour image's calibration; empty to look next to the image.", _INPUT),
    Parameter(
        "color_extrinsics",
        "",
        "The colour camera's pose in the depth's optical frame: x y z, then optionally roll pitch yaw; empty for TF's.",
        _INPUT,
    ),
    Parameter("use_color", True, "Whether colour is read: for its skin, or for method fused.", _INPUT),
    Parameter("fixed_frame", "", "For a camera that moves: a TF frame that does not.", _INPUT),
    Parameter("view_frame", "", "A static TF frame to publish on the depth image's, for RViz; empty for none.", _INPUT),
    Parameter("side", "any", "Which hand the skeleton and palm topics follow.", _OUTPUT, ("any", "left", "right")),
    Parameter("tf_prefix", "", "Goes before the hands' TF frame names.", _OUTPUT),
    Parameter("tf_joints", False, "Whether each joint has a TF frame too.", _OUTPUT),
    Parameter("use_sim_time", False, "Whether to follow /clock.", ()),  # rclpy declares it.
)
STAGE_PARAMETERS = tuple(Parameter(field.name, field.default, **field.metadata) for field in fields(Settings))
PARAMETERS = {parameter.name: parameter for parameter in (*NODE_PARAMETERS, *STAGE_PARAMETERS)}
DEFAULTS = {name: parameter.default for name, parameter in PARAMETERS.items()}


def parse_values(given: Mapping[str, Any]) -> dict[str, Any]:
    """Converts each value to its parameter's type. An unknown name raises."""
    refuse_unknown(given, PARAMETERS)
    return {name: PARAMETERS[name].parse(value) for name, value in given.items()}


def parse_assignments(assignments: list[str]) -> dict[str, Any]:
    """Returns the values of `name:=value` arguments, by name."""
    for assignment in assignments:
        if ":=" not in assignment:
            raise HandTrackerError(f"{assignment!r} sets no parameter: write NAME:=VALUE with {', '.join(PARAMETERS)}")
    texts = dict(assignment.split(":=", 1) for assignment in assignments)
    return parse_values(texts)


def settings_among(values: Mapping[str, Any]) -> dict[str, Any]:
    """Returns the values that are keyword arguments of `Settings`."""
    return {each.name: values[each.name] for each in STAGE_PARAMETERS if each.name in values}
