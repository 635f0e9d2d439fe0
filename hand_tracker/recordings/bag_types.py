"""Message types without ROS."""

from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from rosbags.interfaces import Nodetype
from rosbags.typesys import Stores, get_types_from_msg, get_typestore

IMAGE = "sensor_msgs/msg/Image"
COMPRESSED_IMAGE = "sensor_msgs/msg/CompressedImage"
CAMERA_INFO = "sensor_msgs/msg/CameraInfo"
TF = "tf2_msgs/msg/TFMessage"
DEFINITIONS = Path(__file__).parents[1] / "definitions"
PUBLIC_MESSAGES = ("HandSkeleton", "HandSkeletonArray", "HandGesture", "HandEvent")
OWN_TYPES = tuple(f"hand_tracker/msg/{name}" for name in PUBLIC_MESSAGES)

TYPES = get_typestore(Stores.ROS2_JAZZY)
"""The standard types that we use are the same from Humble on, and older bags carry no definitions of their own."""


@cache
def _register_own_types() -> None:
    """Adds the public messages to `TYPES`. Reading a camera's bag does not need them."""
    for name, full_name in zip(PUBLIC_MESSAGES, OWN_TYPES, strict=True):
        definition = (DEFINITIONS / f"{name}.msg").read_text(encoding="utf-8")
        TYPES.register(get_types_from_msg(definition, full_name))


def serialize(message: Any) -> bytes:
    """Encodes a rosbags message as CDR, which bags hold and rclpy can publish."""
    return bytes(TYPES.serialize_cdr(message, message.__msgtype__))


class _BagMessages:
    """Offers rosbags' classes under their short names and with rclpy's default values: `MESSAGES.Point(x=1.0)`."""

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
    """Makes a subclass of a rosbags message class whose fields may be left out, as rclpy's may."""
    base: Any = TYPES.types[full_name]
    _constants, fields = TYPES.fielddefs[full_name]
    converters = {name: _field_converter(description) for name, description in fields}

    def initialize(self: Any, **values: Any) -> None:
        for name, convert in converters.items():
            values[name] = convert(values.get(name))
        base.__init__(self, **values)

    return type(base.__name__, (base,), {"__init__": initialize})


def _field_converter(description: Any) -> Callable[[Any], Any]:
    """Returns a function that turns a field's value, or None for its default, into what rosbags serialises."""
    kind, detail = description
    if kind == Nodetype.BASE:
        base_type, _bound = detail
        default = "" if base_type == "string" else 0
        return lambda value: default if value is None else value
    if kind == Nodetype.NAME:
        defaults = {"w": 1.0} if detail.endswith("/Quaternion") else {}
        return lambda value: _with_defaults(detail)(**defaults) if value is None else value

    # The field is an array or a sequence. rosbags wants NumPy arrays for numbers, and lists for the rest.
    (item_kind, item_detail), _length = detail
    if item_kind == Nodetype.NAME or item_detail[0] == "string":
        return lambda value: value or []
    dtype = item_detail[0]
    return lambda value: np.asarray(() if value is None else value, dtype)
