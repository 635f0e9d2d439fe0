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
_RENAMED = {"tf/msg/tfMessage": TF}


class Bag:
    """An open bag: a ROS 2 bag's folder or one of its files, or a ROS 1 `.bag`. It gives ROS 2 messages."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._storage: IndexedStorage | SalvagedStorage
        with self._explaining_damage(), ExitStack() as cleanup:
            try:
                self._storage = IndexedStorage(path, cleanup)
            except Exception as error:
                self._storage = SalvagedStorage(path, cleanup, error)
            self.close = cleanup.pop_all().close
        self.duration_s = self._storage.duration_ns / 1e9

    def topics(self, *message_types: str) -> Counter[str]:
        """The number of messages on each topic of these types that has any."""
        counts = self._storage.counts.items()
        return +Counter({topic: count for (topic, kind), count in counts if _RENAMED.get(kind, kind) in message_types})

    @property
    def types(self) -> dict[str, str]:
        """The type of each topic that has messages, and that can be given as ROS 2's."""
        types = {topic: _RENAMED.get(kind, kind) for topic, kind in +self._storage.counts}
        is_ros1 = self.path.suffix in ROS1_SUFFIXES
        return {topic: kind for topic, kind in types.items() if kind in _SAME_IN_ROS1 or not is_ros1}

    def serialized(self, topics: Collection[str]) -> Iterator[Stored]:
        """The messages as CDR, in the order of recording, streamed."""
        with self._explaining_damage(), closing(self._storage.messages(topics)) as messages:
            for topic, stored_type, time_ns, data in messages:
                message_type = _RENAMED.get(stored_type, stored_type)
                if self.path.suffix in ROS1_SUFFIXES:
                    data = bytes(TYPES.ros1_to_cdr(_trimmed(data) if message_type == IMAGE else data, message_type))
                elif data[:4] == _ZSTD_MAGIC:  # A bag says so in its metadata.yaml, which may be lost.
                    data = zstd.decompress(data)
                yield Stored(topic, message_type, time_ns, data)

    def messages(self, topics: Collection[str]) -> Iterator[tuple[str, Any]]:
        """(topic, message), as `serialized`."""
        for topic, message_type, _, data in self.serialized(topics):
            with self._explaining_damage():
                message = TYPES.deserialize_cdr(data, message_type)
            yield topic, message

    def first(self, topic: str) -> Any:
        """The first message on a topic."""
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


def _trimmed(image: bytes) -> bytes:
    """A ROS 1 `Image` without the field that the RealSense SDK appends to it."""
    end = 0
    for fixed_bytes in (12, 8, 5):  # those before each of frame_id, encoding and data
        end += fixed_bytes + 4 + struct.unpack_from("<I", image, end + fixed_bytes)[0]
    return image[:end]
