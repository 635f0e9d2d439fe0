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
_COPY_BLOCK_BYTES = 4096
"""When a compressed file is cut off, the block that is being read at the cut is lost."""


def bag_files(path: Path) -> list[Path]:
    """Lists the files of the bag at `path` in order, or none if it is no bag. A folder holds a ROS 2 bag."""
    if path.is_dir():
        files = sorted(path.glob("[!.]*"), key=natural_order)
        suffixes = set(SCANNERS) - set(ROS1_SUFFIXES)
    else:
        files = [path]
        suffixes = set(SCANNERS)
    return [file for file in files if Path(file.name.removesuffix(".zstd")).suffix in suffixes]


class IndexedStorage:
    """Reads an undamaged bag through its index."""

    def __init__(self, path: Path, cleanup: ExitStack) -> None:
        reader_class = rosbag1.Reader if path.suffix in ROS1_SUFFIXES else rosbag2.Reader
        self._reader = reader_class(path)
        self._reader.open()
        cleanup.callback(self._reader.close)
        self.duration_ns = self._reader.duration
        self.counts: Counter[tuple[str, str]] = Counter()
        """The number of messages for each (topic, type)."""
        for connection in self._reader.connections:
            self.counts[connection.topic, connection.msgtype] += connection.msgcount

    def messages(self, topics: Collection[str]) -> Generator[Stored, None, None]:
        connections = [connection for connection in self._reader.connections if connection.topic in topics]
        if not connections:  # rosbags would take an empty list to mean every topic.
            return
        for connection, time_ns, data in self._reader.messages(connections):
            yield Stored(connection.topic, connection.msgtype, time_ns, data)


class SalvagedStorage:
    """Reads what is left of a bag whose recorder died, or whose copy was cut short. Raises `cause` if nothing is."""

    def __init__(self, path: Path, cleanup: ExitStack, cause: Exception) -> None:
        self._files = [_decompressed(file, cleanup) if file.suffix == ".zstd" else file for file in bag_files(path)]
        self.counts: Counter[tuple[str, str]] = Counter()
        self.duration_ns = 0
        first_ns = 0
        for topic, message_type, time_ns, _ in self._everything():
            if not self.counts:
                first_ns = time_ns
            self.counts[topic, message_type] += 1
            self.duration_ns = time_ns - first_ns
        if not self.counts:
            raise cause
        logging.getLogger(__name__).warning(
            "%s is cut off or lacks its index (%s): reading the %d whole messages that it has, which span %.1f s",
            path,
            str(cause).rstrip("."),
            self.counts.total(),
            self.duration_ns / 1e9,
        )

    def messages(self, topics: Collection[str]) -> Generator[Stored, None, None]:
        return (stored for stored in self._everything() if stored.topic in topics)

    def _everything(self) -> Generator[Stored, None, None]:
        for file in self._files:
            # Damage surfaces as whatever SQLite, a decompressor or struct raises; they share no base class.
            with suppress(Exception):
                yield from SCANNERS[file.suffix](file)


def _decompressed(file: Path, cleanup: ExitStack) -> Path:
    """Unpacks as much of a zstd file as is whole into a temporary file, which `cleanup` removes."""
    folder = cleanup.enter_context(TemporaryDirectory())
    plain = Path(folder, file.stem)
    with zstd.open(file) as source, plain.open("wb") as target, suppress(EOFError, zstd.ZstdError):
        shutil.copyfileobj(source, target, _COPY_BLOCK_BYTES)
    return plain
