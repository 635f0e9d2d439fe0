"""The image and calibration messages of a ROS 2 bag, read without ROS."""

from collections import Counter
from collections.abc import Collection, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from rosbags.rosbag2 import Reader
from rosbags.typesys import Stores, get_typestore

from hand_tracker.errors import HandTrackerError

IMAGE, CAMERA_INFO = "sensor_msgs/msg/Image", "sensor_msgs/msg/CameraInfo"
TYPES = get_typestore(Stores.ROS2_JAZZY)
"""These two types are the same in every ROS 2 distribution, and older bags carry no definitions of their own."""


class Bag:
    """An open bag: a folder with `metadata.yaml`, or one `.mcap` or `.db3` file."""

    def __init__(self, path: Path) -> None:
        self.path = path
        with self._explaining_damage():
            self._reader = Reader(path)
            self._reader.open()
        self.duration_s = self._reader.duration / 1e9

    def close(self) -> None:
        self._reader.close()

    def topics(self, message_type: str) -> Counter[str]:
        """The number of messages on each topic of this type that has any."""
        counts: Counter[str] = Counter()
        for connection in self._reader.connections:
            if connection.msgtype == message_type and connection.msgcount:
                counts[connection.topic] += connection.msgcount
        return counts

    def messages(self, topics: Collection[str]) -> Iterator[tuple[str, Any]]:
        """(topic, message) in the order of recording, streamed."""
        connections = [connection for connection in self._reader.connections if connection.topic in topics]
        with self._explaining_damage(), closing(self._reader.messages(connections)) as stored:
            for connection, _, data in stored:
                yield connection.topic, TYPES.deserialize_cdr(data, connection.msgtype)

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
            raise HandTrackerError(
                f"cannot read the bag {self.path} ({error}): check that it is a complete ROS 2 bag"
            ) from error
