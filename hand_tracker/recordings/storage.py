"""The two ways to read a bag's stored messages: through its index, or without."""

import logging
import shutil
from collections import Counter
from collections.abc import Collection, Generator
from contextlib import ExitStack, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from rosbags import rosbag1, rosbag2

from hand_tracker._util.files import natural_order
from hand_tracker.recordings.salvage import SCANNERS, Stored, zstd

ROS1_SUFFIXES = (".bag", ".active")


def bag_files(path: Path) -> list[Path]:
    """The files of the bag at `path`, in order; none if it is no bag. A folder holds a ROS 2 bag."""
    files = sorted(path.glob("[!.]*"), key=natural_order) if path.is_dir() else [path]
    suffixes = SCANNERS.keys() - (ROS1_SUFFIXES if path.is_dir() else ())
    return [file for file in files if Path(file.name.removesuffix(".zstd")).suffix in suffixes]


class IndexedStorage:
    """A whole bag."""

    def __init__(self, path: Path, cleanup: ExitStack) -> None:
        self._reader = (rosbag1.Reader if path.suffix in ROS1_SUFFIXES else rosbag2.Reader)(path)
        self._reader.open()
        cleanup.callback(self._reader.close)
        self.duration_ns = self._reader.duration
        self.counts: Counter[tuple[str, str]] = Counter()
        """By topic and type."""
        for connection in self._reader.connections:
            self.counts[connection.topic, connection.msgtype] += connection.msgcount

    def messages(self, topics: Collection[str]) -> Generator[Stored, None, None]:
        connections = [connection for connection in self._reader.connections if connection.topic in topics]
        for connection, time_ns, data in self._reader.messages(connections) if connections else ():
            yield Stored(connection.topic, connection.msgtype, time_ns, data)


class SalvagedStorage:
    """What can be read of a bag whose recorder died, or whose copy was cut short."""

    def __init__(self, path: Path, cleanup: ExitStack, cause: Exception) -> None:
        self._files = [_decompressed(file, cleanup) if file.suffix == ".zstd" else file for file in bag_files(path)]
        self.counts: Counter[tuple[str, str]] = Counter()
        first_ns = self.duration_ns = 0
        for topic, message_type, time_ns, _ in self._everything():
            first_ns = first_ns if self.counts else time_ns
            self.counts[topic, message_type] += 1
            self.duration_ns = time_ns - first_ns
        if not self.counts:
            raise cause
        logging.getLogger(__name__).warning(
            "%s is cut off or lacks its index (%s): reading the %d whole messages that it has, which span %.1f s",
            *(path, str(cause).rstrip("."), self.counts.total(), self.duration_ns / 1e9),
        )

    def messages(self, topics: Collection[str]) -> Generator[Stored, None, None]:
        return (stored for stored in self._everything() if stored.topic in topics)

    def _everything(self) -> Generator[Stored, None, None]:
        for file in self._files:
            # Damage surfaces as whatever SQLite, a decompressor or struct raises; they share no base class.
            with suppress(Exception):
                yield from SCANNERS[file.suffix](file)


def _decompressed(file: Path, cleanup: ExitStack) -> Path:
    plain = Path(cleanup.enter_context(TemporaryDirectory()), file.stem)
    with zstd.open(file) as source, plain.open("wb") as target, suppress(EOFError, zstd.ZstdError):
        shutil.copyfileobj(source, target, 4096)
    return plain
