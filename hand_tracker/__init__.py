"""A metric 3D hand skeleton from a depth stream."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from hand_tracker.camera import Camera
    from hand_tracker.errors import HandTrackerError
    from hand_tracker.frame import ColorView, Frame
    from hand_tracker.hand import Event, Gesture, Hand
    from hand_tracker.pipeline import HandTracker
    from hand_tracker.recordings.source import open_source

__all__ = ["Camera", "ColorView", "Event", "Frame", "Gesture", "Hand", "HandTracker", "HandTrackerError", "open_source"]

_HOMES = {
    "Camera": "camera",
    "ColorView": "frame",
    "Event": "hand",
    "Frame": "frame",
    "Gesture": "hand",
    "Hand": "hand",
    "HandTracker": "pipeline",
    "HandTrackerError": "errors",
    "open_source": "recordings.source",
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
