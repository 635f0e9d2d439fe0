"""Message types without ROS."""

from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from rosbags.interfaces import Nodetype
from rosbags.typesys import Stores, get_types_from_msg, get_typestore

IMAGE, COMPRESSED_IMAGE = "sensor_msgs/msg/Image", "sensor_msgs/msg/CompressedImage"
CAMERA_INFO, TF = "sensor_msgs/msg/CameraInfo", "tf2_msgs/msg/TFMessage"
DEFINITIONS = Path(__file__).parents[1] / "definitions"
PUBLIC_MESSAGES = ("HandSkeleton", "HandSkeletonArray", "HandGesture", "HandEvent")
OWN_TYPES = tuple(f"hand_tracker/msg/{name}" for name in PUBLIC_MESSAGES)

TYPES = get_typestore(Stores.ROS2_JAZZY)
"""The standard types that we use are the same from Humble on, and older bags carry no definitions of their own."""


@cache
def _register_own_types() -> None:
    """Adds the public messages to `TYPES`. Reading a camera's bag does not need them."""
    for name, full_name in zip(PUBLIC_MESSAGES, OWN_TYPES, strict=True):
        TYPES.register(get_types_from_msg((DEFINITIONS / f"{name}.msg").read_text(encoding="utf-8"), full_name))


def serialize(message: Any) -> bytes:
    """A rosbags message as CDR, which bags hold and rclpy can publish."""
    return bytes(TYPES.serialize_cdr(message, message.__msgtype__))


class _BagMessages:
    """`MESSAGES.Point(x=1.0)`: rosbags' classes under their short names, with rclpy's default values."""

    def __getattr__(self, name: str) -> Any:
        if f"hand_tracker/msg/{name}" in OWN_TYPES:
            _register_own_types()
        for full_name in TYPES.types:
            if full_name.endswith(f"/{name}"):
                setattr(self, name, _with_defaults(full_name))
                return getattr(self, name)
        raise AttributeError(name)


MESSAGES = _BagMessages()


@cache
def _with_defaults(full_name: str) -> Any:
    base: Any = TYPES.types[full_name]
    makers = {name: _maker(description) for name, description in TYPES.fielddefs[full_name][1]}

    def initialize(self: Any, **values: Any) -> None:
        base.__init__(self, **values | {name: make(values.get(name)) for name, make in makers.items()})

    return type(base.__name__, (base,), {"__init__": initialize})


def _maker(description: Any) -> Callable[[Any], Any]:
    """From a field's value, or None, to what rosbags serialises."""
    kind, detail = description
    if kind == Nodetype.BASE:
        return lambda value: ("" if detail[0] == "string" else 0) if value is None else value
    if kind == Nodetype.NAME:
        defaults = {"w": 1.0} if detail.endswith("/Quaternion") else {}
        return lambda value: _with_defaults(detail)(**defaults) if value is None else value
    (item_kind, item), _ = detail
    if item_kind == Nodetype.NAME or item[0] == "string":
        return lambda value: value or []
    return lambda value: np.asarray(() if value is None else value, item[0])
