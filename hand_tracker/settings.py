"""What users can set. Python arguments, command-line options and node parameters all come from this table."""

from dataclasses import Field, dataclass, field, fields
from typing import Any

from hand_tracker.errors import HandTrackerError

METHODS = ("unified", "fused", "paper", "ghand")

_STAGES_WITH_MODELS = ("segmentation", "pose")
_PROPOSALS = ("network", "all")
_WORKSPACE_LIMIT_M = 5.0
"""How far from the optical axis the sides of the workspace can be, and are by default."""


def _setting(default: Any, description: str, stages: tuple[str, ...], **limits: tuple[Any, ...]) -> Any:
    """Declares a field of `Settings`.

    `stages` names the stages that read it. `limits` is `bounds=(lowest, highest)` or `choices=(...)`.
    """
    return field(default=default, metadata={"description": description, "stages": stages, **limits})


def _workspace_side(default: float, where: str) -> Any:
    """Declares a field for one side of the box outside which hands are ignored."""
    description = f"Hands {where} of the camera's optical frame are ignored, in metres."
    return _setting(default, description, ("segmentation",), bounds=(-_WORKSPACE_LIMIT_M, _WORKSPACE_LIMIT_M))


def _check_value(setting: Field[Any], value: Any) -> None:
    """Raises unless a value has the setting's type, and is among its choices or within its bounds."""
    name = setting.name
    kind = type(setting.default)
    accepted_types = (int, float) if kind is float else kind
    if isinstance(value, bool) or not isinstance(value, accepted_types):  # To Python, a bool is an int.
        raise HandTrackerError(f"{name} is {value!r}: give a value of type {kind.__name__}")
    choices = setting.metadata.get("choices")
    if choices and value not in choices:
        raise HandTrackerError(f"{name} is {value!r}: choose one of {', '.join(choices)}")
    if "bounds" in setting.metadata:
        lowest, highest = setting.metadata["bounds"]
        if not lowest <= value <= highest:
            raise HandTrackerError(f"{name} is {value}: give a value from {lowest} to {highest}")


@dataclass(frozen=True)
class Settings:
    """The tracker's settings. Construction raises if one is invalid, or if two contradict each other."""

    method: str = _setting(
        "unified", "Which pipeline finds hands and their pose.", (*_STAGES_WITH_MODELS, "tracking"), choices=METHODS
    )
    proposals: str = _setting(
        "network", "What proposes joints in unified; all adds both papers' forests.", ("pose",), choices=_PROPOSALS
    )
    device: str = _setting("cpu", "Where the pose forests run.", ("pose",), choices=("cpu", "cuda"))
    model: str = _setting(
        "", "Folder written by `hand-tracker train`; empty for the shipped models.", _STAGES_WITH_MODELS
    )
    landmark_model: str = _setting(
        "", "MediaPipe's .tflite or .task file, for fused; empty for that of `get-landmark-model`.", ("pose",)
    )
    max_hands: int = _setting(
        2, "Most hands that unified and fused report at once.", ("segmentation", "tracking"), bounds=(1, 4)
    )
    min_distance: float = _setting(
        0.15, "Depth readings nearer than this are ignored, in metres.", ("segmentation",), bounds=(0.05, 5.0)
    )
    max_distance: float = _setting(
        1.5, "Hands are not looked for beyond this depth, in metres.", ("segmentation",), bounds=(0.1, 5.0)
    )
    depth_unit: float = _setting(
        0.0,
        "Metres per unit of depth; 0 for 16-bit millimetres and float metres.",
        ("segmentation",),
        bounds=(0.0, 1.0),
    )
    min_x: float = _workspace_side(-_WORKSPACE_LIMIT_M, "left of this x")
    max_x: float = _workspace_side(_WORKSPACE_LIMIT_M, "right of this x")
    min_y: float = _workspace_side(-_WORKSPACE_LIMIT_M, "above this y")
    max_y: float = _workspace_side(_WORKSPACE_LIMIT_M, "below this y")
    skin_model: str = _setting(
        "", "File written by `hand-tracker train-skin`; empty for the Jones-Rehg model.", ("segmentation",)
    )
    min_confidence: float = _setting(
        0.5, "Confidence that a hand must reach before it is reported.", ("tracking",), bounds=(0.0, 1.0)
    )
    gestures: str = _setting(
        "", "File written by `hand-tracker gestures record`; empty for the built-in gestures alone.", ("tracking",)
    )

    def __post_init__(self) -> None:
        for setting in fields(self):
            _check_value(setting, getattr(self, setting.name))
        if self.device == "cuda" and not self.is_a_papers_method and self.proposals == "network":
            raise HandTrackerError(
                f"device is cuda, but {self.method} has nothing to run there: choose method ghand, or cpu"
            )
        for axis in ("distance", "x", "y"):
            lowest = getattr(self, f"min_{axis}")
            highest = getattr(self, f"max_{axis}")
            if lowest >= highest:
                raise HandTrackerError(f"min_{axis} is {lowest}: it must be below max_{axis} ({highest})")

    @property
    def is_a_papers_method(self) -> bool:
        """Whether forests give the joints, as in one of the two papers."""
        return self.method in ("paper", "ghand")

    @property
    def hand_limit(self) -> int:
        """The most hands to track. Both papers track one."""
        return 1 if self.is_a_papers_method else self.max_hands

    def in_workspace(self, x: float, y: float, z: float) -> bool:
        """Whether a hand centred on this point, in metres in the optical frame, is inside the workspace."""
        return self.min_x <= x <= self.max_x and self.min_y <= y <= self.max_y and z <= self.max_distance
