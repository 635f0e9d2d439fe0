"""What users can set. Python arguments, command-line options and node parameters all come from this table."""

from dataclasses import dataclass, field, fields
from typing import Any

from hand_tracker.errors import HandTrackerError

METHODS = ("paper",)


def _setting(default: Any, description: str, stages: tuple[str, ...], **limits: tuple[Any, ...]) -> Any:
    """`limits` is `bounds=(lowest, highest)` or `choices=(...)`; `stages` names the stages that read it."""
    return field(default=default, metadata={"description": description, "stages": stages, **limits})


@dataclass(frozen=True)
class Settings:
    """Validated on construction."""

    method: str = _setting("paper", "Which pipeline estimates the pose.", ("pose",), choices=METHODS)
    model: str = _setting("", "Folder written by `hand-tracker train`; empty for the shipped models.", ("pose",))
    max_hands: int = _setting(1, "Most hands reported at once.", ("segmentation", "tracking"), bounds=(1, 4))
    min_distance: float = _setting(
        0.15, "Depth readings nearer than this are ignored, in metres.", ("segmentation",), bounds=(0.05, 5.0)
    )
    max_distance: float = _setting(
        1.5, "Hands are not looked for beyond this depth, in metres.", ("segmentation",), bounds=(0.1, 5.0)
    )
    skin_model: str = _setting(
        "", "File written by `hand-tracker train-skin`; empty for the Jones-Rehg model.", ("segmentation",)
    )
    min_confidence: float = _setting(
        0.5, "Confidence that a hand must reach before it is reported.", ("tracking",), bounds=(0.0, 1.0)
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
        if self.min_distance >= self.max_distance:
            raise HandTrackerError(
                f"min_distance is {self.min_distance}: it must be below max_distance ({self.max_distance})"
            )
