"""What users can set. Python arguments, command-line options and node parameters all come from this table."""

from dataclasses import dataclass, field, fields
from typing import Any

from hand_tracker.errors import HandTrackerError

METHODS = ("unified", "paper", "ghand")

_MODELLED = ("segmentation", "pose")
_PROPOSALS = ("network", "all")
_ANYWHERE = 5.0


def _setting(default: Any, description: str, stages: tuple[str, ...], **limits: tuple[Any, ...]) -> Any:
    """`limits` is `bounds=(lowest, highest)` or `choices=(...)`; `stages` names the stages that read it."""
    return field(default=default, metadata={"description": description, "stages": stages, **limits})


def _wall(default: float, where: str) -> Any:
    description = f"Hands {where} of the camera's optical frame are ignored, in metres."
    return _setting(default, description, ("segmentation",), bounds=(-_ANYWHERE, _ANYWHERE))


@dataclass(frozen=True)
class Settings:
    """Validated on construction."""

    method: str = _setting(
        "unified", "Which pipeline finds hands and their pose.", (*_MODELLED, "tracking"), choices=METHODS
    )
    proposals: str = _setting(
        "network", "What proposes joints in unified; all adds both papers' forests.", ("pose",), choices=_PROPOSALS
    )
    device: str = _setting("cpu", "Where the pose forests run.", ("pose",), choices=("cpu", "cuda"))
    model: str = _setting("", "Folder written by `hand-tracker train`; empty for the shipped models.", _MODELLED)
    max_hands: int = _setting(
        2, "Most hands that unified reports at once.", ("segmentation", "tracking"), bounds=(1, 4)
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
    min_x: float = _wall(-_ANYWHERE, "left of this x")
    max_x: float = _wall(_ANYWHERE, "right of this x")
    min_y: float = _wall(-_ANYWHERE, "above this y")
    max_y: float = _wall(_ANYWHERE, "below this y")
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
            name, value, kind = setting.name, getattr(self, setting.name), type(setting.default)
            if isinstance(value, bool) or not isinstance(value, (int, float) if kind is float else kind):
                raise HandTrackerError(f"{name} is {value!r}: give a value of type {kind.__name__}")
            choices, bounds = setting.metadata.get("choices"), setting.metadata.get("bounds")
            if choices and value not in choices:
                raise HandTrackerError(f"{name} is {value!r}: choose one of {', '.join(choices)}")
            if bounds and not bounds[0] <= value <= bounds[1]:
                raise HandTrackerError(f"{name} is {value}: give a value from {bounds[0]} to {bounds[1]}")
        if (self.device, self.method, self.proposals) == ("cuda", "unified", "network"):
            raise HandTrackerError("device is cuda, but unified has nothing to run there: choose method ghand, or cpu")
        for axis in ("distance", "x", "y"):
            lowest, highest = getattr(self, f"min_{axis}"), getattr(self, f"max_{axis}")
            if lowest >= highest:
                raise HandTrackerError(f"min_{axis} is {lowest}: it must be below max_{axis} ({highest})")

    @property
    def hand_limit(self) -> int:
        """Both papers track one hand: the nearest. They have no reliable way to tell a second one from clutter."""
        return self.max_hands if self.method == "unified" else 1

    def in_workspace(self, x: float, y: float, z: float) -> bool:
        """Whether a hand with its middle here counts."""
        return self.min_x <= x <= self.max_x and self.min_y <= y <= self.max_y and z <= self.max_distance
