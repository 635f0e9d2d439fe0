"""The messages of a ROS 1 or ROS 2 bag, read without ROS."""

import struct
from collections import Counter
from collections.abc import Collection, Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from typing import Any

from hand_tracker.errors import HandTrackerError
from hand_tracker.recordings.bag_types import CAMERA_INFO, COMPRESSED_IMAGE, IMAGE, TF, TYPES
from hand_tracker.recordings.salvage import Stored, zstd
from hand_tracker.recordings.storage import ROS1_SUFFIXES, IndexedStorage, SalvagedStorage

_ZSTD_MAGIC = b"\x28\xb5\x2f\xfd"
_SAME_IN_ROS1 = (IMAGE, COMPRESSED_IMAGE, CAMERA_INFO, TF)
"""The ROS 1 types that can be converted to ROS 2's."""
_OLD_TF = "tf/msg/tfMessage"

# In a ROS 1 `Image`, three fields have a length of their own, and these many bytes of fixed fields come before each.
_BYTES_BEFORE_FRAME_ID = 12  # seq and stamp
_BYTES_BEFORE_ENCODING = 8  # height and width
_BYTES_BEFORE_DATA = 5  # is_bigendian and step
_ROS1_LENGTH = struct.Struct("<I")


class Bag:
    """An open bag: a ROS 2 bag's folder or one of its files, or a ROS 1 `.bag`. It gives ROS 2 messages."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._is_ros1 = path.suffix in ROS1_SUFFIXES
        self._storage: IndexedStorage | SalvagedStorage
        with self._explaining_damage(), ExitStack() as cleanup:
            try:
                self._storage = IndexedStorage(path, cleanup)
            except Exception as error:
                self._storage = SalvagedStorage(path, cleanup, error)
            self.close = cleanup.pop_all().close
        self.duration_s = self._storage.duration_ns / 1e9

    def topics(self, *message_types: str) -> Counter[str]:
        """Counts the messages on each topic of these types. Topics without messages are left out."""
        counts: Counter[str] = Counter()
        for (topic, stored_type), count in self._storage.counts.items():
            if count > 0 and _current_name(stored_type) in message_types:
                counts[topic] = count
        return counts

    @property
    def types(self) -> dict[str, str]:
        """The type of each topic that has messages, and that can be given as ROS 2's."""
        types = {}
        for (topic, stored_type), count in self._storage.counts.items():
            if count > 0:
                types[topic] = _current_name(stored_type)
        if self._is_ros1:
            return {topic: message_type for topic, message_type in types.items() if message_type in _SAME_IN_ROS1}
        return types

    def serialized(self, topics: Collection[str]) -> Iterator[Stored]:
        """Streams the messages of these topics as CDR, in the order of recording."""
        with self._explaining_damage(), closing(self._storage.messages(topics)) as messages:
            for topic, stored_type, time_ns, data in messages:
                message_type = _current_name(stored_type)
                if self._is_ros1:
                    if message_type == IMAGE:
                        data = _trimmed(data)
                    data = bytes(TYPES.ros1_to_cdr(data, message_type))
                elif data[: len(_ZSTD_MAGIC)] == _ZSTD_MAGIC:  # The metadata.yaml that says so may be lost.
                    data = zstd.decompress(data)
                yield Stored(topic, message_type, time_ns, data)

    def messages(self, topics: Collection[str]) -> Iterator[tuple[str, Any]]:
        """Streams (topic, decoded message) for these topics, in the order of recording."""
        for topic, message_type, _, data in self.serialized(topics):
            with self._explaining_damage():
                message = TYPES.deserialize_cdr(data, message_type)
            yield topic, message

    def first(self, topic: str) -> Any:
        """Returns the first message on a topic, and raises if there is none."""
        for _, message in self.messages([topic]):
            return message
        raise HandTrackerError(f"{self.path} lists {topic} but holds none of it: repair it with `ros2 bag reindex`")

    @contextmanager
    def _explaining_damage(self) -> Iterator[None]:
        try:
            yield
        # Damage surfaces as whatever SQLite, zstd, struct or the CDR decoder raises; they share no base class.
        except Exception as error:
            raise HandTrackerError(f"cannot read the bag {self.path} ({error}): check that it is a ROS bag") from error


def _current_name(stored_type: str) -> str:
    """Gives the TF type of early ROS 1 its ROS 2 name. Other types keep theirs."""
    return TF if stored_type == _OLD_TF else stored_type


def _trimmed(image: bytes) -> bytes:
    """Cuts off the field that the RealSense SDK appends to a ROS 1 `Image`."""
    end = 0
    for fixed_bytes in (_BYTES_BEFORE_FRAME_ID, _BYTES_BEFORE_ENCODING, _BYTES_BEFORE_DATA):
        end += fixed_bytes
        (length,) = _ROS1_LENGTH.unpack_from(image, end)
        end += _ROS1_LENGTH.size + length
    return image[:end]
