"""A metric 3D hand skeleton from a depth stream."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from hand_tracker.camera import Camera
    from hand_tracker.color import ColorView
    from hand_tracker.errors import HandTrackerError
    from hand_tracker.gestures.gesture import Event, Gesture
    from hand_tracker.hand import Hand
    from hand_tracker.pipeline import HandTracker

__all__ = ["Camera", "ColorView", "Event", "Gesture", "Hand", "HandTracker", "HandTrackerError"]

_HOMES = {
    "Camera": "camera",
    "ColorView": "color",
    "Event": "gestures.gesture",
    "Gesture": "gestures.gesture",
    "Hand": "hand",
    "HandTracker": "pipeline",
    "HandTrackerError": "errors",
}


def __getattr__(name: str) -> Any:
    # Lazy, so that a node that only wants `hand_tracker.msg` does not load Numba and OpenCV.
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    try:
        module = import_module(f"{__name__}.{_HOMES[name]}")
    except AttributeError as error:
        # Python would take this error to mean that there is no such name, and hide the cause.
        raise ImportError(f"a package that {name} needs failed to load: {error}") from error
    return getattr(module, name)
